//! A review as JSON.

use serde::Serialize;
use serde_json::{Map, Value, json};
use shakmaty::Color;

use crate::{
    chess::{Move, Position},
    review::{Figures, Judgement, Origin, Review, Verdict, rounded},
};

#[derive(Serialize)]
struct Side<'a> {
    name: Option<&'a str>,
    #[serde(flatten)]
    figures: Figures,
}

pub fn game(origin: &Origin, review: &Review) -> Value {
    let side =
        |color| Side { name: review.game.tags.player(color), figures: review.figures(color) };
    let tags = review.game.tags.0.iter().map(|(name, value)| (name.clone(), json!(value)));
    json!({
        "file": origin.file,
        "number": origin.number,
        "tags": tags.collect::<Map<_, _>>(),
        "fen": review.game.start.fen(),
        "result": review.game.outcome.to_string(),
        "white": side(Color::White),
        "black": side(Color::Black),
        "moves": review.moves.iter().map(move_json).collect::<Value>(),
    })
}

fn move_json(verdict: &Verdict) -> Value {
    let Verdict { before, after, .. } = verdict;
    let sans = |start: &Position, moves: &[Move]| -> Value {
        start.along(moves).map(|(position, mv)| position.san(mv)).collect()
    };
    let ([best, played], cause) = (verdict.compared_scores(), verdict.cause());
    json!({
        "number": before.fullmoves(),
        "side": verdict.mover().to_string(),
        "san": verdict.san,
        "move": verdict.played.map(|mv| before.uci(mv)),
        "fen": after.fen(),
        "score": verdict.score_after(),
        "win_chance": rounded(verdict.win_chance()),
        "best": verdict.best_san(),
        "best_score": best,
        "played_score": played,
        "loss": rounded(verdict.loss()),
        "judgement": verdict.judgement().map(Judgement::name),
        "missed_mate": verdict.missed_mate(),
        "error": cause.as_ref().map(|cause| cause.kind),
        "explanation": cause.map(|cause| cause.sentence()),
        "best_line": sans(before, &verdict.best_line),
        "refutation": sans(after, verdict.refutation()),
    })
}
