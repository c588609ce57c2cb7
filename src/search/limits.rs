//! What ends a search.

use std::time::Duration;

use super::SoftNodes;

/// The first limit to be reached ends the search. With none, it runs until its
/// [`Handle`](super::Handle) stops it or it can go no deeper.
///
/// ```
/// use std::time::Duration;
///
/// let limits = derakht::Limits::new().depth(20).time(Duration::from_secs(1));
/// assert_eq!((limits.depth, limits.nodes), (Some(20), None));
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
#[must_use]
pub struct Limits {
    /// A depth in plies.
    pub depth: Option<u32>,
    /// A number of nodes, of all threads together.
    pub nodes: Option<u64>,
    /// A length of time.
    pub time: Option<Duration>,
    /// The search ends at a mate in this many moves, or at the proof that there is none.
    pub mate: Option<u32>,
    /// The engine decides how much of this to use.
    pub clock: Option<Clock>,
    pub(crate) soft_nodes: Option<SoftNodes>,
}

impl Limits {
    /// No limit.
    pub const fn new() -> Self {
        Self { depth: None, nodes: None, time: None, mate: None, clock: None, soft_nodes: None }
    }

    /// Adds a depth in plies.
    pub fn depth(self, plies: u32) -> Self {
        Self { depth: Some(plies), ..self }
    }

    /// Adds a number of nodes.
    pub const fn nodes(self, nodes: u64) -> Self {
        Self { nodes: Some(nodes), ..self }
    }

    /// Adds a length of time.
    pub fn time(self, time: Duration) -> Self {
        Self { time: Some(time), ..self }
    }

    /// Looks for a mate in at most this many moves, always at full strength.
    pub fn mate(self, moves: u32) -> Self {
        Self { mate: Some(moves), ..self }
    }

    /// Adds the clock of the side to move.
    pub fn clock(self, clock: Clock) -> Self {
        Self { clock: Some(clock), ..self }
    }
}

/// One side's clock. The option `Move Overhead` says what each move costs outside the engine.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
#[must_use]
pub struct Clock {
    /// The time left.
    pub remaining: Duration,
    /// What is added after each move.
    pub increment: Duration,
    /// The moves until the next time control, this one included.
    pub moves_to_go: Option<u32>,
}

impl Clock {
    /// A clock that must last for the rest of the game.
    pub fn new(remaining: Duration, increment: Duration) -> Self {
        Self { remaining, increment, moves_to_go: None }
    }

    /// Makes it last only until the next time control.
    pub fn moves_to_go(self, moves: u32) -> Self {
        Self { moves_to_go: Some(moves), ..self }
    }
}
