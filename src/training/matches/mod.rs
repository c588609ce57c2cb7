//! Matches at fixed nodes inside one process, in pairs of games with the colours reversed.

mod tally;

use std::{
    sync::{Mutex, PoisonError},
    time::Instant,
};

use rayon::ThreadPool;
use shakmaty::Color;

pub use tally::{Elo, Sprt, Tally};

use super::{
    games::{GameWriter, ScoredGame},
    openings::Openings,
    play::{PlayError, on_all_threads, play_game, rng_for},
    selfplay::Player,
};
use crate::{
    chess::{Game, Position},
    engine::{Engine, Request, Settings},
    eval::Evaluation,
    search::{Limits, Line, Signals},
};

/// The table gets a mebibyte for this many nodes a move. A small one stays in the cache.
const NODES_PER_MEBIBYTE: u64 = 4096;
const TABLE_MEBIBYTES: (u64, u64) = (2, 64);

pub struct Contestant {
    pub evaluation: Evaluation,
    /// UCI options, by name and value.
    pub options: Vec<(String, String)>,
    /// For each move.
    pub nodes: u64,
}

impl Contestant {
    pub fn engine(&self) -> Result<Engine, PlayError> {
        let mut engine = Engine::new()?;
        let (least, most) = TABLE_MEBIBYTES;
        engine.set_hash((self.nodes / NODES_PER_MEBIBYTE).clamp(least, most) as usize)?;
        engine.set_evaluation(&self.evaluation)?;
        for (name, value) in &self.options {
            engine.set_option(name, value.as_bytes())?;
        }
        Ok(engine)
    }

    fn think(&self, engine: &mut Engine, game: &Game, signals: &Signals) -> Option<Line> {
        let limits = Limits { nodes: Some(self.nodes), ..Limits::default() };
        let best = engine.play(Request::new(game, limits, signals, &Instant::now()), &mut ());
        (!signals.is_stopped()).then_some(best.best)
    }
}

pub struct Match<'a> {
    pub contestants: [Contestant; 2],
    pub openings: &'a Openings,
    pub seed: u64,
    pub most_pairs: u64,
}

impl Match<'_> {
    /// Adds to `tally` until `goes_on`, which is shown it after each pair, says no, or `signals` say
    /// stop. The games go to `writer`.
    pub fn run(
        &self,
        tally: &mut Tally,
        mut writer: Option<&mut GameWriter>,
        (pool, signals): (&ThreadPool, &Signals),
        goes_on: impl Fn(&Tally) -> bool + Sync,
    ) -> Result<(), PlayError> {
        let shared = Mutex::new((tally, writer.as_deref_mut(), false));
        let played = on_all_threads(pool, signals, |tickets| {
            let mut engines = [self.contestants[0].engine()?, self.contestants[1].engine()?];
            let mut judge = Player::judge(&Settings::default().evaluation())?;
            while let Some(pair) = tickets.take().filter(|&pair| pair < self.most_pairs)
                && let Some(start) = self.opening(pair, &mut judge, signals)
                && let Some(first) = self.play(&start, Color::White, &mut engines, signals)
                && let Some(second) = self.play(&start, Color::Black, &mut engines, signals)
            {
                let (tally, writer, is_over) =
                    &mut *shared.lock().unwrap_or_else(PoisonError::into_inner);
                if let Some(writer) = writer {
                    writer.append(&first)?;
                    writer.append(&second)?;
                }
                // A verdict stands, whatever the pairs that were still under way bring.
                if !*is_over {
                    tally.add([first.half_points(), 2 - second.half_points()]);
                    *is_over = !goes_on(tally);
                }
                if *is_over {
                    break;
                }
            }
            Ok(())
        });
        played.and(writer.map_or(Ok(()), |writer| Ok(writer.sync()?)))
    }

    /// A book's positions are played as they are, once each. Again they would only give the same
    /// games, so after that they get random moves.
    fn opening(&self, pair: u64, judge: &mut Player, signals: &Signals) -> Option<Position> {
        if let Openings::Book(positions) = self.openings
            && let Some(position) = positions.get(pair as usize)
        {
            return Some(position.clone());
        }
        judge.forget();
        judge.fair_opening(self.openings, &mut rng_for(self.seed, pair), signals)
    }

    fn play(
        &self,
        start: &Position,
        first_plays: Color,
        engines: &mut [Engine; 2],
        signals: &Signals,
    ) -> Option<ScoredGame> {
        engines.iter_mut().for_each(Engine::new_game);
        play_game(start.clone(), false, |game| {
            let mover = usize::from(game.position().turn() != first_plays);
            self.contestants[mover].think(&mut engines[mover], game, signals)
        })
    }
}
