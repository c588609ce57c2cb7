//! The stages of a round. Each returns the one that follows it.

use std::{sync::Arc, time::Duration};

use anyhow::Result;

use super::{
    Learner, Round,
    folder::{CANDIDATE, CHAMPION, start_name},
    selection::{Selection, select},
    state::{Checkpoint, Seen, Stage},
};
use crate::{
    Handle, Limits,
    app::{
        progress::{Progress, note},
        training::{
            games::Count,
            matches::{Contestant, Match, Records, Tally},
            openings::Openings,
            selfplay::SelfPlay,
            trainer::{Epoch, Model, Recipe, Targets, Trainer},
        },
    },
    eval::{Evaluation, nnue::Network},
};

/// Many rough labels teach more than the few good ones that the same time would buy.
const LABEL_NODES: u64 = 250;
/// Deeper than the labels, so that a candidate which only suits shallow searches fails.
const TEST_NODES: u64 = 2000;
const FEWEST_TEST_PAIRS: u64 = 4;
/// For this many pairs against the champion, a candidate plays one against the start.
const PAIRS_PER_START_PAIR: u32 = 2;
/// By default a round has as many positions as the champion has learnt from, within these limits:
/// a weak teacher is soon outgrown.
const ROUND_POSITIONS: (u64, u64) = (100_000, 2_000_000);
/// For each position that a round plays, it may train on this many.
const SAMPLES_PER_POSITION: u64 = 24;
/// These take under 6 GiB.
const MOST_POSITIONS: u64 = 200_000_000;
/// Playing and testing break off this often, to save the state.
const SAVE_INTERVAL: Duration = Duration::from_secs(10);

impl Learner<'_> {
    pub(super) fn play(&mut self) -> Result<Stage> {
        let (number, champion) = (self.round_number(), self.folder.network(CHAMPION)?);
        let (least, most) = ROUND_POSITIONS;
        let wanted =
            self.plan.round_positions.unwrap_or(champion.experience.positions.clamp(least, most));
        let (mut writer, before) = self.folder.games(&format!("{number:04}-play.vf"))?;
        let progress =
            self.progress("playing", Progress::new(wanted.saturating_sub(before), "positions"));

        let (evaluation, openings) = (&Evaluation::Network(champion.into()), &Openings::Varied);
        let self_play =
            SelfPlay { evaluation, soft_nodes: LABEL_NODES, openings, seed: fastrand::u64(..) };
        let is_done = |learner: &Self, added: Count| {
            learner.handle.is_stopped()
                || learner.budget().ends_play(before + added.positions >= wanted)
        };
        while !is_done(self, writer.added) {
            let is_enough = |added| is_done(self, added) || self.saved.elapsed() >= SAVE_INTERVAL;
            let advance = |positions| progress.advance(positions);
            self_play.run(&mut writer, (self.pool, &Handle::new()), is_enough, advance)?;
            self.save(Stage::Playing)?;
        }
        Ok(match before + writer.added.positions {
            0 => Stage::Playing,
            played => Stage::Training { played, checkpoint: None },
        })
    }

    pub(super) fn train(&mut self, played: u64, checkpoint: Option<Checkpoint>) -> Result<Stage> {
        let (number, champion) = (self.round_number(), self.folder.network(CHAMPION)?);
        let (learnt, pool) = (champion.experience.positions, self.pool);
        // A round that had to make up for slow training must not make the next one slower still.
        let wanted = self.plan.round_positions.unwrap_or(ROUND_POSITIONS.1);
        let budget = played.min(wanted).saturating_mul(SAMPLES_PER_POSITION).min(MOST_POSITIONS);
        let Selection { data, fresh, seen, complaints } = pool.install(|| {
            select(
                &self.folder.path,
                &self.state.seen,
                budget,
                Targets::suiting(learnt),
                number as u64,
            )
        });
        let new_complaints =
            complaints.into_iter().filter(|text| self.complaints.insert(text.clone()));
        new_complaints.for_each(note);

        let positions = data.training.len() as u64;
        if positions == 0 {
            // So few games that all are held out: the round needs more.
            return Ok(Stage::Playing);
        }
        let mut recipe = Recipe::suiting(learnt, fresh, positions - fresh);
        recipe.epochs = u64::from(recipe.epochs).min(budget / positions).max(1) as u32;
        let done = checkpoint.map_or(0, |checkpoint| checkpoint.epochs).min(recipe.epochs - 1);
        let progress = self.progress(
            "training",
            Progress::new(u64::from(recipe.epochs - done) * positions, "samples"),
        );

        let start = self.folder.network(if checkpoint.is_some() { CANDIDATE } else { CHAMPION })?;
        let start = (Model::from_network(&start), champion.experience.after(fresh));
        let mut trainer = pool.install(|| Trainer::new(data, recipe, start, fastrand::Rng::new()));
        let first_loss =
            checkpoint.map_or_else(|| pool.install(|| trainer.held_out_loss()), |c| c.first_loss);
        let mut round = Round { fresh, positions, losses: [first_loss; 2], ..Round::default() };
        let finish = |Epoch { number: epochs, network, held_out_loss, .. }| {
            round.losses[1] = held_out_loss;
            self.folder.save_candidate(&network)?;
            self.save(Stage::Training {
                played,
                checkpoint: Some(Checkpoint { epochs, first_loss }),
            })
        };
        pool.install(|| trainer.run(done, |batch| progress.advance(batch), finish))?;
        Ok(Stage::Testing { round, seen })
    }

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
        let (mut writer, _) = self.folder.games(&format!("{number:04}-test.vf"))?;
        let progress = self.progress("testing", Progress::open_ended("games"));

        let is_done = |learner: &Self, tally: &Tally| {
            let owed_to_start = learner.saved.elapsed() / PAIRS_PER_START_PAIR;
            tally.pair_count() >= FEWEST_TEST_PAIRS
                && learner.budget().after_other_work(owed_to_start.as_secs_f64()).ends_test()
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
            self.state.seen = seen;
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
