//! The stage of a round that plays until enough games are at hand to learn from.

use std::time::{Duration, Instant};

use anyhow::Result;
use indicatif::{HumanCount, HumanDuration};

use super::{Learner, SAVE_INTERVAL, corpus::Corpus, folder::CHAMPION, state::Stage};
use crate::{
    Handle,
    app::{
        progress::{Progress, note},
        training::{games::Count, openings::Openings, selfplay::SelfPlay},
    },
    eval::Evaluation,
};

/// Rough labels are cheap enough to show the network a great many positions.
const LABEL_NODES: u64 = 250;
/// Strength goes with the logarithm of the positions, so a round adds one for this many learnt.
const LEARNT_PER_ROUND_POSITION: u64 = 4;
/// Within these limits it adds at least one for each, since a weak teacher is soon outgrown.
const EARLY_ROUNDS: (u64, u64) = (100_000, 2_000_000);
/// With less than one new position for this many, the gain is lost in the noise of training.
const LEARNT_PER_USEFUL_POSITION: u64 = 16;

impl Learner<'_> {
    pub(super) fn play(&mut self) -> Result<Stage> {
        let (number, champion) = (self.round_number(), self.folder.network(CHAMPION)?);
        let (mut writer, played) = self.folder.games(&format!("{number:04}-play.vf"))?;
        let learnt = champion.experience.positions;
        let (before, useful, wanted) = match self.plan.round_positions {
            Some(wanted) => (played, 1, wanted),
            None => {
                let early = learnt.clamp(EARLY_ROUNDS.0, EARLY_ROUNDS.1);
                let wanted = early.max(learnt / LEARNT_PER_ROUND_POSITION);
                (self.untried_positions(), (learnt / LEARNT_PER_USEFUL_POSITION).max(1), wanted)
            }
        };
        let progress =
            self.progress("playing", Progress::new(wanted.saturating_sub(before), "positions"));

        let (evaluation, openings) = (&Evaluation::Network(champion.into()), &Openings::Varied);
        let self_play =
            SelfPlay { evaluation, soft_nodes: LABEL_NODES, openings, seed: fastrand::u64(..) };
        let is_done = |learner: &Self, added: Count| {
            let (budget, positions) = (learner.budget(), before + added.positions);
            learner.handle.is_stopped()
                || budget.left <= 0.0
                || (positions >= useful && budget.ends_play(positions >= wanted))
        };
        let (started, mut is_warned) = (Instant::now(), false);
        let lack = |added: Count| {
            let positions = useful.saturating_sub(before + added.positions);
            (positions, started.elapsed().as_secs_f64() * positions as f64 / added.positions as f64)
        };
        while !is_done(self, writer.added) {
            let is_enough = |added| is_done(self, added) || self.saved.elapsed() >= SAVE_INTERVAL;
            let advance = |positions| progress.advance(positions);
            self_play.run(&mut writer, (self.pool, &Handle::new()), is_enough, advance)?;
            self.save(Stage::Playing)?;
            let (positions, seconds) = lack(writer.added);
            if !is_warned && !is_done(self, writer.added) && seconds > self.budget().left {
                progress.suspend(|| self.call_too_short(positions, seconds));
                is_warned = true;
            }
        }
        let (positions, seconds) = lack(writer.added);
        if positions == 0 {
            return Ok(Stage::Training { decayed: 0 });
        }
        progress.suspend(|| self.call_too_short(positions, seconds));
        Ok(Stage::Playing)
    }

    /// Those that no candidate has been trained on, whoever played them.
    fn untried_positions(&mut self) -> u64 {
        let mut corpus = Corpus::find(&self.folder.path, &self.state.seen);
        let unseen = self.pool.install(|| corpus.count(false));
        self.complain(&corpus.complaints);
        let rejected = self.state.rounds.last().filter(|round| !round.is_promoted);
        unseen.saturating_sub(rejected.map_or(0, |round| round.fresh))
    }

    /// So many `positions` are lacking, which take these `seconds` to play, if that is known yet.
    fn call_too_short(&self, positions: u64, seconds: f64) {
        let needed = Duration::try_from_secs_f64(self.budget().needed_after(seconds));
        let time = needed.map(|time| format!(", or about {}", HumanDuration(time)));
        note(format!(
            "The time left is too short for a gain, which needs {} more positions{}. The games are \
             kept for the next run.",
            HumanCount(positions),
            time.unwrap_or_default(),
        ));
    }
}
