//! The review as one web page. It holds each position whole, so its script needs no rules of chess.

use serde_json::{Value, json};
use shakmaty::Color;

use super::{Review, Verdict, annotate::own_notes, win_chance};
use crate::{
    chess::{Move, Position},
    formats::{html, pgn::Note},
};

pub fn page_start() -> String {
    html::start(
        "Game review",
        include_str!("../../web/pages/review.css"),
        include_str!("../../web/pages/review.html"),
    )
}

pub fn page_end() -> String {
    html::end(&[include_str!("../../web/pages/review.js")])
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
    html::data(&json!({
        "white": side(Color::White),
        "black": side(Color::Black),
        "result": review.game.outcome.to_string(),
        "occasion": review.occasion(),
        "flipped": bottom.is_black(),
        "start": html::board(&review.game.start),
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
        "squares": mv.map(|mv| html::squares(before, mv)),
        "board": html::board(after),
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
