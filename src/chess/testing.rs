//! Positions for unit tests.

use std::collections::{HashMap, HashSet};

use shakmaty::{Board, Color, Piece, Setup, Square};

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

/// A legal position with the men that FEN letters name, anywhere, and either side to move.
pub fn random_placement(men: &str, rng: &mut fastrand::Rng) -> Position {
    loop {
        let place = |man| (Square::new(rng.u32(..64)), Piece::from_char(man).unwrap());
        let board: Board = men.chars().map(place).collect();
        let is_whole = board.occupied().count() == men.len();
        let setup = Setup { board, turn: Color::from_white(rng.bool()), ..Setup::empty() };
        if is_whole && let Ok(position) = Position::from_setup(setup, Castling::Standard) {
            return position;
        }
    }
}

/// Whether the side to move can go on for ever, or into stalemate, by moves that are `allowed` and
/// whose every answer is `harmless`. Both are given the positions before and after the move.
pub fn can_hold(
    root: &Position,
    allowed: impl Fn(&Position, &Position) -> bool,
    harmless: impl Fn(&Position, &Position) -> bool,
) -> bool {
    let children = |at: &Position| Vec::from_iter(at.legal_moves().iter().map(|&mv| at.after(mv)));
    let mut answers_to_moves: HashMap<u64, Vec<Vec<u64>>> = HashMap::new();
    let (mut pending, mut lost) = (vec![root.clone()], HashSet::new());
    while let Some(at) = pending.pop() {
        if answers_to_moves.contains_key(&at.key()) || at.is_stalemate() {
            continue;
        }
        let mut keys = Vec::new();
        for after in children(&at).iter().filter(|after| allowed(&at, after)) {
            let answers = children(after);
            if answers.iter().all(|answer| harmless(after, answer)) {
                keys.push(answers.iter().map(Position::key).collect());
                pending.extend(
                    answers.into_iter().filter(|it| !answers_to_moves.contains_key(&it.key())),
                );
            }
        }
        answers_to_moves.insert(at.key(), keys);
    }
    loop {
        let known = lost.len();
        for (&key, moves) in &answers_to_moves {
            if moves.iter().all(|answers| answers.iter().any(|key| lost.contains(key))) {
                lost.insert(key);
            }
        }
        if lost.len() == known {
            return !lost.contains(&root.key());
        }
    }
}
