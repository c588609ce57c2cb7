//! Games for unit tests.

use super::{Game, Splitter};
use crate::files::{LineError, lines::Lines};

pub fn games(bytes: &[u8]) -> Vec<Result<Game, LineError>> {
    Splitter::new(Lines::new(bytes)).map(|text| text.read(&mut Vec::new())).collect()
}

#[track_caller]
pub fn game(text: &str) -> Game {
    let [game] = games(text.as_bytes()).try_into().expect("one game");
    game.unwrap()
}
