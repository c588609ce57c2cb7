//! The review as one web page. It holds each position whole, so its script needs no rules of chess.

use std::{io, path::Path};

use serde_json::{Value, json};
use shakmaty::Color;

use super::{Review, Verdict, annotate::own_notes, win_chance};
use crate::{
    chess::{Move, Position},
    files::{loss_unless, pgn::Note, seal},
    pages,
};

pub fn loss_of_page(path: &Path) -> io::Result<Option<String>> {
    Ok(loss_unless(seal::is_sealed(path)?, "a page made by Derakht, finished and unchanged"))
}

pub fn page_start() -> String {
    pages::start(
        "Game review",
        include_str!("../pages/review.css"),
        include_str!("../pages/review.html"),
    )
}

pub fn page_end() -> String {
    pages::end(include_str!("../pages/review.js"))
}

/// `bottom` is the side from which the board is seen.
pub fn page_game(review: &Review, bottom: Color) -> String {
    let side = |color| {
        let summary = review.summary(color);
        json!({
            "name": review.player(color),
            "rating": review.game.tags.known(color.fold_wb("WhiteElo", "BlackElo")),
            "accuracy": summary.accuracy.map(f64::round),
            "averageLoss": summary.average_loss.map(f64::round),
            "judgements": summary.judgements,
            "missedMates": summary.missed_mates,
        })
    };
    let line = &review.game.main_line;
    let moves = review.moves.iter().zip(&line.plies).map(|(verdict, ply)| mv(verdict, &ply.notes));
    pages::data(&json!({
        "white": side(Color::White),
        "black": side(Color::Black),
        "result": review.game.outcome.to_string(),
        "occasion": review.occasion(),
        "flipped": bottom.is_black(),
        "start": pages::board(&review.game.start),
        "score": review.start_score.in_pawns(),
        "chance": win_chance(review.start_score).round(),
        "comment": prose(&line.preface),
        "moves": moves.collect::<Value>(),
    }))
}

fn mv(verdict: &Verdict, notes: &[Note]) -> Value {
    let Verdict { before, after, .. } = verdict;
    let shown = if verdict.fault().is_some() { usize::MAX } else { 0 };
    let [best, played] = verdict.compared_scores();
    let score = if verdict.fault().is_some() { played } else { verdict.score_after() };
    json!({
        "step": step(before, verdict.played, &verdict.san, after),
        "score": score.in_pawns(),
        "bestScore": best.in_pawns(),
        "chance": (10.0 * verdict.win_chance()).round() / 10.0,
        "loss": verdict.loss().round(),
        "judgement": verdict.judgement().map(|judgement| judgement.name()),
        "mark": verdict.judgement().map_or("", |judgement| judgement.mark()),
        "fault": verdict.fault(),
        "best": steps(before, &verdict.best_line, shown.max(1)),
        "refutation": steps(after, verdict.refutation(), shown),
        "comment": prose(&own_notes(notes)),
    })
}

fn steps(start: &Position, moves: &[Move], most: usize) -> Value {
    let along = start.along(moves).take(most);
    along.map(|(before, mv)| step(&before, Some(mv), &before.san(mv), &before.after(mv))).collect()
}

fn step(before: &Position, mv: Option<Move>, san: &str, after: &Position) -> Value {
    json!({
        "number": before.move_number(),
        "san": san,
        "squares": mv.map(|mv| pages::squares(before, mv)),
        "board": pages::board(after),
    })
}

/// The comments, without commands such as `[%clk 0:05:00]`.
fn prose(notes: &[Note]) -> String {
    let mut words = Vec::new();
    for note in notes {
        let Note::Comment(text) = note else { continue };
        let mut pieces = text.split("[%");
        let first = pieces.next();
        let others = pieces.map(|piece| piece.split_once(']').map_or(piece, |(_, rest)| rest));
        words.extend(first.into_iter().chain(others).flat_map(str::split_whitespace));
    }
    words.join(" ")
}
