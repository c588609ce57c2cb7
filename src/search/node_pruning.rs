//! Ways to show that a non-PV node will reach beta without searching all its moves.

use super::{
    Bound, Score,
    history::{Arrival, QuietContext},
    node::{Node, NonPv, Query, StaticValue},
    params::*,
    picker::Picker,
    score::{self, Window},
    selectivity::{
        null_move_plies, null_move_threshold, probcut_threshold, reverse_futility_margin,
    },
    thread::{Mode, Search, Searched},
};

/// How much shallower than its node ProbCut searches a capture.
const PROBCUT_PLIES: i32 = 4;

impl<M: Mode> Search<'_, M> {
    #[inline(always)]
    pub fn prune_node(&mut self, node: &Node) -> Searched<Option<Score>> {
        let Some(value) = node.evaluation else { return Ok(None) };
        // These are guesses, and a guess must not decide between mates.
        if node.query.excluded.is_some() || score::is_decisive(node.query.window.beta) {
            return Ok(None);
        }
        if let Some(score) = reverse_futility(node, value) {
            return Ok(Some(score));
        }
        if let Some(score) = self.null_move(node, value)? {
            return Ok(Some(score));
        }
        self.probcut(node, value)
    }

    /// If even passing reaches beta, a real move will.
    #[inline(always)]
    fn null_move(&mut self, node: &Node, value: StaticValue) -> Searched<Option<Score>> {
        let Query { ply, depth, window, .. } = node.query;
        let is_promising = depth >= null_move_depth()
            && value.estimate >= window.beta
            && value.corrected >= window.beta + null_move_threshold(depth)
            && ply >= self.null_move_from_ply
            && self.frames.before(ply, 1).arrival != Arrival::NONE
            && node.position.has_pieces();
        if !is_promising {
            return Ok(None);
        }
        let Some(child) = node.position.after_passing() else { return Ok(None) };
        self.make_null_move(&child, ply);
        let reduced = depth - null_move_plies(depth, value.estimate - window.beta);
        let score = -self.search::<NonPv>(&child, node.query.child(reduced, window, false))?;
        if score < window.beta {
            return Ok(None);
        }
        // Deep down a zugzwang would cost too much, so a search without null moves must agree.
        if depth >= null_move_verification_depth() && self.null_move_from_ply == 0 {
            self.null_move_from_ply = ply + 1 + 3 * reduced.max(0) as usize / 4;
            let query = Query { depth: reduced, expects_cut: false, ..node.query };
            let verified = self.search::<NonPv>(node.position, query);
            self.null_move_from_ply = 0;
            if verified? < window.beta {
                return Ok(None);
            }
        }
        // A mate that follows a pass is not proven.
        Ok(Some(if score::is_win(score) { window.beta } else { score }))
    }

    /// A capture that beats beta by a margin in a shallow search will beat it in a deep one.
    #[inline(always)]
    fn probcut(&mut self, node: &Node, value: StaticValue) -> Searched<Option<Score>> {
        let Query { ply, depth, window, expects_cut, .. } = node.query;
        let target = probcut_threshold(window.beta, node.improving);
        let is_refuted =
            node.entry.is_some_and(|entry| entry.bound.is_some() && entry.score < target);
        if depth < probcut_depth() || is_refuted {
            return Ok(None);
        }
        let mut picker = Picker::all(node.position, node.table_move, None);
        picker.restrict_to_exchanges(target - value.corrected);
        while let Some(mv) = picker.next(&self.statistics.history, &QuietContext::default()) {
            let mut child = node.position.clone();
            self.make_move(node.position, &mut child, mv, ply);
            let query =
                node.query.child(depth - PROBCUT_PLIES, Window::reaching(target), !expects_cut);
            if -self.quiescence::<NonPv>(&child, query.ply, query.window)? < target {
                continue;
            }
            let score = -self.search::<NonPv>(&child, query)?;
            if score >= target {
                let entry = node.entry_for(Some(mv), score, Bound::Lower, query.depth + 1);
                self.task.table.store(node.position.key(), ply, entry);
                let margin = if score::is_decisive(score) { 0 } else { target - window.beta };
                return Ok(Some(score - margin));
            }
        }
        Ok(None)
    }
}

/// A position this far above beta will hardly fall below it in the few plies that are left.
#[inline(always)]
fn reverse_futility(node: &Node, value: StaticValue) -> Option<Score> {
    let Query { depth, window, .. } = node.query;
    let surplus = value.estimate - reverse_futility_margin(depth, node.improving) - window.beta;
    let is_far_ahead = depth <= reverse_futility_depth()
        && !node.was_on_pv
        && surplus >= 0
        && (surplus >= reverse_futility_danger() || !node.position.has_man_in_danger());
    is_far_ahead.then_some(value.estimate.midpoint(window.beta))
}
