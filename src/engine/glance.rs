//! A look at a move that goes no further than the captures, and overlooks some of those.
//!
//! So it misses forks, pins and quiet threats, as a person in a hurry does. The heuristic judges,
//! since a good network sees many of those without a search, and would lift the weakest levels.

use shakmaty::{Role, Square};

use crate::{
    chess::{Move, Position},
    eval::heuristic,
    search::{
        Value,
        value::{self, MAX_EVALUATION, Window},
    },
};

/// Captures are followed for this many plies.
const PLIES: u32 = 4;

/// At a blindness of 1, the chance of overlooking a capture of the man that has just moved.
const MISSING_THE_MOVED_MAN: f64 = 0.1;
/// And of any other man.
const MISSING_ANOTHER_MAN: f64 = 0.6;
/// A capture along this much of a diagonal is harder to see.
const LONG_DIAGONAL: u32 = 3;
const LONG_DIAGONAL_FACTOR: f64 = 2.5;
/// People look after their queen.
const QUEEN_FACTOR: f64 = 0.1;

pub struct Glance {
    pub blindness: f64,
    /// Decides which captures are overlooked: the same ones after every move.
    pub seed: u64,
}

impl Glance {
    pub fn judge(&self, position: &Position, mv: Move) -> Value {
        let after = position.after(mv);
        if after.is_checkmate() {
            return value::mate_in(1);
        }
        -self.after_captures(&after, mv.to(), PLIES, Window::FULL)
    }

    /// The opponent is to move when `plies` is even.
    fn after_captures(
        &self,
        position: &Position,
        moved: Square,
        plies: u32,
        mut window: Window,
    ) -> Value {
        let standing = heuristic::evaluate(position).clamp(-MAX_EVALUATION, MAX_EVALUATION);
        window.alpha = window.alpha.max(standing);
        for mv in position.legal_moves() {
            if plies == 0 || window.alpha >= window.beta {
                break;
            }
            if position.is_noisy(mv)
                && position.exchange_reaches(mv, 0)
                && !(plies.is_multiple_of(2) && self.overlooks(position, mv, moved))
            {
                let score = -self.after_captures(&position.after(mv), mv.to(), plies - 1, -window);
                window.alpha = window.alpha.max(score);
            }
        }
        window.alpha
    }

    fn overlooks(&self, position: &Position, capture: Move, moved: Square) -> bool {
        let (from, to) = (capture.from(), capture.to());
        let mut chance = if to == moved { MISSING_THE_MOVED_MAN } else { MISSING_ANOTHER_MAN };
        if from.distance(to) >= LONG_DIAGONAL
            && from.file() != to.file()
            && from.rank() != to.rank()
        {
            chance *= LONG_DIAGONAL_FACTOR;
        }
        if position.victim(capture) == Some(Role::Queen) {
            chance *= QUEEN_FACTOR;
        }
        let mut rng = fastrand::Rng::with_seed(self.seed ^ u64::from(capture.bits()));
        rng.f64() < chance * self.blindness
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::chess::testing::position;

    /// In a thousand glances, how often a capture seems to win something although it loses.
    fn temptations(fen: &str, capture: &str) -> usize {
        let position = position(fen);
        let mv = position.read_uci(capture).unwrap();
        let judge = |blindness, seed: u64| {
            let seed = fastrand::Rng::with_seed(seed).u64(..);
            Glance { blindness, seed }.judge(&position, mv)
        };
        (0..1000).filter(|&seed| judge(1.0, seed) > judge(0.0, seed)).count()
    }

    #[test]
    fn a_long_diagonal_is_missed_more_often_and_a_lost_queen_seldom() {
        let near = temptations("6k1/pp6/4p3/3p4/8/8/PP6/3R2K1 w - -", "d1d5");
        let far = temptations("b5k1/p7/8/3p4/8/8/PP6/3R2K1 w - -", "d1d5");
        let queen = temptations("6k1/pp6/4p3/3p4/8/8/PP6/3Q2K1 w - -", "d1d5");
        assert!(queen < 25 && near > 3 * queen && far > 2 * near, "{queen} {near} {far}");
    }
}
