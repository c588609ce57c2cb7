//! Ways to show that a non-PV node will reach beta, or miss it, without searching all its moves.

use super::{
    Node, NonPv, Query, StaticEval,
    margins::{
        null_move_plies, null_move_threshold, probcut_margin, razoring_margin,
        reverse_futility_margin,
    },
};
use crate::search::{
    Bound, Value,
    ordering::{MovePicker, PieceTo},
    params::*,
    trace::{NodeResult, Rule},
    transposition::TtEntry,
    value::{self, Window},
    worker::{Mode, Searched, Worker},
};

impl<M: Mode> Worker<'_, M> {
    #[inline(always)]
    pub fn prune_node(&mut self, node: &Node) -> Searched<Option<NodeResult>> {
        let Some(eval) = node.evaluation else { return Ok(None) };
        // These are guesses, and a guess must not decide between mates.
        if node.query.excluded.is_some() || value::is_decisive(node.query.window.beta) {
            return Ok(None);
        }
        if let Some(score) = self.razor(node, eval)? {
            return Ok(Some((score, Rule::Razoring)));
        }
        if let Some(score) = reverse_futility(node, eval) {
            return Ok(Some((score, Rule::ReverseFutility)));
        }
        if let Some(score) = self.null_move(node, eval)? {
            return Ok(Some((score, Rule::NullMove)));
        }
        if node.query.depth >= probable_cut_depth()
            && let Some(score) = self.probcut(node, eval)?
        {
            return Ok(Some((score, Rule::ProbableCut)));
        }
        Ok(None)
    }

    /// Razoring: this far below alpha only a capture can help, so quiescence decides.
    #[inline(always)]
    fn razor(&mut self, node: &Node, eval: StaticEval) -> Searched<Option<Value>> {
        let Query { ply, depth, window, .. } = node.query;
        // Beside a won game every position looks hopeless, even one with a mate in it.
        if eval.estimate + razoring_margin(depth) >= window.alpha
            || window.alpha >= razoring_most_alpha()
        {
            return Ok(None);
        }
        self.trace_cause(Rule::RazoringTest);
        self.begin_quiescence::<NonPv>(node.position, ply, window).map(Some)
    }

    /// Null move pruning (NMP): if even passing reaches beta, a real move will.
    #[inline(always)]
    fn null_move(&mut self, node: &Node, eval: StaticEval) -> Searched<Option<Value>> {
        let Query { ply, depth, window, is_cut_node, .. } = node.query;
        // A shallow search after the pass may not see that a man is lost.
        let is_safe = || depth > null_move_danger_depth() || !node.position.has_piece_in_danger();
        let is_promising = is_cut_node
            && depth >= null_move_depth()
            && eval.estimate >= window.beta
            && eval.corrected >= window.beta + null_move_threshold(depth)
            && ply >= self.null_move_from_ply
            && self.stack.before(ply, 1).piece_to != PieceTo::NONE
            && node.position.has_pieces()
            && is_safe();
        if !is_promising {
            return Ok(None);
        }
        let Some(child) = node.position.after_passing() else { return Ok(None) };
        self.make_null_move(&child, ply);
        let reduced = depth - null_move_plies(depth, eval.estimate - window.beta);
        self.trace_cause(Rule::NullMoveTest);
        let score = -self.search::<NonPv>(&child, node.query.child(reduced, window, false))?;
        if score < window.beta {
            return Ok(None);
        }
        // Deep down a zugzwang would cost too much, so a search without null moves must agree.
        if depth >= null_move_verification_depth() && self.null_move_from_ply == 0 {
            self.null_move_from_ply =
                ply + 1 + (reduced.max(0) * null_move_verification_percent() / 100) as usize;
            let query = Query { depth: reduced, is_cut_node: false, ..node.query };
            self.trace_cause(Rule::Verification);
            let verified = self.search::<NonPv>(node.position, query);
            self.null_move_from_ply = 0;
            if verified? < window.beta {
                return Ok(None);
            }
        }
        // A mate that follows a pass is not proven.
        Ok(Some(if value::is_win(score) { window.beta } else { score }))
    }

    /// ProbCut: a capture that beats beta by far in a shallow search will beat it in a deep one.
    fn probcut(&mut self, node: &Node, eval: StaticEval) -> Searched<Option<Value>> {
        let (position, Query { ply, depth, window, is_cut_node, .. }) = (node.position, node.query);
        let surplus = probcut_margin(node.improving);
        let target = window.beta + surplus;
        if node.entry.is_some_and(|entry| entry.bound.is_some() && entry.score < target) {
            return Ok(None);
        }
        let raised = Window::reaching(target);
        let reduced = (depth - probable_cut_reduction()).max(1);
        let mut picker = MovePicker::all(position, self.task.tt, node.tt_move, None);
        picker.restrict_to_exchanges(target - eval.corrected);
        let context = self.stack.move_context(position, ply);
        while let Some(mv) = picker.next(self.history, &context) {
            let mut child = position.clone();
            self.make_move(position, &mut child, mv, ply);
            self.trace_cause(Rule::ProbableCutTest);
            // Quiescence turns most of the captures down cheaply.
            let mut score = -self.begin_quiescence::<NonPv>(&child, ply + 1, -raised)?;
            if score >= target && reduced > 1 {
                let query = node.query.child(reduced - 1, raised, !is_cut_node);
                self.trace_cause(Rule::ProbableCutTest);
                score = -self.search::<NonPv>(&child, query)?;
            }
            if score >= target {
                let entry = TtEntry {
                    best_move: Some(mv),
                    score,
                    bound: Some(Bound::Lower),
                    depth: reduced,
                    ..TtEntry::evaluated(eval.raw, node.tt_pv)
                };
                self.task.tt.store(position.key(), ply, entry);
                return Ok(Some(if value::is_win(score) { score } else { score - surplus }));
            }
        }
        Ok(None)
    }
}

/// Reverse futility pruning (RFP): a position this far above beta will hardly fall below it in the
/// few plies that are left.
#[inline(always)]
fn reverse_futility(node: &Node, eval: StaticEval) -> Option<Value> {
    let Query { depth, window, .. } = node.query;
    let lead = eval.estimate - window.beta;
    let surplus = lead
        - reverse_futility_margin(depth, node.improving, node.opponent_slipped, eval.complexity);
    let is_far_ahead = depth <= reverse_futility_depth()
        && !node.tt_pv
        && surplus >= 0
        && (surplus >= reverse_futility_danger() || !node.position.has_piece_in_danger());
    is_far_ahead.then_some(window.beta + lead * reverse_futility_trust_percent() / 100)
}
