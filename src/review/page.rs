//! The review as one web page. Each move comes with the squares that it changes, so the page's
//! scripts need no rules of chess. `web/pages/review-game.js` has the types of the data.

use serde_json::{Value, json};
use shakmaty::{Color, Square};

use super::{Exercise, Origin, Review, Summary, Verdict, annotate::own_notes, rounded};
use crate::{
    chess::{Move, Position},
    formats::{
        html,
        pgn::{Note, Ply},
    },
};

pub fn page_start() -> String {
    html::start(
        "Game review",
        include_str!("../../web/pages/review.css"),
        include_str!("../../web/pages/review.html"),
    )
}

pub fn page_end() -> String {
    html::end(&[
        include_str!("../../web/pages/typing.js"),
        include_str!("../../web/pages/review-game.js"),
        include_str!("../../web/pages/review-graph.js"),
        include_str!("../../web/pages/review-tables.js"),
        include_str!("../../web/pages/review-verdict.js"),
        include_str!("../../web/pages/review-retry.js"),
        include_str!("../../web/pages/review-scene.js"),
        include_str!("../../web/pages/review.js"),
    ])
}

pub fn page_summary(summary: &Summary) -> String {
    html::data(&json!({ "summary": summary }))
}

/// `bottom` is the side from which the board is seen.
pub fn page_game(origin: &Origin, review: &Review, bottom: Color) -> String {
    let (game, tags) = (&review.game, &review.game.tags);
    let side = |color: Color| {
        let rating = tags.known(color.fold_wb("WhiteElo", "BlackElo"));
        json!({ "name": review.player(color), "rating": rating, "figures": review.figures(color) })
    };
    // A study's chapters have no players.
    let is_nameless = Color::ALL.iter().all(|&color| tags.player(color).is_none());
    let mv = |(index, (verdict, ply))| {
        mv(verdict, ply, review.exercises.iter().find(|exercise| exercise.ply == index))
    };

    html::data(&json!({
        "id": origin.id(),
        "name": origin.name(),
        "white": side(Color::White),
        "black": side(Color::Black),
        "heading": tags.known("ChapterName").or(tags.known("Event")).filter(|_| is_nameless),
        "result": game.outcome.to_string(),
        "occasion": review.occasion(),
        "flipped": bottom.is_black(),
        "start": html::board(&game.start),
        "earlierPlies": 2 * u64::from(game.start.fullmoves().get()) - game.start.turn().fold_wb(2, 1),
        "score": review.start_score.in_pawns(),
        "chance": rounded(review.start_chance),
        "notes": notes(&game.start, &game.main_line.preface),
        "moves": review.moves.iter().zip(&game.main_line.plies).enumerate().map(mv).collect::<Value>(),
    }))
}

fn mv(verdict: &Verdict, ply: &Ply, exercise: Option<&Exercise>) -> Value {
    let (before, own) = (&verdict.before, own_notes(&ply.notes));
    let mut mv = json!({
        "step": step(before, &Ply { mv: ply.mv, notes: own }),
        "score": verdict.score_after().in_pawns(),
        "chance": rounded(verdict.win_chance()),
        "best": verdict.best_san(),
    });
    if verdict.is_marked() {
        let [best, played] = verdict.compared_scores();
        mv["score"] = played.in_pawns().into();
        mv["marked"] = json!({
            "judgement": verdict.judgement().map(|judgement| judgement.name()),
            "fault": verdict.fault(),
            "cause": verdict.cause().map(|cause| cause.sentence()),
            "bestScore": best.in_pawns(),
            "better": steps(before, &verdict.best_line),
            "played": steps(before, &verdict.played_line),
            "attempts": exercise.map(|it| it.attempts.iter().map(|it| attempt(it, verdict)).collect::<Value>()),
        });
    }
    mv
}

fn attempt(verdict: &Verdict, marked: &Verdict) -> Value {
    let Verdict { before, played_line, .. } = verdict;
    let mv = played_line[0];
    // Castling is made by putting the king on its new square, or on the rook.
    let inputs = [arrow(before, mv), [mv.from(), mv.to()]].map(|[from, to]| format!("{from}{to}"));
    json!({
        "inputs": &inputs[usize::from(!mv.is_castling())..],
        "score": verdict.compared_scores()[1].in_pawns(),
        "judgement": verdict.judgement().map(|judgement| judgement.name()),
        "fault": verdict.fault(),
        "cause": verdict.cause().map(|cause| cause.sentence()),
        "isProgress": verdict.loss() < marked.loss() / 2.0,
        "steps": steps(before, played_line),
    })
}

fn steps(start: &Position, moves: &[Move]) -> Value {
    start.along(moves).map(|(before, mv)| step(&before, &Ply::bare(Some(mv)))).collect()
}

/// A list and not an object, since a game with its exercises has thousands.
fn step(before: &Position, ply: &Ply) -> Value {
    let after = ply.play(before);
    let change = |square| {
        let man = after.board().piece_at(square);
        let letter = man.map_or(' ', |man| man.char());
        (man != before.board().piece_at(square)).then(|| format!("{square}{letter}"))
    };
    let changes: String = Square::ALL.into_iter().filter_map(change).collect();
    let arrow = ply.mv.map(|mv| arrow(before, mv)).map(|[from, to]| format!("{from}{to}"));
    let mut step = vec![json!(ply.san(before)), json!(arrow), json!(changes)];
    step.extend(notes(before, &ply.notes));
    step.into()
}

/// Castling is drawn as the king's move, or as the rook's if the king stays where it is.
fn arrow(position: &Position, mv: Move) -> [Square; 2] {
    if !mv.is_castling() {
        return [mv.from(), mv.to()];
    }
    let (side, turn) = (mv.castling_side(), position.turn());
    match side.king_to(turn) {
        to if to == mv.from() => [mv.to(), side.rook_to(turn)],
        to => [mv.from(), to],
    }
}

/// A glyph is a number, a comment a string, and a variation an object.
fn notes(before: &Position, written: &[Note]) -> Vec<Value> {
    let note = |note: &Note| match note {
        Note::Glyph(number) => Some(json!(number)),
        Note::Comment(text) => Some(prose(text)).filter(|it| !it.is_empty()).map(Value::from),
        Note::Variation(line) => {
            let play = |at: &mut Position, ply: &Ply| {
                Some(step(&std::mem::replace(at, ply.play(at)), ply))
            };
            let steps: Value = line.plies.iter().scan(before.clone(), play).collect();
            Some(json!({ "notes": notes(before, &line.preface), "steps": steps }))
        }
    };
    written.iter().filter_map(note).collect()
}

/// A comment without commands such as `[%clk 0:05:00]`.
fn prose(comment: &str) -> String {
    let mut pieces = comment.split("[%");
    let first = pieces.next();
    let others = pieces.map(|piece| piece.split_once(']').map_or(piece, |(_, rest)| rest));
    first.into_iter().chain(others).flat_map(str::split_whitespace).collect::<Vec<_>>().join(" ")
}
