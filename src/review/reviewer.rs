//! Searches a game's positions until every verdict is sure.

use super::{
    Review, Searcher, Searchers, Verdict,
    assessment::{Assessment, Care, back_up, doubts},
    course::Course,
    searcher::scaled,
    win_chance,
};
use crate::{
    Limits, Score,
    formats::pgn::{self, PgnGame},
};

/// A deep search has this many times the nodes or the time.
const DEEPER: f64 = 4.0;

/// `None` if it has been stopped.
pub fn review(game: PgnGame, limits: Limits, searchers: &impl Searchers) -> Option<Review> {
    let course = &Course::of(&game);
    let assess_all = |jobs| {
        searchers
            .run_all(jobs, |searcher, (index, care)| assess(searcher, course, index, care, limits))
    };
    let mut found = assess_all((0..course.positions.len()).map(|it| (it, Care::Quick)).collect())?;
    loop {
        let values = back_up(&found, &course.moves);
        let doubts = doubts(&values, &course.moves);
        if doubts.is_empty() {
            return Some(conclude(game, course, &values));
        }
        for value in assess_all(doubts.into_iter().collect())? {
            let index = value.source;
            found[index] = value;
        }
    }
}

fn assess(
    searcher: &mut Searcher,
    course: &Course,
    index: usize,
    care: Care,
    limits: Limits,
) -> Option<Assessment> {
    searcher.begin(course.history(index));
    let (position, played) = (&course.positions[index], course.moves.get(index));
    let is_left_out = |mv| care == Care::Alternatives && played == Some(&Some(mv));
    let moves: Vec<_> = position.legal_moves().into_iter().filter(|&mv| !is_left_out(mv)).collect();
    let is_claimed = course.may_be_claimed(index) && searcher.engine.outcome().is_some();
    let (score, line) = if moves.is_empty() || is_claimed {
        (if position.is_checkmate() { Score::Mate(0) } else { Score::Centipawns(0) }, Vec::new())
    } else {
        searcher
            .best_of(&moves, if care == Care::Quick { limits } else { scaled(limits, DEEPER) })?
    };
    Some(Assessment::new(score, line, index, care))
}

fn conclude(game: PgnGame, course: &Course, values: &[Assessment]) -> Review {
    let Course { positions, moves, .. } = course;
    let capture = |index: usize| moves[index].filter(|&mv| positions[index].victim(mv).is_some());
    let verdict = |(index, ply): (usize, &pgn::Ply)| {
        let (best, played) = (values[index].clone(), values[index + 1].of_move(ply.mv));
        Verdict {
            before: positions[index].clone(),
            after: positions[index + 1].clone(),
            last_capture: index.checked_sub(1).and_then(capture).map(|mv| mv.to()),
            played: ply.mv,
            san: ply.san(&positions[index]),
            best_score: best.score,
            score: played.score,
            best_line: best.line,
            played_line: played.line,
        }
    };
    let (score, turn) = (values[0].score, game.start.turn());
    Review {
        start_score: score.for_white(turn),
        // A checkmate's score has no sign that could tell the sides apart.
        start_chance: turn.fold_wb(win_chance(score), 100.0 - win_chance(score)),
        moves: game.main_line.plies.iter().enumerate().map(verdict).collect(),
        exercises: Vec::new(),
        game,
    }
}
