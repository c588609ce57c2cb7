//! Plays the engine against itself from random openings.

use std::time::Instant;

use shakmaty::{Color, KnownOutcome};

use super::{games::ScoredGame, openings::Openings};
use crate::{
    chess::{Game, Position},
    eval::{Evaluation, heuristic},
    search::{Limits, Line, OutOfMemory, RootMoves, Score, Searcher, Signals, Table, Task, Totals},
};

/// Small enough to stay in the processor's cache, and ample for short searches.
const TABLE_MEBIBYTES: usize = 2;
/// An iteration that explodes is cut off at this multiple of the soft limit.
const HARD_NODES_FACTOR: u64 = 16;

/// A book may hold nothing but lopsided positions.
const OPENING_TRIES: usize = 50;
const LOPSIDED_OPENING: Score = 400;

/// These games go on past a decided score, so that the network sees how won positions are won.
const PLAYED_OUT_SHARE: f32 = 0.2;
const DECIDED_SCORE: Score = 1000;
const DECIDED_PLIES: usize = 4;
const DRAWN_SCORE: Score = 8;
const DRAWN_PLIES: usize = 10;
const EARLIEST_DRAW_PLY: usize = 60;

pub struct Player {
    searcher: Searcher,
    table: Table,
    limits: Limits,
}

impl Player {
    pub fn new(evaluation: &Evaluation, soft_nodes: u64) -> Result<Self, OutOfMemory> {
        let nodes = Some(soft_nodes.saturating_mul(HARD_NODES_FACTOR));
        Ok(Self {
            searcher: Searcher::new(evaluation)?,
            table: Table::new(TABLE_MEBIBYTES)?,
            limits: Limits { soft_nodes: Some(soft_nodes), nodes, ..Limits::default() },
        })
    }

    /// Plays the one game that `seed` determines. Gives it up if `signals` say stop.
    pub fn play(&mut self, seed: u64, signals: &Signals) -> Option<ScoredGame> {
        let mut rng = fastrand::Rng::with_seed(seed);
        self.searcher.forget();
        self.table.clear();
        let start = self.fair_opening(&Openings::WithChess960, &mut rng, signals)?;

        let is_played_out = rng.f32() < PLAYED_OUT_SHARE;
        let mut game = Game::new(start.clone());
        let mut moves = Vec::new();
        loop {
            // Against a bare king the network is not asked, so there is nothing more to learn.
            let may_resign =
                !is_played_out || heuristic::mating_side(game.position().board()).is_some();
            if let Some(outcome) = game.outcome().or_else(|| adjudicate(&moves, may_resign)) {
                return Some(ScoredGame { start, moves, outcome });
            }
            let line = self.think(&game, signals)?;
            let for_white = game.position().turn().fold_wb(line.score, -line.score);
            moves.push((line.moves[0], for_white as i16));
            game.play(line.moves[0]);
        }
    }

    /// An opening in which neither side is already winning. `None` if `signals` say stop.
    pub fn fair_opening(
        &mut self,
        openings: &Openings,
        rng: &mut fastrand::Rng,
        signals: &Signals,
    ) -> Option<Position> {
        for _ in 1..OPENING_TRIES {
            let opening = openings.draw(rng);
            if self.think(&Game::new(opening.clone()), signals)?.score.abs() < LOPSIDED_OPENING {
                return Some(opening);
            }
        }
        Some(openings.draw(rng))
    }

    fn think(&mut self, game: &Game, signals: &Signals) -> Option<Line> {
        self.table.next_generation();
        let task = Task {
            game,
            root_moves: &RootMoves::new(game, &[], None),
            lines: 1,
            limits: self.limits,
            contempt: 0,
            table: &self.table,
            tablebases: None,
            signals,
            stopwatch: &Instant::now(),
            totals: &Totals::default(),
        };
        let best = self.searcher.search(task, &mut ()).best;
        (!signals.is_stopped()).then_some(best)
    }
}

fn adjudicate<M>(moves: &[(M, i16)], may_resign: bool) -> Option<KnownOutcome> {
    let has_held = |plies: usize, holds: &dyn Fn(Score) -> bool| {
        moves.len() >= plies && moves.iter().rev().take(plies).all(|(_, s)| holds((*s).into()))
    };
    let has_won = |side: &Color| has_held(DECIDED_PLIES, &|s| side.fold_wb(s, -s) >= DECIDED_SCORE);
    if let Some(winner) = Color::ALL.into_iter().find(has_won).filter(|_| may_resign) {
        return Some(KnownOutcome::Decisive { winner });
    }
    (moves.len() >= EARLIEST_DRAW_PLY && has_held(DRAWN_PLIES, &|s| s.abs() <= DRAWN_SCORE))
        .then_some(KnownOutcome::Draw)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn verdict(scores: &[i16], may_resign: bool) -> Option<KnownOutcome> {
        adjudicate(&scores.iter().map(|&score| ((), score)).collect::<Vec<_>>(), may_resign)
    }

    #[test]
    fn a_game_is_decided_only_when_both_sides_keep_agreeing() {
        let black_wins = Some(KnownOutcome::Decisive { winner: Color::Black });
        assert_eq!(verdict(&[0, -1200, -1200, -1200, -1200], true), black_wins);
        assert_eq!(verdict(&[0, -1200, -1200, -1200, -1200], false), None);
        assert_eq!(verdict(&[-1200, 1200, -1200, -1200], true), None);
    }

    #[test]
    fn only_a_long_level_game_is_drawn() {
        assert_eq!(verdict(&[0; 59], true), None);
        assert_eq!(verdict(&[0; 60], false), Some(KnownOutcome::Draw));
    }
}
