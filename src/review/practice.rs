//! Marked moves to try again: every legal move gets a verdict, so a page needs no engine.

use std::cmp::Reverse;

use shakmaty::Color;

use super::{
    Judgement, Review, Searcher, Searchers, Verdict,
    assessment::{LONGEST_LINE, rank, shortened},
    course::Course,
    searcher::scaled,
};
use crate::{
    Limits, Score,
    chess::{FIFTY_MOVE_PLIES, Game, Move},
};

/// Shares of a position's limits: for a first look at each move,
const GLANCE: f64 = 1.0 / 48.0;
/// for all the moves that look playable, and at most for one of them,
const PLAYABLE: f64 = 1.5;
const MOST_FOR_ONE: f64 = 0.5;
/// and for the search of the rest.
const REST: f64 = 0.5;
/// With more good moves than this, a position is no puzzle.
const MOST_ANSWERS: usize = 4;

/// The position before a marked move.
pub struct Exercise {
    pub ply: usize,
    /// One for each legal move, the best first. A move is good if it would not have been marked.
    pub attempts: Vec<Verdict>,
    /// Whether a draw by repetition or by fifty moves is near, which a position alone does not show.
    needs_history: bool,
}

/// For the marked moves of a side, or of both. `None` if it has been stopped.
pub fn add_exercises(
    review: Review,
    side: Option<Color>,
    limits: Limits,
    searchers: &impl Searchers,
) -> Option<Review> {
    let course = Course::of(&review.game);
    let is_wanted = |mv: &Verdict| mv.is_marked() && side.is_none_or(|side| side == mv.mover());
    let marked = review.moves.iter().enumerate().filter(|(_, mv)| is_wanted(mv));
    let exercises = searchers.run_all(marked.collect(), |searcher, (ply, marked)| {
        let game = course.history(ply);
        let needs_history = needs_history(marked, &game);
        searcher.begin(game);
        Some(Exercise { ply, attempts: attempts(searcher, marked, limits)?, needs_history })
    })?;
    Some(Review { exercises, ..review })
}

fn needs_history(Verdict { before, .. }: &Verdict, game: &Game) -> bool {
    let repeats = |mv: Move| game.occurrences(before.after(mv).key()) > 0;
    before.halfmoves() + LONGEST_LINE as u32 >= FIFTY_MOVE_PLIES
        || before.legal_moves().into_iter().any(repeats)
}

/// The searches share their hash, so each builds on those before it.
fn attempts(searcher: &mut Searcher, marked: &Verdict, limits: Limits) -> Option<Vec<Verdict>> {
    let mut best_of = |moves: &[Move], share| {
        let (score, line) = searcher.best_of(moves, scaled(limits, share))?;
        Some(marked.instead(score, line))
    };
    let mut attempts =
        vec![marked.instead(marked.best_score, marked.best_line.clone()), marked.clone()];
    let is_known = |mv| attempts.iter().any(|it| it.played == Some(mv));
    let others = marked.before.legal_moves().into_iter().filter(|&mv| !is_known(mv));
    let glances: Vec<_> = others.map(|mv| best_of(&[mv], GLANCE)).collect::<Option<_>>()?;
    let (playable, mut rest): (Vec<_>, Vec<_>) = glances.into_iter().partition(looks_playable);

    let share = MOST_FOR_ONE.min(PLAYABLE / playable.len() as f64);
    for attempt in playable {
        attempts.push(best_of(&attempt.played_line[..1], share.max(GLANCE))?);
    }
    // A glance takes a sacrifice for a blunder. One search shows whether any of the rest is one.
    while !rest.is_empty() {
        let best = best_of(&rest.iter().filter_map(|it| it.played).collect::<Vec<_>>(), REST)?;
        rest.retain(|it| it.played != best.played);
        let is_last = best.is_marked();
        attempts.push(best);
        if is_last {
            break;
        }
    }
    attempts.extend(rest);
    attempts[1..].sort_by_key(|attempt| Reverse(rank(attempt.score)));
    Some(attempts)
}

/// A deeper search could well call it good.
fn looks_playable(attempt: &Verdict) -> bool {
    !attempt.is_marked()
        || attempt.judgement() == Some(Judgement::Inaccuracy) && attempt.loss() > 0.0
}

impl Verdict {
    /// The verdict that the line's first move would have had.
    fn instead(&self, score: Score, line: Vec<Move>) -> Self {
        let (before, mv) = (&self.before, line[0]);
        let (after, san) = (before.after(mv), before.san(mv));
        Self {
            after,
            played: Some(mv),
            san,
            score,
            played_line: shortened(line, score),
            ..self.clone()
        }
    }
}

impl Exercise {
    /// The good moves, if they are few, and every other is plainly worse.
    pub(super) fn clear_answers(&self) -> Option<Vec<&str>> {
        let (bad, good): (Vec<_>, Vec<_>) = self.attempts.iter().partition(|it| it.is_marked());
        let is_plainly_worse = |attempt: &&Verdict| {
            attempt.missed_mate().is_some() || attempt.loss() >= Judgement::Mistake.least_loss()
        };
        // The searches disagree if a move seems far better than the best one.
        let outdoes_best = |it: &&Verdict| Judgement::of(it.score, it.best_score).is_some();
        let is_clear = good.len() <= MOST_ANSWERS
            && bad.iter().all(is_plainly_worse)
            && !good.iter().any(outdoes_best);
        (is_clear && !self.needs_history).then(|| good.iter().map(|it| &it.san[..]).collect())
    }
}
