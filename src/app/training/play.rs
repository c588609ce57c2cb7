//! What self-play and matches share: one game to its end, and many games on all threads.

use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};

use anyhow::Result;
use rayon::ThreadPool;
use shakmaty::{Color, KnownOutcome};

use super::games::ScoredGame;
use crate::{
    Handle,
    chess::{Game, Move, Position},
    eval::heuristic,
    search::Value,
};

pub const DECIDED_SCORE: Value = 1000;
const DECIDED_PLIES: usize = 4;
const DRAWN_SCORE: Value = 8;
const DRAWN_PLIES: usize = 10;
const EARLIEST_DRAW_PLY: usize = 60;

/// Which games are ended by their scores, before the rules end them.
#[derive(Clone, Copy, PartialEq)]
pub enum Adjudication {
    WinsAndDraws,
    Draws,
    None,
}

/// Plays the moves that `think` finds, each with the mover's score. Gives up if it finds none.
pub fn play_game(
    start: Position,
    adjudication: Adjudication,
    mut think: impl FnMut(&Game) -> Option<(Move, Value)>,
) -> Option<ScoredGame> {
    let mut game = Game::new(start.clone());
    let mut moves = Vec::new();
    loop {
        // Against a bare king the network is not asked, so there is nothing more to learn.
        let may_resign = adjudication == Adjudication::WinsAndDraws
            || heuristic::mating_side(game.position().board()).is_some();
        let verdict = adjudicate(&moves, may_resign).filter(|_| adjudication != Adjudication::None);
        if let Some(outcome) = game.outcome().or(verdict) {
            return Some(ScoredGame { start, moves, outcome });
        }
        let (mv, score) = think(&game)?;
        moves.push((mv, game.position().turn().fold_wb(score, -score) as i16));
        game.play(mv);
    }
}

/// Hands out the numbers from 0 up, until `handle` says stop or a thread fails.
pub struct Tickets<'a> {
    next: AtomicU64,
    has_failed: AtomicBool,
    handle: &'a Handle,
}

impl Tickets<'_> {
    pub fn take(&self) -> Option<u64> {
        let is_over = self.handle.is_stopped() || self.has_failed.load(Relaxed);
        (!is_over).then(|| self.next.fetch_add(1, Relaxed))
    }
}

pub fn on_all_threads(
    pool: &ThreadPool,
    handle: &Handle,
    work: impl Fn(&Tickets) -> Result<()> + Sync,
) -> Result<()> {
    let tickets = Tickets { next: 0.into(), has_failed: false.into(), handle };
    let results =
        pool.broadcast(|_| work(&tickets).inspect_err(|_| tickets.has_failed.store(true, Relaxed)));
    results.into_iter().collect()
}

/// Generators for neighbouring seeds and tickets have nothing to do with each other.
pub fn rng_for(seed: u64, ticket: u64) -> fastrand::Rng {
    fastrand::Rng::with_seed(fastrand::Rng::with_seed(seed).u64(..) ^ ticket).fork()
}

fn adjudicate<M>(moves: &[(M, i16)], may_resign: bool) -> Option<KnownOutcome> {
    let has_held = |plies: usize, holds: &dyn Fn(Value) -> bool| {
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
