//! The stage of a round that trains the trunk further, and makes a candidate of it.

use std::time::Instant;

use anyhow::Result;

use super::{
    Learner, Round,
    corpus::Corpus,
    folder::{CANDIDATE, CHAMPION},
    state::Stage,
    trunk::Trunk,
};
use crate::{
    app::{
        progress::{Progress, note},
        training::trainer::{Dataset, Model, Recipe, Sample, Targets, Trainer, stretch},
    },
    eval::nnue::Network,
};

/// The trunk is trained until it has had this many samples for each position at hand.
const STEADY_PASSES: u64 = 12;
/// A candidate's rate decays over this many passes.
const DECAY_PASSES: u32 = 2;

/// The games at hand, and how they are learnt from.
struct Course {
    corpus: Corpus,
    positions: u64,
    targets: Targets,
    recipe: Recipe,
    teacher: Model,
    /// The part that was read last, with its index.
    part: Option<(u32, Vec<Sample>)>,
}

impl Course {
    fn part_size(&self) -> u64 {
        self.positions.div_ceil(self.corpus.parts().into())
    }

    /// The parts go round, so any `number` will do.
    fn part(&mut self, number: u32) -> &mut [Sample] {
        let index = number % self.corpus.parts();
        self.part.take_if(|part| part.0 != index);
        let load = || {
            let mut samples = self.corpus.part(index, self.targets).training;
            self.teacher.rehearse(&mut samples, self.recipe.rehearsal);
            (index, samples)
        };
        &mut self.part.get_or_insert_with(load).1
    }

    fn decay_parts(&self) -> u32 {
        DECAY_PASSES * self.corpus.parts()
    }

    /// Their targets are sharper and noisier, so they get a sharpness and an optimiser of their own.
    fn end_on_deeper_games(&mut self, mut model: Model) -> Model {
        self.part = None;
        let mut samples = self.corpus.deep_part(Targets::DEEP).training;
        model.keep_scale(&samples);
        let mut trainer = Trainer::new(model, fastrand::Rng::new());
        trainer.pass(&mut samples, (&self.recipe.finishing(), 0.0..1.0), drop);
        trainer.model
    }
}

impl Learner<'_> {
    /// The candidate has been through `decayed` parts so far.
    pub(super) fn train(&mut self, decayed: u32) -> Result<Stage> {
        let champion = self.folder.network(CHAMPION)?;
        let mut corpus = Corpus::find(&self.folder.path, &self.state.seen);
        let (learnt, seen) = (champion.experience.positions, corpus.count(true));
        let (positions, known) = (seen + corpus.count(false), seen.min(learnt));
        self.complain(&corpus.complaints);
        if positions == 0 {
            // So few games that all are held out: the round needs more.
            return Ok(Stage::Playing);
        }
        let (gone, fresh) = (learnt - known, positions - known);
        let (mut trunk, decayed) = match self.trunk_of(&champion, gone)? {
            Some(trunk) => (trunk, decayed),
            None => (self.begin_trunk(gone, known)?, 0),
        };

        let (targets, recipe) =
            (Targets::suiting(learnt), Recipe::suiting(learnt, trunk.gone, positions));
        let (mut start, mut teacher) =
            (Model::from_network(&champion), Model::from_network(&trunk.teacher));
        let Dataset { training, held_out } = corpus.part(0, targets);
        if recipe.keeps_scale {
            start.keep_scale(&training);
            teacher.keep_scale(&training);
        }
        drop(training);
        let mut course = Course { corpus, positions, targets, recipe, teacher, part: None };

        let mut trainer = if decayed == 0 {
            trunk.trainer.model.sharpness = start.sharpness;
            self.train_steadily(&mut trunk, &mut course)?;
            trunk.trainer
        } else {
            Trainer::new(
                Model::from_network(&self.folder.network(CANDIDATE)?),
                fastrand::Rng::new(),
            )
        };
        trainer.model.sharpness = start.sharpness;
        let (experience, parts) = (champion.experience.after(fresh), course.decay_parts());
        let samples = u64::from(parts.saturating_sub(decayed)) * course.part_size();
        let progress = self.progress("making a candidate", Progress::new(samples, "samples"));
        for done in decayed..parts {
            let rate = (&recipe, stretch(done, parts));
            trainer.pass(course.part(done), rate, |batch| progress.advance(batch));
            self.folder.save_candidate(&trainer.model.to_network(experience))?;
            self.save(Stage::Training { decayed: done + 1 })?;
        }
        // Before the deeper games, which make a stronger network that fits the shallow ones less well.
        let losses = [&start, &trainer.model].map(|model| model.loss(&held_out));
        let candidate = course.end_on_deeper_games(trainer.model);
        self.folder.save_candidate(&candidate.to_network(experience))?;

        let round = Round { fresh, positions, losses, ..Round::default() };
        Ok(Stage::Testing { round, seen: course.corpus.all() })
    }

    /// The stored trunk, unless the champion is not of its line, or more games are `gone` than its
    /// teacher stands in for.
    fn trunk_of(&self, champion: &Network, gone: u64) -> Result<Option<Trunk>> {
        let Some(trunk) = self.folder.trunk()? else { return Ok(None) };
        let cause = if self.state.champion != Some(champion.checksum()) {
            "it has been replaced"
        } else if gone > trunk.gone {
            "games that it learnt from are gone"
        } else {
            return Ok(Some(trunk));
        };
        note(format!("Training begins anew from {CHAMPION}, since {cause}."));
        Ok(None)
    }

    fn begin_trunk(&mut self, gone: u64, known: u64) -> Result<Trunk> {
        let mut trunk = Trunk::new(self.folder.network(CHAMPION)?, gone, STEADY_PASSES * known);
        self.folder.save_trunk(&mut trunk)?;
        self.state.champion = Some(trunk.teacher.checksum());
        self.save(Stage::Training { decayed: 0 })?;
        Ok(trunk)
    }

    /// What the end of the run cuts short is made up in the next round.
    fn train_steadily(&mut self, trunk: &mut Trunk, course: &mut Course) -> Result<()> {
        let (due, recipe) = (STEADY_PASSES * course.positions, course.recipe);
        let samples = due.saturating_sub(trunk.samples);
        let progress = self.progress("training", Progress::new(samples, "samples"));
        while trunk.samples < due {
            let (started, number) = (Instant::now(), trunk.samples / course.part_size());
            let part = course.part(number as u32);
            trunk.trainer.pass(part, (&recipe, 0.0..0.0), |batch| progress.advance(batch));
            trunk.samples += course.part_size();
            self.folder.save_trunk(trunk)?;
            self.save(Stage::Training { decayed: 0 })?;
            // The decay is still to come, and the test is to have as long.
            if self.budget().left <= (started.elapsed() * 2 * course.decay_parts()).as_secs_f64() {
                break;
            }
        }
        Ok(())
    }
}
