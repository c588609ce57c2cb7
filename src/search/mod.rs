//! Iterative-deepening alpha-beta search.
//!
//! [`Searcher::search`] is one thread's whole search, and blocks. From the top down it runs through
//! `deepening`, `alpha_beta` (with `node_pruning`), `move_loop` (with `move_pruning` and
//! `extensions`) and `quiescence`.

mod alpha_beta;
mod corrections;
mod deepening;
mod extensions;
mod frames;
mod history;
mod history_updates;
mod limits;
mod mate;
mod memory;
mod move_loop;
mod move_pruning;
mod node;
mod node_pruning;
mod params;
mod picker;
mod proving;
mod quiescence;
mod report;
mod root;
pub mod score;
mod searcher;
mod selectivity;
mod showing;
mod stack;
mod state;
mod steps;
mod tablebase;
mod task;
mod team;
mod tie_break;
mod time;
pub mod trace;
mod transposition;

pub use limits::{GameClock, Limits, Signals};
pub use memory::{OutOfMemory, large_table};
#[cfg(feature = "spsa")]
pub use params::{PARAMETERS, Parameter};
pub use report::{Draw, Line, Observer, Outcome, Progress, Variation};
pub use root::RootMoves;
pub use score::{Bound, Score};
pub use searcher::Searcher;
pub use tablebase::{MAX_TABLEBASE_MEN, Tablebases};
pub use task::{Task, Totals};
pub use team::Team;
pub use time::{Budget, Stopwatch};
pub use transposition::TranspositionTable;

/// No line is followed further from the root.
pub const MAX_PLY: usize = 128;
pub const MAX_DEPTH: i32 = MAX_PLY as i32 - 8;
pub const MAX_LINES: usize = 256;
/// For the threads that we start. The deepest search or count fits many times over.
pub const STACK_BYTES: usize = 16 << 20;

#[cfg(test)]
mod tests;
