//! Games for unit tests.

use super::{PgnGame, Splitter};
use crate::formats::{LineError, TextLines};

pub fn games(bytes: &[u8]) -> Vec<Result<PgnGame, LineError>> {
    Splitter::new(TextLines::new(bytes)).map(|text| text.read(&mut Vec::new())).collect()
}

#[track_caller]
pub fn game(text: &str) -> PgnGame {
    let [game] = games(text.as_bytes()).try_into().expect("one game");
    game.unwrap()
}
