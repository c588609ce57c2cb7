//! Soft node limits, which like the soft time limit are checked only between iterations.

use super::Value;
use crate::eval::nnue::SCORE_ONE;

/// The share of its nodes that a search gets without any doubt, and with the most.
const SHARE_RANGE: (f64, f64) = (0.25, 6.0);
/// What a gap from the static evaluation adds to that share, and one from the last iteration.
const GAP_WEIGHTS: (f64, f64) = (12.0, 17.0);
/// A tactical position is not trained on and its move is seldom in doubt, so it gets so many times
/// fewer nodes.
const TACTICAL_DIVISOR: f64 = 4.0;

/// No new iteration starts after this many nodes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum SoftNodes {
    Fixed(u64),
    /// Fewer where the score is settled, and more where it is in [`Doubt`].
    #[cfg_attr(not(any(test, feature = "cli")), expect(dead_code, reason = "only for self-play"))]
    ByDoubt(u64),
}

/// What tells how far an iteration's score can be trusted.
pub struct Doubt {
    pub score: Value,
    /// The root's static evaluation, and the score of the iteration before.
    pub earlier: [Option<Value>; 2],
    /// Whether the root is in check, or its best move wins material.
    pub is_tactical: bool,
}

impl SoftNodes {
    pub fn limit(self, doubt: impl FnOnce() -> Doubt) -> u64 {
        match self {
            Self::Fixed(nodes) => nodes,
            Self::ByDoubt(nodes) => (nodes as f64 * doubt().share()) as u64,
        }
    }
}

impl Doubt {
    /// A score that has moved is the likeliest to move again. Gaps are in the expected result, so
    /// they are small once a game is decided.
    fn share(&self) -> f64 {
        let expected =
            |score: Value| 1.0 / (1.0 + (-f64::from(score) / f64::from(SCORE_ONE)).exp());
        let [from_static, from_last] = self
            .earlier
            .map(|earlier| (expected(self.score) - expected(earlier.unwrap_or(self.score))).abs());
        let (least, most) = SHARE_RANGE;
        let share = (least + GAP_WEIGHTS.0 * from_static + GAP_WEIGHTS.1 * from_last).min(most);
        if self.is_tactical { share / TACTICAL_DIVISOR } else { share }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn nodes_go_to_a_quiet_score_that_moves_in_an_open_game() {
        let limit = |score, earlier: [Value; 2], is_tactical| {
            let doubt = || Doubt { score, earlier: earlier.map(Some), is_tactical };
            assert_eq!(SoftNodes::Fixed(1000).limit(doubt), 1000);
            SoftNodes::ByDoubt(1000).limit(doubt)
        };
        assert_eq!(limit(0, [0, 0], false), 250);
        assert!(limit(0, [100, 0], false).min(limit(0, [0, -100], false)) > 1000);
        assert!(limit(2000, [1900, 1900], false) < 270);
        assert_eq!(
            [false, true].map(|is_tactical| limit(0, [900, 900], is_tactical)),
            [6000, 1500]
        );
    }
}
