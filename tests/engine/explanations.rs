//! Replays the lines of a review with shakmaty alone, and holds each sentence against them.

use serde_json::Value;
use shakmaty::{CastlingMode, Chess, Color, Position, fen::Fen, san::SanPlus};

use crate::support::{json, shared_data, text};

fn position(fen: &Value) -> Chess {
    let fen: Fen = fen.as_str().unwrap().parse().unwrap();
    fen.into_position(CastlingMode::Chess960).unwrap()
}

/// The start, and the position after each move.
fn along(start: Chess, line: &Value) -> Vec<Chess> {
    let mut positions = vec![start];
    for san in line.as_array().unwrap() {
        let last = positions.last().unwrap().clone();
        let mv = san.as_str().unwrap().parse::<SanPlus>().unwrap().san.to_move(&last).unwrap();
        positions.push(last.play(mv).unwrap());
    }
    positions
}

/// In pawns.
fn lead(position: &Chess, side: Color) -> i32 {
    let worth = |role| [0, 1, 3, 3, 5, 9, 0][role as usize];
    position
        .board()
        .iter()
        .map(|(_, man)| worth(man.role) * if man.color == side { 1 } else { -1 })
        .sum()
}

/// Of `the queen for a rook and two pawns`, in pawns.
fn worth(words: &str) -> i32 {
    let (won, given) = words.split_once(" for ").unwrap_or((words, ""));
    let men = |men: &str| {
        let (count, noun) = men.split_once(' ').unwrap_or_default();
        let count =
            ["two", "three"].iter().position(|it| *it == count).map_or(1, |at| at as i32 + 2);
        let nouns =
            [("pawn", 1), ("exchange", 2), ("knight", 3), ("bishop", 3), ("rook", 5), ("queen", 9)];
        nouns.iter().find(|it| noun.starts_with(it.0)).map_or(0, |it| it.1 * count)
    };
    won.split(" and ").map(men).sum::<i32>() - given.split(" and ").map(men).sum::<i32>()
}

fn is_borne_out(words: &str, before: &Chess, mv: &Value) -> bool {
    let (played, best) =
        (along(position(&mv["fen"]), &mv["refutation"]), along(before.clone(), &mv["best_line"]));
    let mover = before.turn();
    let mates = |line: &[Chess], moves: &str| {
        line.len() == 2 * moves.parse::<usize>().unwrap() && line.last().unwrap().is_checkmate()
    };
    // The line's last move may begin an exchange, so the position before it counts as its end too.
    let wins = |line: &[Chess], side, men: &str| {
        let gains: Vec<i32> = line.iter().map(|at| lead(at, side) - lead(before, side)).collect();
        let is_kept = gains.iter().rev().take(2).any(|&gain| gain >= (worth(men) - 1).max(1));
        is_kept && (men == "material" || gains.contains(&worth(men)))
    };
    let queens = |line: &[Chess], side: Color| {
        let count = |at: &Chess| at.board().by_piece(side.queen()).count();
        line.iter().any(|at| count(at) > count(before))
    };
    let score = |key: &str| {
        let centipawns = mv[key]["cp"].as_i64().or(mv[key]["mate"].as_i64().map(|it| 1000 * it));
        centipawns.unwrap() * mover.fold_wb(1, -1)
    };
    let (end, after) = (played.last().unwrap(), |start| words.strip_prefix(start));
    match words {
        "allows stalemate" => end.is_stalemate(),
        "allows a draw by repetition" => {
            played.iter().chain([before]).filter(|at| at.board() == end.board()).count() > 1
        }
        "lets a won ending be drawn" => {
            score("best_score") >= 300 && score("played_score").abs() <= 15
        }
        "lets a drawn ending be lost" => {
            score("best_score").abs() <= 15 && score("played_score") <= -300
        }
        "lets a pawn promote" => queens(&played, !mover),
        "misses promoting a pawn" => queens(&best, mover),
        _ => {
            after("allows mate in ").is_some_and(|moves| mates(&played, moves))
                || after("misses mate in ").is_some_and(|moves| mates(&best, moves))
                || after("loses ").is_some_and(|men| wins(&played, !mover, men))
                || after("misses winning ").is_some_and(|men| wins(&best, mover, men))
                || after("misses taking back ").is_some_and(|men| wins(&best, mover, men))
        }
    }
}

/// How many sentences there are.
fn check(review: &Value) -> usize {
    let (mut count, mut unproved) = (0, Vec::new());
    for game in review["games"].as_array().unwrap() {
        let mut before = position(&game["fen"]);
        for mv in game["moves"].as_array().unwrap() {
            if let Some(sentence) = mv["explanation"].as_str() {
                let words = sentence.strip_prefix("It ").unwrap().trim_end_matches('.');
                unproved.extend((!is_borne_out(words, &before, mv)).then(|| mv.to_string()));
                count += 1;
            }
            before = position(&mv["fen"]);
        }
    }
    assert!(unproved.is_empty(), "{}", unproved.join("\n"));
    count
}

#[test]
fn the_sentences_of_the_opera_game_are_borne_out() {
    assert!(check(&json(&["review", "samples/opera.pgn", "--nodes", "10000"])) > 0);
}

#[test]
#[ignore = "needs ../shared/data"]
fn the_sentences_of_club_games_are_borne_out() {
    let games = shared_data("pgn/lichess.pgn");
    assert!(check(&json(&["review", text(&games), "--nodes", "3000"])) > 200);
}
