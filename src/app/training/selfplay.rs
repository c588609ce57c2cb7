//! Plays the engine against itself from random openings.

use std::sync::{Mutex, PoisonError};

use anyhow::Result;
use fastrand::Rng;
use rayon::ThreadPool;

use super::{
    games::{Count, GameWriter, ScoredGame},
    openings::Openings,
    play::{Adjudication, on_all_threads, play_game, rng_for},
};
use crate::{
    Engine, Handle, Limits,
    chess::{Game, Move, Position},
    eval::Evaluation,
    search::{SoftNodes, Value},
};

/// Small enough to stay in the processor's cache, and ample for short searches.
const HASH_MEBIBYTES: usize = 1;
/// An iteration that explodes is cut off at this multiple of the soft limit.
const HARD_NODES_FACTOR: u64 = 16;
/// Enough to tell a lopsided opening.
const JUDGING_NODES: u64 = 2000;
/// A book may hold nothing but lopsided positions.
const OPENING_TRIES: usize = 50;
/// These games go on past a decided score, so that the network sees how won positions are won.
const PLAYED_OUT_SHARE: f32 = 0.2;

pub struct SelfPlay<'a> {
    pub evaluation: &'a Evaluation,
    pub soft_nodes: u64,
    pub openings: &'a Openings,
    pub seed: u64,
}

impl SelfPlay<'_> {
    /// Appends games until what they add `is_enough`, or `handle` says stop. `advance` hears of
    /// each game's trainable positions.
    pub fn run(
        &self,
        writer: &mut GameWriter,
        (pool, handle): (&ThreadPool, &Handle),
        is_enough: impl Fn(Count) -> bool + Sync,
        advance: impl Fn(u64) + Sync,
    ) -> Result<()> {
        // With the file's length mixed in, a run that goes on with the same seed plays new games.
        let seed = rng_for(self.seed, writer.length).u64(..);
        let shared = Mutex::new(&mut *writer);
        let lock = || shared.lock().unwrap_or_else(PoisonError::into_inner);
        let played = on_all_threads(pool, handle, |tickets| {
            let mut player = SelfPlayer::new(self.evaluation, self.soft_nodes)?;
            while !is_enough(lock().added)
                && let Some(ticket) = tickets.take()
                && let Some(game) = player.play(self.openings, &mut rng_for(seed, ticket), handle)
            {
                let positions = lock().append(&game)?;
                advance(positions);
            }
            Ok(())
        });
        played.and(writer.sync())
    }
}

pub struct SelfPlayer {
    pub engine: Engine,
    limits: Limits,
}

impl SelfPlayer {
    fn new(evaluation: &Evaluation, soft_nodes: u64) -> Result<Self> {
        let nodes = Some(soft_nodes.saturating_mul(HARD_NODES_FACTOR));
        let soft_nodes = SoftNodes::ByDoubt(soft_nodes);
        Ok(Self {
            engine: Engine::with(evaluation, HASH_MEBIBYTES)?,
            limits: Limits { soft_nodes: Some(soft_nodes), nodes, ..Limits::default() },
        })
    }

    /// One that only chooses openings for others.
    pub fn judge(evaluation: &Evaluation) -> Result<Self> {
        Self::new(evaluation, JUDGING_NODES)
    }

    /// Gives the game up if `handle` says stop. The histories are kept from the games before, since
    /// searches this short would hardly fill them in one.
    fn play(&mut self, openings: &Openings, rng: &mut Rng, handle: &Handle) -> Option<ScoredGame> {
        let start = self.fair_opening(openings, rng, handle)?;
        let adjudication = match rng.f32() < PLAYED_OUT_SHARE {
            true => Adjudication::Draws,
            false => Adjudication::WinsAndDraws,
        };
        play_game(start, adjudication, |game| self.think(game.clone(), handle))
    }

    /// An opening in which neither side is already winning. `None` if `handle` says stop.
    pub fn fair_opening(
        &mut self,
        openings: &Openings,
        rng: &mut Rng,
        handle: &Handle,
    ) -> Option<Position> {
        // Chosen once, or the kinds that are more often lopsided would fall short of their share.
        let kind = openings.choose_kind(rng);
        for _ in 1..OPENING_TRIES {
            let opening = kind.draw(rng);
            let (_, value) = self.think(Game::new(opening.clone()), handle)?;
            if value.abs() < kind.lopsided() {
                return Some(opening);
            }
        }
        Some(kind.draw(rng))
    }

    fn think(&mut self, game: Game, handle: &Handle) -> Option<(Move, Value)> {
        self.engine.game = game;
        let report = self.engine.think(self.limits).handle(handle).analyse();
        (!handle.is_stopped()).then(|| (report.best().pv[0], report.best().value))
    }
}
