//! The games that `tree` and `complexity` know.

use anyhow::Result;

use crate::game_tree::games::Shown;

#[derive(Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
pub enum GameName {
    TicTacToe,
    /// Three in a row for X, O and Y, on a 4 by 4 board
    ThreePlayer,
    Chess,
}

/// The name that an argument's value has on the command line.
pub fn name_of(value: impl clap::ValueEnum) -> String {
    value.to_possible_value().map(|value| value.get_name().to_owned()).unwrap_or_default()
}

/// Reads a position that may have come as several arguments. With none, it is the start.
pub fn read_game<G: Shown>(words: &[String]) -> Result<G> {
    Ok(match words.join(" ").trim() {
        "" | "startpos" => G::default(),
        text => text.parse()?,
    })
}
