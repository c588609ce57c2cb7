//! What a search thread keeps from one search to the next, and how it starts one.

use std::sync::{Arc, atomic::Ordering::Relaxed};

use super::{
    Line, MAX_LINES, MAX_PLY, Observer, Outcome, Task,
    corrections::Corrections,
    frames::Frames,
    history::History,
    mate::Proofs,
    memory::{OutOfMemory, zeroed_box},
    proving::Promise,
    report::Variation,
    stack::StackMark,
    state::{Lines, Mode, Proving, Search, Selective},
    time::Budget,
};
use crate::{
    chess::Game,
    eval::{Evaluation, Evaluator},
};

/// It holds all the memory that a search needs.
pub struct Searcher {
    history: Box<History>,
    corrections: Arc<Corrections>,
    evaluator: Evaluator,
    variations: Box<[Variation; MAX_PLY + 1]>,
    lines: Lines,
    proofs: Proofs,
    promise: Option<Promise>,
}

impl Searcher {
    pub fn new(evaluation: &Evaluation) -> Result<Self, OutOfMemory> {
        Self::with_corrections(evaluation, Arc::from(zeroed_box::<Corrections>()?))
    }

    /// One that shares this one's corrections.
    pub(super) fn helper(&self, evaluation: &Evaluation) -> Result<Self, OutOfMemory> {
        Self::with_corrections(evaluation, self.corrections.clone())
    }

    fn with_corrections(
        evaluation: &Evaluation,
        corrections: Arc<Corrections>,
    ) -> Result<Self, OutOfMemory> {
        // A proved mate joins the lines before the worst one leaves.
        let room = || Vec::with_capacity(MAX_LINES + 1);
        Ok(Self {
            history: zeroed_box()?,
            corrections,
            evaluator: Evaluator::new(evaluation, MAX_PLY + 1),
            variations: Box::new(std::array::from_fn(|_| Variation::new())),
            lines: Lines { settled: room(), in_progress: room(), shown: room() },
            proofs: Proofs::new()?,
            promise: None,
        })
    }

    pub fn forget(&mut self) {
        bytemuck::write_zeroes(&mut *self.history);
        self.corrections.clear();
        self.promise = None;
    }

    /// Searches until a limit or a signal ends it, and then ends the helpers' searches too.
    pub fn search(&mut self, task: Task, observer: &mut dyn Observer) -> Outcome {
        let best = self.run(Selective, task, Some(observer));
        task.totals.is_over.store(true, Relaxed);
        self.keep_promise(task.game, &best);
        Outcome { best, nodes: task.totals.nodes() }
    }

    /// If `line` gives mate, the next search starts from the rest of it.
    pub(super) fn keep_promise(&mut self, game: &Game, line: &Line) {
        self.promise = Promise::of(game, line).or(self.promise.take());
    }

    /// Searches until a limit, or the end of another thread's [`Self::search`].
    pub(super) fn help(&mut self, task: Task) -> Line {
        self.run(Selective, task, None)
    }

    /// Only the leader has an observer.
    pub(super) fn run(
        &mut self,
        mode: impl Mode,
        task: Task,
        observer: Option<&mut dyn Observer>,
    ) -> Line {
        self.evaluator.set_root(task.game.position());
        let nobody = &mut ();
        let mut search = Search {
            mode,
            task,
            is_leader: observer.is_some(),
            observer: match observer {
                Some(observer) => observer,
                None => nobody,
            },
            probed: task.tablebases.filter(|_| !task.root_moves.are_decisive),
            proofs: &mut self.proofs,
            proving: Proving::default(),
            history: &mut self.history,
            corrections: &self.corrections,
            evaluator: &mut self.evaluator,
            variations: &mut self.variations,
            frames: Frames::new(task.game),
            stack: StackMark::here(),
            root_moves: task.root_moves.clone(),
            root_hint: None,
            root_best: None,
            root_depth: 0,
            is_breaking_tie: false,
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
