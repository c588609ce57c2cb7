//! The stages of a round that test the candidate, and act on the result.

use std::sync::Arc;

use anyhow::Result;

use super::{
    Learner, Round, SAVE_INTERVAL,
    folder::{CANDIDATE, CHAMPION, TEST_GAMES, start_name},
    state::{Seen, Stage},
};
use crate::{
    Handle, Limits,
    app::{
        progress::{Progress, note},
        training::{
            matches::{Contestant, Match, Records, Tally},
            openings::Openings,
        },
    },
    eval::{Evaluation, nnue::Network},
};

/// Far deeper than the labels, so that a candidate which only suits shallow searches fails.
const TEST_NODES: u64 = 5000;
const FEWEST_TEST_PAIRS: u64 = 4;
/// While the run has time, a test gets a pair for this many new positions, whatever training took.
const POSITIONS_PER_PAIR: u64 = 100_000;
/// For this many pairs against the champion, a candidate plays one against the start.
const PAIRS_PER_START_PAIR: u32 = 2;

impl Learner<'_> {
    pub(super) fn test(&mut self, mut round: Round, seen: Seen) -> Result<Stage> {
        let number = self.round_number();
        let (candidate, champion) =
            (Arc::new(self.folder.network(CANDIDATE)?), self.folder.network(CHAMPION)?);

        let start = match self.start()? {
            Some(start) => start,
            None => {
                round.against_start = Tally::default();
                self.choose_start(&champion)?
            }
        };
        let against = |opponent: Network| {
            let contestants = [candidate.clone(), Arc::new(opponent)].map(|network| {
                Contestant::of(Evaluation::Network(network), Limits::new().nodes(TEST_NODES))
            });
            Match { contestants, openings: &Openings::Standard, seed: 0, most_pairs: u64::MAX }
        };
        let (mut test, mut measure) = (against(champion), against(start));
        let (mut writer, _) = self.folder.games(&format!("{number:04}{TEST_GAMES}"))?;
        let progress = self.progress("testing", Progress::open_ended("games"));

        let due_pairs = round.fresh / POSITIONS_PER_PAIR;
        let is_done = |learner: &Self, tally: &Tally| {
            let owed_to_start = learner.saved.elapsed() / PAIRS_PER_START_PAIR;
            let budget = learner.budget().after_other_work(owed_to_start.as_secs_f64());
            tally.pair_count() >= FEWEST_TEST_PAIRS
                && budget.ends_test(tally.pair_count() >= due_pairs)
        };
        let threads = (self.pool, &Handle::new());
        while !is_done(self, &round.tally) || round.against_start.pair_count() == 0 {
            (test.seed, measure.seed) = (fastrand::u64(..), fastrand::u64(..));
            if !is_done(self, &round.tally) {
                let records = Records { training: Some(&mut writer), pgn: None };
                test.run(&mut round.tally, records, threads, |tally| {
                    progress.advance(2);
                    !is_done(self, tally) && self.saved.elapsed() < SAVE_INTERVAL
                })?;
            }
            let due = round.tally.pair_count() / u64::from(PAIRS_PER_START_PAIR);
            measure.most_pairs =
                due.max(FEWEST_TEST_PAIRS).saturating_sub(round.against_start.pair_count());
            measure.run(&mut round.against_start, Records::default(), threads, |_| {
                progress.advance(2);
                true
            })?;
            self.save(Stage::Testing { round, seen: seen.clone() })?;
        }

        round.is_promoted = round.deserves_promotion();
        if round.is_promoted {
            (self.state.seen, self.state.champion) = (seen, Some(candidate.checksum()));
        }
        // Credit that a stop left unspent would lengthen the next test at the cost of play.
        self.state.credit -= self.budget().credit.max(0.0);
        self.state.rounds.push(round);
        Ok(Stage::Closing)
    }

    /// The network that gains are measured against, unless the folder has none.
    fn start(&self) -> Result<Option<Network>> {
        let name = self.state.start_round.map(start_name).filter(|name| self.folder.has(name));
        name.map(|name| self.folder.network(&name)).transpose()
    }

    fn choose_start(&mut self, champion: &Network) -> Result<Network> {
        let number = self.round_number();
        if number > 1 {
            let cause = "since the folder does not have its first network";
            note(format!("The gain is measured from round {number} on, {cause}."));
        }
        let name = start_name(number);
        if !self.folder.has(&name) {
            self.folder.save_network(&name, champion, None)?;
        }
        self.state.start_round = Some(number);
        self.folder.network(&name)
    }

    pub(super) fn close(&mut self, mut on_round: impl FnMut(usize, &Round)) -> Result<Stage> {
        if let Some(round) = self.state.rounds.last() {
            if round.is_promoted {
                let (candidate, start) = (self.folder.network(CANDIDATE)?, self.start()?);
                self.folder.save_network(CHAMPION, &candidate, start.as_ref())?;
            }
            self.folder.save_plot(&self.state)?;
            on_round(self.state.rounds.len(), round);
        }
        Ok(Stage::Playing)
    }
}
