//! What a search thread keeps from one search to the next, and how it starts one.

use std::sync::{Arc, atomic::Ordering::Relaxed};

use super::{
    MAX_LINES, MAX_PLY, Observer, OutOfMemory, Progress, PvMoves, Task,
    mate::{CarriedMate, Proofs, Proving},
    node::{correction_history::CorrectionHistory, stack::SearchStack},
    ordering::History,
    root::RootLines,
    worker::{Mode, Worker},
};
use crate::{
    chess::Game,
    eval::{Evaluation, Evaluator},
    memory::{StackMark, Table, zeroed_box},
};

/// A shorter search learns too little to make up for ageing the history.
const AGEING_NODES: u64 = 4096;

/// It holds all the memory that a search needs.
pub struct Searcher {
    history: Table<History>,
    corrections: Arc<CorrectionHistory>,
    evaluator: Evaluator,
    pv_table: Box<[PvMoves; MAX_PLY + 1]>,
    pub lines: RootLines,
    proofs: Proofs,
    carried_mate: Option<CarriedMate>,
}

impl Searcher {
    pub fn new(evaluation: &Evaluation) -> Result<Self, OutOfMemory> {
        Self::with_corrections(evaluation, Arc::from(zeroed_box::<CorrectionHistory>()?))
    }

    /// One that shares this one's corrections.
    pub fn helper(&self, evaluation: &Evaluation) -> Result<Self, OutOfMemory> {
        Self::with_corrections(evaluation, self.corrections.clone())
    }

    fn with_corrections(
        evaluation: &Evaluation,
        corrections: Arc<CorrectionHistory>,
    ) -> Result<Self, OutOfMemory> {
        // A proved mate joins the lines before the worst one leaves.
        let room = || Vec::with_capacity(MAX_LINES + 1);
        Ok(Self {
            history: Table::zeroed(1)?,
            corrections,
            evaluator: Evaluator::new(evaluation, MAX_PLY + 1),
            pv_table: Box::new(std::array::from_fn(|_| PvMoves::new())),
            lines: RootLines { settled: room(), in_progress: room(), shown: room() },
            proofs: Proofs::new()?,
            carried_mate: None,
        })
    }

    pub fn forget(&mut self) {
        bytemuck::fill_zeroes(&mut self.history);
        self.corrections.clear();
        self.carried_mate = None;
    }

    /// If the last search's best line gives mate, the next search starts from the rest of it.
    pub fn carry_mate(&mut self, game: &Game) {
        self.carried_mate =
            CarriedMate::of(game, &self.lines.shown[0]).or(self.carried_mate.take());
    }

    /// Searches until a limit, the handle or the end of the main thread's search, and leaves the result
    /// in `lines.shown`. Only the main thread has an observer.
    pub fn search(&mut self, mode: impl Mode, task: Task, observer: Option<Observer>) {
        self.evaluator.set_root(task.game.position());
        let nobody = &mut |_: Progress| {};
        let mut worker = Worker {
            mode,
            task,
            is_main: observer.is_some(),
            observer: match observer {
                Some(observer) => observer,
                None => nobody,
            },
            probed: task.tablebases.filter(|_| !task.root_moves.are_decisive),
            proofs: &mut self.proofs,
            proving: Proving::default(),
            history: &mut self.history[0],
            corrections: &self.corrections,
            evaluator: &mut self.evaluator,
            pv_table: &mut self.pv_table,
            stack: SearchStack::new(task.game),
            call_stack: StackMark::here(),
            root_moves: task.root_moves.clone(),
            root_hint: None,
            root_best: None,
            root_depth: 0,
            is_breaking_tie: false,
            selective_depth: 0,
            null_move_from_ply: 0,
            quiescence_end: 0,
            is_out_of_soft_time: false,
            nodes: 0,
            shared_nodes: 0,
            next_poll: 0,
        };
        let carried =
            self.carried_mate.as_ref().and_then(|carried_mate| carried_mate.moves_in(task.game));
        worker.iterative_deepening(&mut self.lines, carried);
        worker.share_nodes();
        task.totals.is_over.fetch_or(worker.is_main, Relaxed);
        if worker.nodes >= AGEING_NODES {
            worker.history.age();
        }
    }
}
