//! Which of a node's moves are not worth a search.

use super::{
    Candidate, Node,
    margins::{
        PLY, futility_margin, late_move_limit, noisy_exchange_threshold, quiet_exchange_threshold,
    },
};
use crate::{
    chess::{Move, Position},
    search::{
        Value,
        ordering::MovePicker,
        params::*,
        trace::{Event, Rule},
        value,
        worker::{Mode, Worker},
    },
};

impl<M: Mode> Worker<'_, M> {
    #[inline(always)]
    pub fn prune_move(
        &mut self,
        node: &Node,
        candidate: &Candidate,
        alpha: Value,
        picker: &mut MovePicker,
    ) -> Option<Rule> {
        self.shallow_pruning(node, candidate, alpha, picker)
            .filter(|_| !is_forcing(node.position, candidate.mv))
    }

    /// Late move (LMP), futility, history and exchange (SEE) pruning. The first two rule out all
    /// later quiets that give no check.
    #[inline(always)]
    fn shallow_pruning(
        &mut self,
        node: &Node,
        candidate: &Candidate,
        alpha: Value,
        picker: &mut MovePicker,
    ) -> Option<Rule> {
        let depth = node.query.depth;
        let reduced_depth = (depth - 1 - candidate.base_reduction / PLY).max(0);
        if candidate.number >= late_move_limit(depth, node.improving) {
            self.skip_quiets(picker, Rule::LateMove);
        }
        if !candidate.is_noisy {
            let is_futile = node.evaluation.is_some_and(|eval| {
                reduced_depth <= futility_depth()
                    && eval.corrected + futility_margin(reduced_depth) <= alpha
                    && !value::is_win(alpha)
                    && !node.position.checks().include(candidate.mv)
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

    fn skip_quiets(&mut self, picker: &mut MovePicker, rule: Rule) {
        picker.skip_quiets_but_checks();
        self.mode.trace(Event::SkipQuiets(rule));
    }
}

/// Combinations are made of such checks, and an exchange on one square says little about them.
fn is_forcing(position: &Position, mv: Move) -> bool {
    let checks = position.checks();
    checks.is_discovered(mv) || (checks.include(mv) && has_few_escapes(&position.after(mv)))
}

pub fn has_few_escapes(position: &Position) -> bool {
    position.in_check() && position.count_moves() as i32 <= forcing_check_escapes()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::chess::testing::position;

    #[test]
    fn a_check_is_forcing_if_it_is_discovered_or_leaves_few_escapes() {
        for (fen, text, expected) in [
            ("5rk1/5ppp/8/7Q/8/8/8/4K3 w - -", "h5h7", true),
            ("8/8/8/4k3/8/8/4N3/K3R3 w - -", "e2g3", true),
            ("8/8/8/4k3/8/8/8/K2R4 w - -", "d1e1", false),
            ("7k/8/5K2/8/8/8/8/R7 w - -", "a1g1", false),
        ] {
            let position = position(fen);
            assert_eq!(is_forcing(&position, position.read_uci(text).unwrap()), expected, "{fen}");
        }
    }
}
