//! Which of a node's moves are not worth a search.

use super::{
    Candidate, Node,
    margins::{
        PLY, capture_futility_margin, futility_margin, late_move_limit, noisy_exchange_threshold,
        quiet_exchange_threshold,
    },
};
use crate::search::{
    Value,
    ordering::MovePicker,
    params::*,
    trace::{Event, Rule},
    value,
    worker::{Mode, Worker},
};

/// Why a move is skipped, and the score that it might have had, where the rule tells.
type Pruned = (Rule, Option<Value>);

impl<M: Mode> Worker<'_, M> {
    /// Late move (LMP), futility, history and exchange (SEE) pruning. The first two rule out the
    /// later quiets too.
    #[inline(always)]
    pub fn prune_move(
        &mut self,
        node: &Node,
        candidate: &Candidate,
        alpha: Value,
        picker: &mut MovePicker,
    ) -> Option<Pruned> {
        let (depth, history) = (node.query.depth, candidate.history);
        let reduced_depth = (depth - 1 - candidate.base_reduction / PLY).max(0);
        let futile = |hope: Value| {
            let may_check = || node.position.checks().may_include(candidate.mv);
            (hope <= alpha && !value::is_win(alpha) && !may_check()).then_some(hope)
        };
        if candidate.number >= late_move_limit(depth, node.improvement) {
            self.prune_quiets(picker, Rule::LateMove);
        }
        if !candidate.is_noisy {
            if reduced_depth <= futility_depth()
                && let Some(eval) = node.evaluation
                && let margin = futility_margin(reduced_depth, history, eval.complexity)
                && let Some(hope) = futile(eval.corrected + margin)
            {
                self.prune_quiets(picker, Rule::Futility);
                return Some((Rule::Futility, Some(hope)));
            }
            if depth <= history_pruning_depth() && history < -history_pruning_per_ply() * depth {
                return Some((Rule::History, None));
            }
        } else if picker.gave_bad_noisy()
            && reduced_depth <= capture_futility_depth()
            && let Some(eval) = node.evaluation
            && let Some(hope) = futile(eval.corrected + capture_futility_margin(depth, history))
        {
            return Some((Rule::CaptureFutility, Some(hope)));
        }
        let threshold = if candidate.is_noisy {
            noisy_exchange_threshold(depth, history)
        } else {
            quiet_exchange_threshold(reduced_depth)
        };
        let loses_exchange = candidate.can_be_taken
            && !picker.gave_good_noisy()
            && !node.position.exchange_reaches(candidate.mv, threshold);
        loses_exchange.then_some((Rule::Exchange, None))
    }

    #[inline(always)]
    fn prune_quiets(&mut self, picker: &mut MovePicker, rule: Rule) {
        picker.prune_quiets();
        self.mode.trace(Event::SkipQuiets(rule));
    }
}
