//! Ways to show that a non-PV node will reach beta without searching all its moves.

use super::{
    Bound, Score,
    history::{Arrival, QuietContext},
    node::{Node, NonPv, Query, StaticValue},
    params::*,
    picker::Picker,
    score::{self, Window},
    selectivity::{
        null_move_plies, null_move_threshold, probable_cut_surplus, reverse_futility_margin,
    },
    state::{Mode, Search, Searched},
    trace::{Rule, Verdict},
    transposition::Entry,
};

impl<M: Mode> Search<'_, M> {
    #[inline(always)]
    pub fn prune_node(&mut self, node: &Node) -> Searched<Option<Verdict>> {
        let Some(value) = node.evaluation else { return Ok(None) };
        // These are guesses, and a guess must not decide between mates.
        if node.query.excluded.is_some() || score::is_decisive(node.query.window.beta) {
            return Ok(None);
        }
        if let Some(score) = reverse_futility(node, value) {
            return Ok(Some((score, Rule::ReverseFutility)));
        }
        if let Some(score) = self.null_move(node, value)? {
            return Ok(Some((score, Rule::NullMove)));
        }
        if node.query.depth >= probable_cut_depth()
            && let Some(score) = self.probable_cut(node, value)?
        {
            return Ok(Some((score, Rule::ProbableCut)));
        }
        Ok(None)
    }

    /// Null move pruning (NMP): if even passing reaches beta, a real move will.
    #[inline(always)]
    fn null_move(&mut self, node: &Node, value: StaticValue) -> Searched<Option<Score>> {
        let Query { ply, depth, window, expects_cut, .. } = node.query;
        // A shallow search after the pass may not see that a man is lost.
        let is_safe = || depth > null_move_danger_depth() || !node.position.has_man_in_danger();
        let is_promising = expects_cut
            && depth >= null_move_depth()
            && value.estimate >= window.beta
            && value.corrected >= window.beta + null_move_threshold(depth)
            && ply >= self.null_move_from_ply
            && self.frames.before(ply, 1).arrival != Arrival::NONE
            && node.position.has_pieces()
            && is_safe();
        if !is_promising {
            return Ok(None);
        }
        let Some(child) = node.position.after_passing() else { return Ok(None) };
        self.make_null_move(&child, ply);
        let reduced = depth - null_move_plies(depth, value.estimate - window.beta);
        self.prepare(Rule::NullMoveTest);
        let score = -self.search::<NonPv>(&child, node.query.child(reduced, window, false))?;
        if score < window.beta {
            return Ok(None);
        }
        // Deep down a zugzwang would cost too much, so a search without null moves must agree.
        if depth >= null_move_verification_depth() && self.null_move_from_ply == 0 {
            self.null_move_from_ply =
                ply + 1 + (reduced.max(0) * null_move_verification_percent() / 100) as usize;
            let query = Query { depth: reduced, expects_cut: false, ..node.query };
            self.prepare(Rule::Verification);
            let verified = self.search::<NonPv>(node.position, query);
            self.null_move_from_ply = 0;
            if verified? < window.beta {
                return Ok(None);
            }
        }
        // A mate that follows a pass is not proven.
        Ok(Some(if score::is_win(score) { window.beta } else { score }))
    }

    /// ProbCut: a capture that beats beta by far in a shallow search will beat it in a deep one.
    fn probable_cut(&mut self, node: &Node, value: StaticValue) -> Searched<Option<Score>> {
        let (position, Query { ply, depth, window, expects_cut, .. }) = (node.position, node.query);
        let surplus = probable_cut_surplus(node.improving);
        let target = window.beta + surplus;
        if node.entry.is_some_and(|entry| entry.bound.is_some() && entry.score < target) {
            return Ok(None);
        }
        let raised = Window::reaching(target);
        let reduced = (depth - probable_cut_reduction()).max(1);
        let mut picker = Picker::all(position, self.task.table, node.table_move, None);
        picker.restrict_to_exchanges(target - value.corrected);
        while let Some(mv) = picker.next(self.history, &QuietContext::default()) {
            let mut child = position.clone();
            self.make_move(position, &mut child, mv, ply);
            self.prepare(Rule::ProbableCutTest);
            // Quiescence turns most of the captures down cheaply.
            let mut score = -self.begin_quiescence::<NonPv>(&child, ply + 1, -raised)?;
            if score >= target && reduced > 1 {
                let query = node.query.child(reduced - 1, raised, !expects_cut);
                self.prepare(Rule::ProbableCutTest);
                score = -self.search::<NonPv>(&child, query)?;
            }
            if score >= target {
                let entry = Entry {
                    best_move: Some(mv),
                    score,
                    bound: Some(Bound::Lower),
                    depth: reduced,
                    ..Entry::evaluated(value.raw, node.was_on_pv)
                };
                self.task.table.store(position.key(), ply, entry);
                return Ok(Some(if score::is_win(score) { score } else { score - surplus }));
            }
        }
        Ok(None)
    }
}

/// Reverse futility pruning (RFP): a position this far above beta will hardly fall below it in the
/// few plies that are left.
#[inline(always)]
fn reverse_futility(node: &Node, value: StaticValue) -> Option<Score> {
    let Query { depth, window, .. } = node.query;
    let lead = value.estimate - window.beta;
    let surplus = lead - reverse_futility_margin(depth, node.improving, node.opponent_slipped);
    let is_far_ahead = depth <= reverse_futility_depth()
        && !node.was_on_pv
        && surplus >= 0
        && (surplus >= reverse_futility_danger() || !node.position.has_man_in_danger());
    is_far_ahead.then_some(window.beta + lead * reverse_futility_trust_percent() / 100)
}
