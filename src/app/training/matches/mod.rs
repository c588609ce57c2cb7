//! Matches, in pairs of games with the colours reversed.

mod contestant;
mod record;
mod tally;

pub use contestant::{Brain, Contestant, SWITCHES};
pub use tally::{Elo, Sprt, Tally};

use std::sync::{Mutex, PoisonError};

use anyhow::{Context, Result, anyhow};
use rayon::ThreadPool;
use shakmaty::{ByColor, Color, KnownOutcome};

use super::{
    games::{GameWriter, NO_SCORE, ScoredGame},
    openings::Openings,
    play::{Adjudication, on_all_threads, play_game, rng_for},
    selfplay::SelfPlayer,
};
use crate::{
    Handle,
    app::{
        files::GrowingFile,
        player::{Choice, Player},
    },
    chess::Position,
    eval::Evaluation,
    search::Value,
};
use record::{Record, forfeit};

/// Where each game goes as it ends.
#[derive(Default)]
pub struct Records<'a> {
    pub training: Option<&'a mut GameWriter>,
    pub pgn: Option<&'a mut GrowingFile>,
}

pub struct Match<'a> {
    pub contestants: [Contestant; 2],
    pub openings: &'a Openings,
    pub seed: u64,
    pub most_pairs: u64,
}

impl Match<'_> {
    /// Adds to `tally` until `goes_on`, which is shown it after each pair, says no, or `handle` says
    /// stop. A player that fails ends the match, since forfeits would say nothing of its strength.
    pub fn run(
        &self,
        tally: &mut Tally,
        records: Records,
        (pool, handle): (&ThreadPool, &Handle),
        goes_on: impl Fn(&Tally) -> bool + Sync,
    ) -> Result<()> {
        let (shared, records) = (Mutex::new((tally, false)), Mutex::new(records));
        let played = on_all_threads(pool, handle, |tickets| {
            let take = || tickets.take().filter(|&pair| pair < self.most_pairs);
            let Some(first_pair) = take() else { return Ok(()) };
            let start = |side: usize| {
                self.contestants[side].start(handle).with_context(|| self.failure(side))
            };
            let mut players = match start(0).and_then(|first| Ok([first, start(1)?])) {
                Err(_) if handle.is_stopped() => return Ok(()),
                started => started?,
            };
            let mut play =
                |start: &Position, number| self.play(start, number, &mut players, &records, handle);
            let mut judge = SelfPlayer::judge(&Evaluation::default())?;
            let mut pairs = std::iter::once(first_pair).chain(std::iter::from_fn(take));
            while let Some(pair) = pairs.next()
                && let Some(start) = self.opening(pair, &mut judge, handle)
                && let Some(first) = play(&start, 2 * pair + 1)?
                && let Some(second) = play(&start, 2 * pair + 2)?
            {
                let (tally, is_over) = &mut *shared.lock().unwrap_or_else(PoisonError::into_inner);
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
        let records = records.into_inner().unwrap_or_else(PoisonError::into_inner);
        played.and(records.training.map_or(Ok(()), GameWriter::sync))
    }

    /// A book's positions are played as they are, once each. Again they would only give the same
    /// games, so after that they get random moves.
    fn opening(&self, pair: u64, judge: &mut SelfPlayer, handle: &Handle) -> Option<Position> {
        if let Openings::Book(positions) = self.openings
            && let Some(position) = positions.get(pair as usize)
        {
            return Some(position.clone());
        }
        judge.engine.new_game();
        judge.fair_opening(self.openings, &mut rng_for(self.seed, pair), handle)
    }

    /// Plays and records a game. The first contestant has White if its `number` is odd. `None` if
    /// `handle` says stop.
    fn play(
        &self,
        start: &Position,
        number: u64,
        players: &mut [Player; 2],
        records: &Mutex<Records>,
        handle: &Handle,
    ) -> Result<Option<ScoredGame>> {
        let side_of = |color: Color| usize::from(color.is_white() == number.is_multiple_of(2));
        let mut rng = rng_for(!self.seed, number);
        players.iter_mut().for_each(|player| player.new_game(rng.u64(..)));
        let adjudication = match self.contestants.iter().all(Contestant::is_reliable) {
            true => Adjudication::WinsAndDraws,
            false => Adjudication::None,
        };
        let (mut choices, mut failure) = (Vec::new(), None);
        let finished = play_game(start.clone(), adjudication, |game| {
            let mover = game.position().turn();
            let (side, moves) =
                (side_of(mover), Vec::from_iter(choices.iter().map(|it: &Choice| it.mv)));
            let terms =
                (self.contestants[side].limits, Some(self.contestants[side].expected_time()));
            let thought = match players[side].think((start, &moves), terms, handle, drop) {
                _ if handle.is_stopped() => return None,
                // Without its book or its tablebases, it is not the player that was asked for.
                Ok(Choice { fault: Some(fault), .. }) => Err(anyhow!(fault)),
                thought => thought.map_err(anyhow::Error::new),
            };
            let choice =
                choices.push_mut(thought.map_err(|cause| failure = Some((mover, cause))).ok()?);
            let unscored = Value::from(mover.fold_wb(NO_SCORE, -NO_SCORE));
            Some((choice.mv, choice.value.unwrap_or(unscored)))
        });

        let mut records = records.lock().unwrap_or_else(PoisonError::into_inner);
        let forfeit = failure
            .as_ref()
            .and_then(|(loser, cause)| Some((*loser, forfeit(cause.downcast_ref()?)?)));
        let outcome = (finished.as_ref().map(|game| game.outcome))
            .or(forfeit.map(|(loser, _)| KnownOutcome::Decisive { winner: !loser }));
        if let Some((file, outcome)) = records.pgn.as_mut().zip(outcome) {
            let names = ByColor::new_with(|color| self.contestants[side_of(color)].name.as_str());
            let (choices, forfeit) = (&choices, forfeit.map(|(_, termination)| termination));
            let record = Record { number, names, start, choices, outcome, forfeit };
            file.append(&record.to_pgn().to_string())?;
        }
        if let Some((writer, game)) = records.training.as_mut().zip(finished.as_ref()) {
            writer.append(game)?;
        }
        failure
            .map_or(Ok(finished), |(mover, cause)| Err(cause.context(self.failure(side_of(mover)))))
    }

    fn failure(&self, side: usize) -> String {
        format!("the player {} failed", self.contestants[side].name)
    }
}
