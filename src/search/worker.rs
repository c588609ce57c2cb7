//! One thread's search in progress: all that its stages read and change, and how it is aborted.

use std::{sync::atomic::Ordering::Relaxed, time::Duration};

use super::{
    MAX_PLY, Observer, PvMoves, RootLine, RootMoves, Tablebases, Task,
    mate::{Proofs, Proving},
    node::{correction_history::CorrectionHistory, stack::SearchStack},
    ordering::History,
    trace::{Event, Tracer},
};
use crate::{chess::Move, eval::Evaluator, memory::StackMark};

/// Limits and signals are looked at once in this many nodes.
const POLL_INTERVAL: u64 = 512;
/// The first iteration may take this many nodes whatever the limits, so that there is a fair move.
const GRACE_NODES: u64 = 4096;

/// The search was ended from outside. Whatever was under way is worthless.
pub struct Aborted;

pub type Searched<T> = Result<T, Aborted>;

/// Chosen at compile time, so that play pays nothing for the other modes.
pub trait Mode {
    /// If not, only alpha-beta's own cut-offs remain, and the result is the minimax value.
    const IS_SELECTIVE: bool;
    /// Whether more passes over the root may follow the one that gives its score.
    const BREAKS_TIES: bool = false;

    #[inline(always)]
    fn trace(&mut self, _event: Event) {}
}

pub struct Selective;

impl Mode for Selective {
    const IS_SELECTIVE: bool = true;
    const BREAKS_TIES: bool = true;
}

/// The search of play without its tie-break, which also says what it does.
pub struct Traced<'a>(pub Tracer<'a>);

impl Mode for Traced<'_> {
    const IS_SELECTIVE: bool = true;

    fn trace(&mut self, event: Event) {
        self.0(event);
    }
}

/// Lets tests compare the search with an independent oracle.
#[cfg(test)]
pub struct Exact;

#[cfg(test)]
impl Mode for Exact {
    const IS_SELECTIVE: bool = false;
}

pub struct Worker<'a, M> {
    pub mode: M,
    pub task: Task<'a>,
    /// The main thread reports, proves mates and decides when enough has been searched.
    pub is_main: bool,
    pub observer: Observer<'a>,
    /// The tablebases, if the tree needs them.
    pub probed: Option<&'a Tablebases>,
    pub proofs: &'a mut Proofs,
    pub proving: Proving,
    pub history: &'a mut History,
    pub corrections: &'a CorrectionHistory,
    pub evaluator: &'a mut Evaluator,
    /// The triangular PV table: the best line found from each ply.
    pub pv_table: &'a mut [PvMoves; MAX_PLY + 1],
    pub stack: SearchStack,
    pub call_stack: StackMark,
    pub root_moves: RootMoves,
    /// The move that the root tries first.
    pub root_hint: Option<Move>,
    /// The last line that raised alpha at the root. It survives an abort.
    pub root_best: Option<RootLine>,
    pub root_depth: i32,
    /// Set during the second search of `tie_break`.
    pub is_breaking_tie: bool,
    pub selective_depth: usize,
    /// While a null move is being verified, no other is tried before this ply.
    pub null_move_from_ply: usize,
    /// The count of nodes at which the quiescence search under way has had its share.
    pub quiescence_end: u64,
    /// Set when only pondering keeps the search going.
    pub is_out_of_soft_time: bool,
    pub nodes: u64,
    /// How many of `nodes` are in the totals.
    pub shared_nodes: u64,
    pub next_poll: u64,
}

impl<M: Mode> Worker<'_, M> {
    pub fn poll(&mut self) -> Searched<()> {
        if self.nodes >= self.next_poll { self.check_limits() } else { Ok(()) }
    }

    #[cold]
    fn check_limits(&mut self) -> Searched<()> {
        let (task, nodes_left) = (self.task, self.nodes_left());
        self.next_poll = self.nodes + nodes_left.min(POLL_INTERVAL);
        let is_due = nodes_left == 0 || task.timer.is_interrupted(self.deadline());
        let is_in_grace = self.is_main && self.root_depth <= 1 && self.nodes < GRACE_NODES;
        let is_over = task.totals.is_over.load(Relaxed);
        if (is_due && !is_in_grace) || is_over { Err(Aborted) } else { Ok(()) }
    }

    pub fn nodes_left(&mut self) -> u64 {
        self.task.limits.nodes.unwrap_or(u64::MAX).saturating_sub(self.share_nodes())
    }

    /// When the search ends, unless it is pondering then.
    pub fn deadline(&self) -> Option<Duration> {
        let at_once = self.is_out_of_soft_time.then_some(Duration::ZERO);
        let by_clock = at_once.or(self.task.timer.budget.map(|budget| budget.hard));
        by_clock.into_iter().chain(self.task.limits.time).min()
    }

    /// Makes the next node look at the limits.
    pub fn poll_soon(&mut self) {
        self.next_poll = 0;
    }

    /// Adds this thread's new nodes to the totals, and returns all threads' count.
    pub fn share_nodes(&mut self) -> u64 {
        let new = self.nodes - std::mem::replace(&mut self.shared_nodes, self.nodes);
        self.task.totals.nodes.fetch_add(new, Relaxed) + new
    }
}
