//! What a search tells its caller. It prints nothing itself.

use std::time::Duration;

use arrayvec::ArrayVec;

use super::{Bound, MAX_PLY, Score, TranspositionTable, score};
use crate::chess::Move;

pub type Variation = ArrayVec<Move, MAX_PLY>;

/// A principal variation and its value.
#[derive(Clone, Debug)]
pub struct Line {
    pub moves: Variation,
    pub score: Score,
    pub bound: Bound,
    pub depth: i32,
    pub selective_depth: usize,
    /// Set only on a line that is shown.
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

impl Line {
    /// Whether the score is a mate, for either side, and the moves lead to it.
    pub fn shows_mate(&self) -> bool {
        self.bound == Bound::Exact && self.score.abs() == score::mate_in(self.moves.len())
    }

    pub fn gives_mate(&self) -> bool {
        self.score > 0 && self.shows_mate()
    }
}

pub struct Progress<'a> {
    /// Best first.
    pub lines: &'a [Line],
    pub nodes: u64,
    pub tablebase_hits: u64,
    pub table: &'a TranspositionTable,
    pub elapsed: Duration,
}

pub trait Observer {
    /// An iteration has ended, or the search has.
    fn lines(&mut self, _progress: &Progress) {}

    /// A long iteration has found the score outside its aspiration window.
    fn bound(&mut self, _progress: &Progress) {}

    /// The book has chosen the move, and the search that follows only scores it.
    fn book_move(&mut self) {}

    /// Something that the user should know.
    fn remark(&mut self, _message: std::fmt::Arguments) {}

    /// Something has failed, and the search has done without it.
    fn fault(&mut self, _message: std::fmt::Arguments) {}

    /// A long iteration has come to its `number`th move.
    fn current_move(&mut self, _depth: i32, _mv: Move, _number: i32) {}
}

/// Observes nothing.
impl Observer for () {}

#[derive(Clone, Debug)]
pub struct Outcome {
    /// It has no moves only if the position has none.
    pub best: Line,
    pub nodes: u64,
}
