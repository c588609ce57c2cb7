//! Games for unit tests.

use shakmaty::KnownOutcome;

use super::ScoredGame;
use crate::chess::{Position, testing::random_positions};

/// Up to `plies` random moves with random scores, from all kinds of position that have a move.
pub fn random_games(seed: u64, count: usize, plies: usize) -> Vec<ScoredGame> {
    let mut rng = fastrand::Rng::with_seed(seed);
    let game = |start: &Position| {
        let (mut position, mut moves) = (start.clone(), Vec::new());
        while let Some(mv) = rng.choice(position.legal_moves()).filter(|_| moves.len() < plies) {
            moves.push((mv, rng.i16(..)));
            position = position.after(mv);
        }
        ScoredGame { start: start.clone(), moves, outcome: KnownOutcome::Draw }
    };
    let starts = random_positions(seed, 23 * count);
    starts.iter().step_by(23).map(game).filter(|game| !game.moves.is_empty()).collect()
}
