//! Iterative-deepening alpha-beta search. `docs/techniques.md` leads from each term to its function.
//!
//! The engine gives a [`Task`] to its [`Threads`]. On each, a `Worker` goes from `root/` down
//! through `node/`, takes its moves from `ordering/`, and asks `mate/` and `tablebase/` for proofs.
//! "TT" is the transposition table.

mod handle;
mod lazy_smp;
mod limits;
mod mate;
mod node;
mod ordering;
mod params;
mod root;
mod searcher;
mod soft_nodes;
mod tablebase;
#[cfg(test)]
mod tests;
mod time;
#[doc(hidden)]
pub mod trace;
mod transposition;
pub mod value;
mod worker;

pub use crate::memory::OutOfMemory;
pub use handle::Handle;
pub use lazy_smp::Threads;
pub use limits::{Clock, Limits};
#[cfg(feature = "spsa")]
pub use params::PARAMETERS;
pub use root::{Draw, PvMoves, RootLine, RootMoves};
pub use soft_nodes::SoftNodes;
pub use tablebase::{MAX_TABLEBASE_MEN, Tablebases};
pub use time::{Budget, Stopwatch, Timer};
pub use transposition::TranspositionTable;
pub use value::{Bound, Value};

use std::{
    fmt,
    sync::atomic::{AtomicBool, AtomicU64},
};

use crate::chess::{Game, Move};

/// No line is followed further from the root.
pub const MAX_PLY: usize = 128;
pub const MAX_DEPTH: i32 = MAX_PLY as i32 - 8;
pub const MAX_LINES: usize = 256;
/// For the threads that we start. The deepest search or count fits many times over.
pub const STACK_BYTES: usize = 16 << 20;

/// One search, as all its threads see it.
#[derive(Clone, Copy)]
pub struct Task<'a> {
    pub game: &'a Game,
    pub root_moves: &'a RootMoves,
    /// How many principal variations to find (MultiPV).
    pub lines: usize,
    pub limits: Limits,
    /// How much worse than level a draw is for the side to move at the root.
    pub contempt: Value,
    pub tt: &'a TranspositionTable,
    pub tablebases: Option<&'a Tablebases>,
    pub timer: Timer<'a>,
    pub totals: &'a Totals,
}

/// What the threads of one search count together.
#[derive(Default)]
pub struct Totals {
    pub nodes: AtomicU64,
    pub tablebase_hits: AtomicU64,
    /// Set when the main thread has finished, which ends the helpers' searches.
    is_over: AtomicBool,
}

/// What a search tells its caller, since it prints nothing. The engine passes it on with a `Report`
/// in place of the lines.
pub enum Progress<'a, Lines: ?Sized = [RootLine]> {
    /// An iteration has ended, or the search has. The best line comes first.
    Iteration(&'a Lines),
    /// A long iteration has found the score outside its aspiration window.
    Bound(&'a Lines),
    /// A long iteration has come to its `number`th move.
    CurrentMove { depth: i32, mv: Move, number: i32 },
    /// Something that the user should know.
    Remark(fmt::Arguments<'a>),
    /// Something has failed, and the search does without it.
    Fault(&'a str),
}

impl<'a> Progress<'a> {
    pub fn with_lines<Lines>(self, lines: &'a Lines) -> Progress<'a, Lines> {
        match self {
            Self::Iteration(_) => Progress::Iteration(lines),
            Self::Bound(_) => Progress::Bound(lines),
            Self::CurrentMove { depth, mv, number } => Progress::CurrentMove { depth, mv, number },
            Self::Remark(message) => Progress::Remark(message),
            Self::Fault(message) => Progress::Fault(message),
        }
    }
}

pub type Observer<'a> = &'a mut dyn FnMut(Progress);
