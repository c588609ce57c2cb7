//! Three games to search.

mod chess;
mod in_a_row;

use std::{fmt::Display, str::FromStr};

pub use chess::{Chess, ChessMove};
pub use in_a_row::{Cell, InARow, ThreePlayer, TicTacToe};

use super::Game;

/// Says why a text is not a position.
#[derive(Clone, Debug, thiserror::Error)]
#[error("{0}")]
pub struct PositionError(String);

/// What the commands need of a game, beyond its rules.
pub trait Shown:
    Game<Move: Display + Clone + PartialEq> + Clone + Default + FromStr<Err = PositionError>
{
    const PLAYER_NAMES: &[&str];
    /// No game is longer than this many plies.
    const LONGEST_GAME: u32;

    /// The board from the top row down, with `.` for an empty square.
    fn rows(&self) -> Vec<String>;

    /// Equal for the same position, by whichever moves it was reached.
    fn identity(&self) -> u64;

    /// The player who has won, if the game is over and not drawn.
    fn winner(&self) -> Option<usize>;

    /// The move as a person would write it.
    fn name(&self, mv: &Self::Move) -> String {
        mv.to_string()
    }

    fn value_name(value: i32) -> String {
        value.to_string()
    }
}
