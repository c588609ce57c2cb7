//! Positions for unit tests.

use super::{Castling, Game, Position};

pub const START: &str = "rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR w KQkq - 0 1";
pub const KIWIPETE: &str = "r3k2r/p1ppqpb1/bn2pnp1/3PN3/1p2P3/2N2Q1p/PPPBBPPP/R3K2R w KQkq - 0 1";

pub fn position(fen: &str) -> Position {
    Position::from_fen(fen, Castling::Detect).unwrap()
}

pub fn game(fen: &str, moves: &str) -> Game {
    let mut game = Game::new(position(fen));
    for text in moves.split_whitespace() {
        game.play(game.position().read_uci(text).unwrap());
    }
    game
}

/// A standard or Chess960 start, or a position where castling comes soon.
pub fn random_start(rng: &mut fastrand::Rng) -> Position {
    match rng.u32(..5) {
        0 => position(START),
        1 => position(KIWIPETE),
        2 => position("1r2k1r1/pp3ppp/2n1q3/3p4/2P1P3/1QN5/PP3PPP/1R3KR1 w GBgb - 0 1"),
        _ => Position::chess960(rng.u32(..960), rng.u32(..960)),
    }
}

/// The successive positions of random games.
pub fn random_positions(seed: u64, count: usize) -> Vec<Position> {
    let mut rng = fastrand::Rng::with_seed(seed);
    let mut game = Game::default();
    let next = || {
        if game.outcome().is_some() {
            game = Game::new(random_start(&mut rng));
        }
        game.play(rng.choice(game.position().legal_moves()).unwrap());
        game.position().clone()
    };
    std::iter::repeat_with(next).take(count).collect()
}
