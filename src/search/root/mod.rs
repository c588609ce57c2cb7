//! The root: its moves, the iterations over them, and the lines that those find.

mod iterative_deepening;
mod moves;
mod pv_report;
mod tie_break;

pub use moves::RootMoves;

use arrayvec::ArrayVec;

use super::{Bound, MAX_PLY, Value, value};
use crate::chess::Move;

pub type PvMoves = ArrayVec<Move, MAX_PLY>;

/// A principal variation (PV) in the search's own units, which needs no allocation.
#[derive(Clone, Debug)]
pub struct RootLine {
    pub moves: PvMoves,
    pub score: Value,
    pub bound: Bound,
    pub depth: i32,
    pub selective_depth: usize,
    /// Set only on a line that is reported.
    pub draw: Option<Draw>,
}

/// A score that stands for a draw, and not for a level game.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Draw {
    /// The line forces one, but a deeper search might find a way round it.
    Likely,
    /// By the rules or by the tablebases.
    Certain,
}

impl RootLine {
    /// Whether the score is a mate, for either side, and the moves lead to it.
    pub fn shows_mate(&self) -> bool {
        self.bound == Bound::Exact && self.score.abs() == value::mate_in(self.moves.len())
    }

    pub fn gives_mate(&self) -> bool {
        self.score > 0 && self.shows_mate()
    }
}

/// Room for the lines of a search.
pub struct RootLines {
    /// From the last iteration that ended.
    pub settled: Vec<RootLine>,
    pub in_progress: Vec<RootLine>,
    /// As they were last reported, which is also the search's result.
    pub shown: Vec<RootLine>,
}
