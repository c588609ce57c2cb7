//! What the network is asked to say about each position of a game.

use crate::{
    app::training::{
        games::{NO_SCORE, ScoredGame},
        sigmoid,
    },
    eval::nnue::SCORE_ONE,
};

#[derive(Clone, Copy, Default)]
pub struct Targets {
    /// The share that comes from the next ply's target, as in TD(λ). Later searches saw further,
    /// and averaging them costs less noise than the game's result does.
    pub lookahead: f32,
    /// The share that is the game's result.
    pub result_share: f32,
}

impl Targets {
    /// White's expected result, from 0 to 1, before each move.
    pub fn of(self, game: &ScoredGame) -> Vec<f32> {
        let blend = |base: f32, other: f32, share: f32| base + (other - base) * share;
        let result = f32::from(game.half_points()) / 2.0;
        let mut targets = vec![result; game.moves.len()];
        let mut later = result;
        for (target, &(_, score)) in targets.iter_mut().zip(&game.moves).rev() {
            if score != NO_SCORE {
                later = blend(sigmoid(f32::from(score) / SCORE_ONE), later, self.lookahead);
            }
            *target = blend(later, result, self.result_share);
        }
        targets
    }
}

#[cfg(test)]
mod tests {
    use shakmaty::{Color, KnownOutcome};

    use super::*;
    use crate::chess::Position;

    fn lost_by_white(scores: &[i16]) -> ScoredGame {
        let start = Position::default();
        let moves = scores.iter().map(|&score| (start.legal_moves()[0], score)).collect();
        ScoredGame { start, moves, outcome: KnownOutcome::Decisive { winner: Color::Black } }
    }

    #[test]
    fn what_comes_later_counts_for_less_with_each_ply() {
        let game = lost_by_white(&[0, 0, 0]);
        assert_eq!(Targets::default().of(&game), [0.5; 3]);
        assert_eq!(Targets { lookahead: 0.5, result_share: 0.0 }.of(&game), [0.4375, 0.375, 0.25]);
        assert_eq!(Targets { lookahead: 0.0, result_share: 0.5 }.of(&game), [0.25; 3]);
    }

    #[test]
    fn a_move_without_a_score_is_passed_over() {
        let targets = Targets { lookahead: 0.5, result_share: 0.0 };
        assert_eq!(targets.of(&lost_by_white(&[0, NO_SCORE, 0]))[0], 0.375);
    }
}
