//! Verdicts for unit tests, without a search.

use super::{Review, Verdict};
use crate::{
    Score,
    chess::{Move, Position, testing::position},
    formats::pgn::{Ply, read_moves, testing::game},
};

/// The best line and score come first, and then those of the move played.
pub fn verdict(fen: &str, lines: [&str; 2], scores: [Score; 2]) -> Verdict {
    let before = position(fen);
    let read = |line| read_moves(&before, line).unwrap();
    of_lines(&before, lines.map(read), scores)
}

fn of_lines(before: &Position, lines: [Vec<Move>; 2], [best_score, score]: [Score; 2]) -> Verdict {
    let [best_line, played_line] = lines;
    let played = played_line[0];
    Verdict {
        before: before.clone(),
        after: before.after(played),
        last_capture: None,
        played: Some(played),
        san: before.san(played),
        best_score,
        score,
        best_line,
        played_line,
    }
}

/// `fall` gives the centipawns that each ply loses.
pub fn review(pgn: &str, fall: impl Fn(usize) -> i32) -> Review {
    let game = game(pgn);
    let verdict = |(index, (before, ply)): (usize, (Position, &Ply))| {
        let played = ply.mv.unwrap();
        let other = before.legal_moves().into_iter().find(|&mv| mv != played).unwrap();
        of_lines(&before, [vec![other], vec![played]], [0, -fall(index)].map(Score::Centipawns))
    };
    let moves = game.positions().zip(&game.main_line.plies).enumerate().map(verdict).collect();
    let start_score = Score::Centipawns(0);
    Review { game, start_score, start_chance: 50.0, moves, exercises: Vec::new() }
}
