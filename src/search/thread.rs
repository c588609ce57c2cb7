//! One thread's state: what it keeps between searches, and what it needs during one.

use std::{
    marker::PhantomData,
    sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed},
    time::Duration,
};

use bytemuck::Zeroable;

use super::{
    Limits, Line, MAX_LINES, MAX_PLY, Observer, Outcome, RootMoves, Score, Signals, Stopwatch,
    Table, Tablebases,
    history::{Corrections, History},
    memory::OutOfMemory,
    node::Frames,
    report::Variation,
    time::Budget,
};
use crate::{
    chess::Game,
    eval::{Evaluation, Evaluator},
};

/// Limits and signals are looked at once in this many nodes.
const POLL_INTERVAL: u64 = 512;
/// The first iteration may take this many nodes whatever the limits, so that there is a fair move.
const GRACE_NODES: u64 = 4096;

/// One search, as all its threads see it.
#[derive(Clone, Copy)]
pub struct Task<'a> {
    pub game: &'a Game,
    pub root_moves: &'a RootMoves,
    /// How many principal variations to find.
    pub lines: usize,
    pub limits: Limits,
    /// How much worse than level a draw is for the side to move at the root.
    pub contempt: Score,
    pub table: &'a Table,
    pub tablebases: Option<&'a Tablebases>,
    pub signals: &'a Signals,
    pub stopwatch: &'a dyn Stopwatch,
    pub totals: &'a Totals,
}

/// What the threads of one search count together.
#[derive(Default)]
pub struct Totals {
    nodes: AtomicU64,
    pub(super) tablebase_hits: AtomicU64,
    is_over: AtomicBool,
}

impl Totals {
    pub fn nodes(&self) -> u64 {
        self.nodes.load(Relaxed)
    }
}

#[derive(Zeroable)]
pub(super) struct Statistics {
    pub history: History,
    pub corrections: Corrections,
}

/// What a thread keeps from one search to the next. It holds all the memory that a search needs.
pub struct Searcher {
    statistics: Box<Statistics>,
    evaluator: Evaluator,
    variations: Box<[Variation; MAX_PLY + 1]>,
    lines: Lines,
}

/// Room for the lines of a search.
pub(super) struct Lines {
    /// From the last iteration that ended.
    pub settled: Vec<Line>,
    pub in_progress: Vec<Line>,
}

impl Searcher {
    pub fn new(evaluation: &Evaluation) -> Result<Self, OutOfMemory> {
        let room = || Vec::with_capacity(MAX_LINES);
        Ok(Self {
            statistics: bytemuck::try_zeroed_box().map_err(|()| OutOfMemory)?,
            evaluator: Evaluator::new(evaluation, MAX_PLY + 1),
            variations: Box::new(std::array::from_fn(|_| Variation::new())),
            lines: Lines { settled: room(), in_progress: room() },
        })
    }

    pub fn forget(&mut self) {
        bytemuck::write_zeroes(&mut *self.statistics);
    }

    /// Searches until a limit or a signal ends it, and then ends the helpers' searches too.
    pub fn search(&mut self, task: Task, observer: &mut dyn Observer) -> Outcome {
        let best = self.run::<Selective>(task, observer);
        task.totals.is_over.store(true, Relaxed);
        Outcome { best, nodes: task.totals.nodes() }
    }

    /// Fills the shared table for as long as another thread's [`Self::search`] runs.
    pub fn help(&mut self, task: Task) {
        self.run::<Selective>(Task { limits: Limits::default(), ..task }, &mut ());
    }

    pub(super) fn run<M: Mode>(&mut self, task: Task, observer: &mut dyn Observer) -> Line {
        self.evaluator.set_root(task.game.position());
        let tablebases = task.tablebases.filter(|_| !task.root_moves.are_decisive);
        let mut search = Search::<M> {
            mode: PhantomData,
            task: Task { tablebases, ..task },
            observer,
            statistics: &mut self.statistics,
            evaluator: &mut self.evaluator,
            variations: &mut self.variations,
            frames: Frames::new(task.game),
            root_moves: task.root_moves.clone(),
            root_hint: None,
            root_best: None,
            root_depth: 0,
            selective_depth: 0,
            null_move_from_ply: 0,
            budget: task.limits.clock.map(Budget::new),
            is_out_of_soft_time: false,
            nodes: 0,
            shared_nodes: 0,
            next_poll: 0,
        };
        let best = search.deepen(&mut self.lines);
        search.share_nodes();
        best
    }
}

/// The search was ended from outside. Whatever was under way is worthless.
pub(super) struct Aborted;

pub(super) type Searched<T> = Result<T, Aborted>;

/// Chosen at compile time, so that play pays nothing for the other mode.
pub(super) trait Mode {
    /// If not, only alpha-beta's own cut-offs remain, and the result is the minimax value.
    const IS_SELECTIVE: bool;
}

struct Selective;

impl Mode for Selective {
    const IS_SELECTIVE: bool = true;
}

/// Lets tests compare the search with an independent oracle.
#[cfg(test)]
pub(super) struct Exact;

#[cfg(test)]
impl Mode for Exact {
    const IS_SELECTIVE: bool = false;
}

/// One thread's search in progress.
pub(super) struct Search<'a, M> {
    mode: PhantomData<M>,
    pub task: Task<'a>,
    pub observer: &'a mut dyn Observer,
    pub statistics: &'a mut Statistics,
    pub evaluator: &'a mut Evaluator,
    /// The best line found from each ply.
    pub variations: &'a mut [Variation; MAX_PLY + 1],
    pub frames: Frames,
    pub root_moves: RootMoves,
    /// The move that the root tries first.
    pub root_hint: Option<crate::chess::Move>,
    /// The last line that raised alpha at the root. It survives an abort.
    pub root_best: Option<Line>,
    pub root_depth: i32,
    pub selective_depth: usize,
    /// While a null move is being verified, no other is tried before this ply.
    pub null_move_from_ply: usize,
    pub budget: Option<Budget>,
    /// Set when only pondering keeps the search going.
    pub is_out_of_soft_time: bool,
    pub nodes: u64,
    /// How many of `nodes` are in the totals.
    shared_nodes: u64,
    next_poll: u64,
}

impl<M: Mode> Search<'_, M> {
    #[inline(always)]
    pub fn poll(&mut self) -> Searched<()> {
        if self.nodes >= self.next_poll { self.check_limits() } else { Ok(()) }
    }

    #[cold]
    fn check_limits(&mut self) -> Searched<()> {
        let Task { limits, signals, totals, .. } = self.task;
        let nodes_left = limits.nodes.unwrap_or(u64::MAX).saturating_sub(self.share_nodes());
        self.next_poll = self.nodes + nodes_left.min(POLL_INTERVAL);
        let is_due = nodes_left == 0 || signals.is_stopped() || self.is_out_of_time();
        let is_in_grace = self.root_depth <= 1 && self.nodes < GRACE_NODES;
        if (is_due && !is_in_grace) || totals.is_over.load(Relaxed) { Err(Aborted) } else { Ok(()) }
    }

    fn is_out_of_time(&self) -> bool {
        let has_passed = |limit: Duration| self.task.stopwatch.elapsed() >= limit;
        !self.task.signals.is_pondering()
            && (self.is_out_of_soft_time
                || self.task.limits.move_time.is_some_and(has_passed)
                || self.budget.is_some_and(|budget| has_passed(budget.hard)))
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
