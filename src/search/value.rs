//! The scale of scores, and the alpha-beta window.
//!
//! From zero outwards: evaluations, tablebase results, then mates. Both of the latter shrink by one
//! for each ply from the root, so that nearer wins score higher.

use super::MAX_PLY;

/// For the side to move.
pub type Value = i32;

pub const DRAW: Value = 0;
pub const INFINITY: Value = 32_001;
pub const MATE: Value = 32_000;
const SLOWEST_MATE: Value = MATE - 2 * MAX_PLY as Value;
pub const TABLEBASE_WIN: Value = SLOWEST_MATE - 1;
const SLOWEST_WIN: Value = TABLEBASE_WIN - 2 * MAX_PLY as Value;
pub const MAX_EVALUATION: Value = 15_000;

pub const fn mate_in(ply: usize) -> Value {
    MATE - ply as Value
}

pub const fn mated_in(ply: usize) -> Value {
    -mate_in(ply)
}

/// Whether the score is a proven win, by mate or by tablebase.
pub const fn is_win(score: Value) -> bool {
    score >= SLOWEST_WIN
}

pub const fn is_loss(score: Value) -> bool {
    is_win(-score)
}

pub const fn is_decisive(score: Value) -> bool {
    is_win(score.abs())
}

pub const fn is_mate(score: Value) -> bool {
    score.abs() >= SLOWEST_MATE
}

pub const fn is_tablebase_result(score: Value) -> bool {
    is_decisive(score) && !is_mate(score)
}

/// Moves until mate: negative when the side to move is the one mated.
pub const fn mate_moves(score: Value) -> Option<i32> {
    if is_mate(score) { Some(score.signum() * ((MATE - score.abs() + 1) / 2)) } else { None }
}

/// Whether the side to move mates in at most `moves`.
pub fn is_mate_within(score: Value, moves: u32) -> bool {
    mate_moves(score).is_some_and(|found| found > 0 && found as u32 <= moves)
}

/// Recounts a decisive score's distance from the node at `ply`, as the TT must hold it.
pub const fn from_node(score: Value, ply: usize) -> Value {
    if is_decisive(score) { score + score.signum() * ply as Value } else { score }
}

/// The inverse of [`from_node`]. A result too far away to count keeps its kind.
pub fn from_root(score: Value, ply: usize) -> Value {
    if !is_decisive(score) {
        return score;
    }
    let slowest = if is_mate(score) { SLOWEST_MATE } else { SLOWEST_WIN };
    score.signum() * (score.abs() - ply as Value).max(slowest)
}

/// How a score relates to the true value.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Bound {
    /// The true value is at most the score.
    Upper = 1,
    /// The true value is at least the score.
    Lower = 2,
    /// The score is the value.
    Exact = 3,
}

impl Bound {
    pub(crate) fn is_lower(self) -> bool {
        self != Self::Upper
    }

    pub(crate) fn is_upper(self) -> bool {
        self != Self::Lower
    }

    /// Whether `score` with this bound says on which side of `threshold` the true value lies.
    pub(crate) fn settles(self, score: Value, threshold: Value) -> bool {
        if score >= threshold { self.is_lower() } else { self.is_upper() }
    }
}

/// Only scores strictly between `alpha` and `beta` need to be known exactly.
#[derive(Clone, Copy, Debug)]
pub struct Window {
    pub alpha: Value,
    pub beta: Value,
}

impl Window {
    pub const FULL: Self = Self { alpha: -INFINITY, beta: INFINITY };

    /// Asks only whether the value is above `alpha`.
    pub const fn above(alpha: Value) -> Self {
        Self { alpha, beta: alpha + 1 }
    }

    /// Asks only whether the value reaches `beta`.
    pub const fn reaching(beta: Value) -> Self {
        Self::above(beta - 1)
    }

    /// What a search in this window has shown by returning `score`.
    pub const fn bound(self, score: Value) -> Bound {
        if score >= self.beta {
            Bound::Lower
        } else if score > self.alpha {
            Bound::Exact
        } else {
            Bound::Upper
        }
    }
}

/// The same window as the opponent sees it.
impl std::ops::Neg for Window {
    type Output = Self;

    fn neg(self) -> Self {
        Self { alpha: -self.beta, beta: -self.alpha }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn mates_are_counted_in_moves() {
        let scores = [mate_in(1), mate_in(3), mated_in(0), mated_in(4), TABLEBASE_WIN, 50];
        assert_eq!(scores.map(mate_moves), [Some(1), Some(2), Some(0), Some(-2), None, None]);
    }

    #[test]
    fn a_stored_mate_keeps_its_distance_from_the_node() {
        assert_eq!(from_root(from_node(mate_in(9), 4), 6), mate_in(11));
        assert_eq!(from_root(from_node(mated_in(8), 6), 2), mated_in(4));
        assert_eq!(from_root(from_node(35, 6), 2), 35);
    }
}
