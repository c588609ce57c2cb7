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
    mate::Proofs,
    memory::OutOfMemory,
    node::Frames,
    proving::{Promise, Proving},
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

impl Task<'_> {
    pub(super) fn is_late(&self, deadline: Option<Duration>) -> bool {
        !self.signals.is_pondering() && deadline.is_some_and(|end| self.stopwatch.elapsed() >= end)
    }

    pub(super) fn is_interrupted(&self, deadline: Option<Duration>) -> bool {
        self.signals.is_stopped() || self.is_late(deadline)
    }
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
    proofs: Proofs,
    promise: Option<Promise>,
}

/// Room for the lines of a search.
pub(super) struct Lines {
    /// From the last iteration that ended.
    pub settled: Vec<Line>,
    pub in_progress: Vec<Line>,
    /// As the observer last saw them.
    pub shown: Vec<Line>,
}

impl Searcher {
    pub fn new(evaluation: &Evaluation) -> Result<Self, OutOfMemory> {
        // A proved mate joins the lines before the worst one leaves.
        let room = || Vec::with_capacity(MAX_LINES + 1);
        Ok(Self {
            statistics: bytemuck::try_zeroed_box().map_err(|()| OutOfMemory)?,
            evaluator: Evaluator::new(evaluation, MAX_PLY + 1),
            variations: Box::new(std::array::from_fn(|_| Variation::new())),
            lines: Lines { settled: room(), in_progress: room(), shown: room() },
            proofs: Proofs::new()?,
            promise: None,
        })
    }

    pub fn forget(&mut self) {
        bytemuck::write_zeroes(&mut *self.statistics);
        self.promise = None;
    }

    /// Searches until a limit or a signal ends it, and then ends the helpers' searches too.
    pub fn search(&mut self, task: Task, observer: &mut dyn Observer) -> Outcome {
        let best = self.run::<Selective>(task, Some(observer));
        task.totals.is_over.store(true, Relaxed);
        self.promise = Promise::of(task.game, &best).or(self.promise.take());
        Outcome { best, nodes: task.totals.nodes() }
    }

    /// Fills the shared table for as long as another thread's [`Self::search`] runs.
    pub fn help(&mut self, task: Task) {
        self.run::<Selective>(Task { limits: Limits::default(), ..task }, None);
    }

    /// Only the leader has an observer.
    pub(super) fn run<M: Mode>(&mut self, task: Task, observer: Option<&mut dyn Observer>) -> Line {
        self.evaluator.set_root(task.game.position());
        let nobody = &mut ();
        let mut search = Search::<M> {
            mode: PhantomData,
            task,
            is_leader: observer.is_some(),
            observer: match observer {
                Some(observer) => observer,
                None => nobody,
            },
            probed: task.tablebases.filter(|_| !task.root_moves.are_decisive),
            proofs: &mut self.proofs,
            proving: Proving::default(),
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
            quiescence_end: 0,
            budget: task.limits.clock.map(Budget::new),
            is_out_of_soft_time: false,
            nodes: 0,
            shared_nodes: 0,
            next_poll: 0,
        };
        let promised = self.promise.as_ref().and_then(|promise| promise.moves_in(task.game));
        let best = search.deepen(&mut self.lines, promised);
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
    pub is_leader: bool,
    pub observer: &'a mut dyn Observer,
    /// The tablebases, if the tree needs them.
    pub probed: Option<&'a Tablebases>,
    pub proofs: &'a mut Proofs,
    pub proving: Proving,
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
    /// The count of nodes at which the quiescence search under way has had its share.
    pub quiescence_end: u64,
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
        let (task, nodes_left) = (self.task, self.nodes_left());
        self.next_poll = self.nodes + nodes_left.min(POLL_INTERVAL);
        let is_due = nodes_left == 0 || task.is_interrupted(self.deadline());
        let is_in_grace = self.root_depth <= 1 && self.nodes < GRACE_NODES;
        let is_over = task.totals.is_over.load(Relaxed);
        if (is_due && !is_in_grace) || is_over { Err(Aborted) } else { Ok(()) }
    }

    pub fn nodes_left(&mut self) -> u64 {
        self.task.limits.nodes.unwrap_or(u64::MAX).saturating_sub(self.share_nodes())
    }

    /// When the search ends, unless it is pondering then.
    pub fn deadline(&self) -> Option<Duration> {
        let at_once = self.is_out_of_soft_time.then_some(Duration::ZERO);
        let by_clock = at_once.or(self.budget.map(|budget| budget.hard));
        by_clock.into_iter().chain(self.task.limits.move_time).min()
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
