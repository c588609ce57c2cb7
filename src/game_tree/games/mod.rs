//! Games to search.

mod chess;
mod forcing;
mod in_a_row;
mod shown;
mod values;
mod values_text;

pub use chess::{Chess, ChessMove};
pub use forcing::Forcing;
pub use in_a_row::{Cell, InARow, ThreePlayer, TicTacToe};
pub use shown::{Board, Shown, Units};
pub use values::Values;

/// Says why a text is not a position.
#[derive(Clone, Debug, thiserror::Error)]
#[error("{0}")]
pub struct PositionError(String);

/// What it takes to count a game's tree from its start.
pub trait Countable: Shown + Default {
    /// No game is longer than this many plies.
    const LONGEST_GAME: u32;

    /// Equal for the same position, by whichever moves it was reached.
    fn identity(&self) -> u64;

    /// The player who has won, if the game is over and not drawn.
    fn winner(&self) -> Option<usize>;
}
