//! What a finished node teaches the histories.

use arrayvec::ArrayVec;

use super::MoveContext;
use crate::{
    chess::{Move, Position},
    search::{
        Bound, Value,
        node::{
            Node, NodeKind, Query,
            margins::{faded_malus, history_bonus, history_malus},
        },
        params::*,
        transposition::TtEntry,
        value,
        worker::{Mode, Worker},
    },
};

/// One evaluation swing may move a history by at most this much.
const SWING_LIMIT: i32 = 500;
const MOST_FAILURES: usize = 32;

/// The first moves of a node that were searched and did not raise alpha.
#[derive(Default)]
pub struct Failures {
    quiet: ArrayVec<Move, MOST_FAILURES>,
    noisy: ArrayVec<Move, MOST_FAILURES>,
}

impl Failures {
    pub fn push(&mut self, mv: Move, is_noisy: bool) {
        // Moves too late to fit were expected to fail anyway.
        let _ = if is_noisy { self.noisy.try_push(mv) } else { self.quiet.try_push(mv) };
    }
}

impl<M: Mode> Worker<'_, M> {
    pub fn learn_from_best_move(
        &mut self,
        node: &Node,
        context: &MoveContext,
        best: Move,
        failures: &Failures,
    ) {
        let (position, history) = (node.position, &mut self.history);
        let (bonus, malus) = (history_bonus(node.query.depth), history_malus(node.query.depth));
        let noisy = |change: i32| change * history_noisy_percent() / 100;
        if position.is_noisy(best) {
            history.update_noisy(position, context, best, noisy(bonus));
        } else {
            self.stack[node.query.ply].killer = Some(best);
            history.update_quiet(position, context, best, bonus);
            for (place, &mv) in (0..).zip(&failures.quiet) {
                history.update_quiet(position, context, mv, faded_malus(malus, place));
            }
        }
        for &mv in &failures.noisy {
            history.update_noisy(position, context, mv, noisy(malus));
        }
    }

    /// TT cut-off bonus: a quiet move that cuts off through the TT has worked once more.
    pub fn learn_from_tt_cutoff(&mut self, position: &Position, query: &Query, mv: Move) {
        if !position.is_noisy(mv) {
            let context = self.stack.move_context(position, query.ply);
            let bonus = history_bonus(query.depth) * history_table_cutoff_percent() / 100;
            self.history.update_quiet(position, &context, mv, bonus);
        }
    }

    /// Prior countermove bonus: if a node fails low that was not expected to, the opponent's last
    /// move was a good one. It teaches more if it came late in the order, or gained much.
    pub fn learn_from_fail_low<N: NodeKind>(&mut self, node: &Node, score: Value) {
        let ply = node.query.ply;
        let parent = self.stack.before(ply, 1);
        if let Some(mv) = parent.quiet_move
            && (N::IS_PV || node.query.is_cut_node)
            && node.query.excluded.is_none()
        {
            let was_late = parent.move_number > history_surprise_number();
            let has_gained =
                parent.evaluation.is_some_and(|before| -score >= before + history_surprise_gain());
            let percent = history_refutation_percent()
                + history_surprise_percent() * (i32::from(was_late) + i32::from(has_gained));
            let bonus = history_bonus(node.query.depth) * percent / 100;
            let history = &mut self.history;
            history.update_squares(!node.position.turn(), parent.threats, mv, bonus);
            history.update_continuations(
                self.stack.previous_moves(ply - 1),
                parent.piece_to,
                bonus,
            );
        }
    }

    /// A reduced quiet move that earned a deeper search has now proved good or bad.
    pub fn learn_from_second_look(&mut self, ply: usize, depth: i32, result: Bound) {
        let change = match result {
            Bound::Lower => history_bonus(depth),
            Bound::Upper => history_malus(depth),
            Bound::Exact => return,
        };
        let (entry, previous) = (&self.stack[ply], self.stack.previous_moves(ply));
        if entry.quiet_move.is_some() {
            self.history.update_continuations(previous, entry.piece_to, change);
        }
    }

    /// Evaluation history: a quiet move that raised the evaluation is worth trying earlier.
    #[inline(always)]
    pub fn learn_from_swing(&mut self, position: &Position, ply: usize, opponents_gain: Value) {
        let parent = self.stack.before(ply, 1);
        if let Some(mv) = parent.quiet_move {
            // The side to move is always worth a tempo, which every move gives away.
            let gain = opponents_gain + history_evaluation_tempo();
            let bonus = (history_evaluation_swing() * gain).clamp(-SWING_LIMIT, SWING_LIMIT);
            self.history.update_squares(!position.turn(), parent.threats, mv, bonus);
        }
    }

    /// Moves the corrections towards a search's result, unless tactics explain the difference.
    #[inline(always)]
    pub fn learn_correction(&mut self, node: &Node, result: TtEntry) {
        let position = node.position;
        if let (Some(eval), Some(bound)) = (node.evaluation, result.bound)
            && bound.settles(result.score, eval.corrected)
            && result.best_move.is_none_or(|mv| !position.is_noisy(mv))
            && !value::is_decisive(result.score)
        {
            let previous = self.stack.previous_moves(node.query.ply);
            let error = result.score - eval.corrected;
            self.corrections.update(position, previous, error, result.depth);
        }
    }
}
