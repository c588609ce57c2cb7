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
};

/// Late move, futility, history and exchange pruning. The first two rule out all later quiets too.
#[inline(always)]
pub fn is_hopeless(node: &Node, candidate: &Candidate, alpha: Score, picker: &mut Picker) -> bool {
    let depth = node.query.depth;
    let reduced_depth = (depth - 1 - candidate.base_reduction / PLY).max(0);
    if candidate.number >= late_move_limit(depth, node.improving) {
        picker.skip_quiets();
    }
    if !candidate.is_noisy {
        let is_futile = node.evaluation.is_some_and(|value| {
            reduced_depth <= futility_depth()
                && value.corrected + futility_margin(reduced_depth) <= alpha
                && !score::is_win(alpha)
                && !node.position.checks_directly(candidate.mv)
        });
        if is_futile {
            picker.skip_quiets();
            return true;
        }
        if depth <= history_pruning_depth()
            && candidate.history < -history_pruning_per_ply() * depth
        {
            return true;
        }
    }
    let threshold = if candidate.is_noisy {
        noisy_exchange_threshold(depth, candidate.history)
    } else {
        quiet_exchange_threshold(reduced_depth)
    };
    candidate.can_be_taken
        && !picker.gave_good_noisy()
        && !node.position.exchange_reaches(candidate.mv, threshold)
}
