//! Which of a node's moves are not worth a search.

use super::{
    Score,
    node::{Candidate, Node},
    params::*,
    picker::Picker,
    score,
    selectivity::{
        PLY, futility_margin, late_move_limit, noisy_exchange_threshold, quiet_exchange_threshold,
    },
    state::{Mode, Search},
    trace::{Event, Rule},
};

impl<M: Mode> Search<'_, M> {
    /// Late move (LMP), futility, history and exchange (SEE) pruning. The first two rule out all
    /// later quiets.
    #[inline(always)]
    pub fn prune_move(
        &mut self,
        node: &Node,
        candidate: &Candidate,
        alpha: Score,
        picker: &mut Picker,
    ) -> Option<Rule> {
        let depth = node.query.depth;
        let reduced_depth = (depth - 1 - candidate.base_reduction / PLY).max(0);
        if candidate.number >= late_move_limit(depth, node.improving) {
            self.skip_quiets(picker, Rule::LateMove);
        }
        if !candidate.is_noisy {
            let is_futile = node.evaluation.is_some_and(|value| {
                reduced_depth <= futility_depth()
                    && value.corrected + futility_margin(reduced_depth) <= alpha
                    && !score::is_win(alpha)
                    && !node.position.checks_directly(candidate.mv)
            });
            if is_futile {
                self.skip_quiets(picker, Rule::Futility);
                return Some(Rule::Futility);
            }
            if depth <= history_pruning_depth()
                && candidate.history < -history_pruning_per_ply() * depth
            {
                return Some(Rule::History);
            }
        }
        let threshold = if candidate.is_noisy {
            noisy_exchange_threshold(depth, candidate.history)
        } else {
            quiet_exchange_threshold(reduced_depth)
        };
        let loses_exchange = candidate.can_be_taken
            && !picker.gave_good_noisy()
            && !node.position.exchange_reaches(candidate.mv, threshold);
        loses_exchange.then_some(Rule::Exchange)
    }

    #[inline(always)]
    pub fn skip_quiets(&mut self, picker: &mut Picker, rule: Rule) {
        picker.skip_quiets();
        self.mode.trace(Event::SkipQuiets(rule));
    }
}
