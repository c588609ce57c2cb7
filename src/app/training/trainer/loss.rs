//! How far a model is from the targets.

use std::sync::Arc;

use rayon::prelude::*;
use shakmaty::Color;

use super::{
    Model,
    batch::{CHUNK, Chunk},
    sample::Sample,
};
use crate::{
    app::training::sigmoid,
    eval::nnue::{Accumulators, Experience, SCORE_ONE},
};

/// Estimates look at no more positions than this.
const CHECKED_SAMPLES: usize = 50_000;
/// In thousandths. Less than 1 would mean a network that is too sure of itself, which should learn
/// better.
const SHARPNESS: std::ops::RangeInclusive<u16> = 1000..=2000;
/// A held-out loss that grows by more than this factor is not just noise.
const TOLERATED_LOSS_GROWTH: f64 = 1.005;

/// Takes the held-out losses before and after training.
pub fn has_loss_risen(losses: [Option<f64>; 2]) -> bool {
    matches!(losses, [Some(before), Some(after)] if after > before * TOLERATED_LOSS_GROWTH)
}

/// A model's outputs, each with its target.
fn answers(model: &Model, samples: &[Sample]) -> Vec<(f32, f32)> {
    let chunks = samples.par_chunks(CHUNK).map(|samples| Chunk::of(samples, &model.shape));
    let outputs = Vec::from_par_iter(chunks.flat_map_iter(|chunk| model.outputs(&chunk)));
    outputs.into_iter().zip(samples.iter().map(Sample::target)).collect()
}

/// The mean squared error.
fn loss(answers: &[(f32, f32)], sharpness: f32) -> Option<f64> {
    let loss =
        |&(output, target): &(f32, f32)| f64::from(sigmoid(sharpness * output) - target).powi(2);
    (!answers.is_empty()).then(|| answers.iter().map(loss).sum::<f64>() / answers.len() as f64)
}

/// Some from all over the games.
fn spread(samples: &[Sample]) -> Vec<Sample> {
    samples.iter().step_by(1 + samples.len() / CHECKED_SAMPLES).copied().collect()
}

impl Model {
    /// `None` if there are no samples.
    pub fn loss(&self, samples: &[Sample]) -> Option<f64> {
        loss(&answers(self, samples), self.sharpness)
    }

    pub fn estimated_loss(&self, samples: &[Sample]) -> Option<f64> {
        self.loss(&spread(samples))
    }

    /// Games are more decided than their scores, so a network that learns from its own would inflate
    /// them round after round, and outgrow its win model and the search's margins. This lets the
    /// sharpness take that up.
    pub fn keep_scale(&mut self, samples: &[Sample]) {
        let answers = answers(self, &spread(samples));
        let tried = SHARPNESS.step_by(5).map(|thousandths| f32::from(thousandths) / 1000.0);
        let losses = tried.filter_map(|sharpness| Some((loss(&answers, sharpness)?, sharpness)));
        self.sharpness = losses.min_by(|a, b| a.0.total_cmp(&b.0)).map_or(1.0, |best| best.1);
    }

    /// Draws each target towards this model's own answer, by `share`. So its scores stand in for the
    /// games that it has learnt from and that are gone.
    pub fn rehearse(&self, samples: &mut [Sample], share: f32) {
        samples.par_chunks_mut(CHUNK).filter(|_| share > 0.0).for_each(|samples| {
            let outputs = self.outputs(&Chunk::of(samples, &self.shape));
            for (sample, output) in samples.iter_mut().zip(outputs) {
                let (target, known) = (sample.target(), sigmoid(self.sharpness * output));
                sample.set_target(target + (known - target) * share);
            }
        });
    }

    /// The mean and the greatest difference between its scores and the engine's, once it is rounded.
    pub fn quantisation_error(&self, samples: &[Sample]) -> (f32, f32) {
        let mut engine = Accumulators::new(Arc::new(self.to_network(Experience::default())), 1);
        let samples = spread(samples);
        let errors: Vec<f32> = (samples.iter().zip(answers(self, &samples)))
            .map(|(sample, (exact, _))| {
                let board = sample.board(drop);
                engine.set_root(&board);
                (engine.evaluate(0, &board, Color::White) as f32 - exact * SCORE_ONE).abs()
            })
            .collect();
        (errors.iter().sum::<f32>() / errors.len() as f32, errors.into_iter().fold(0.0, f32::max))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{
        app::training::trainer::{Recipe, Trainer, stretch},
        chess::testing::random_positions,
        eval::nnue::Network,
    };

    /// How much the embedded network's scores grow, if it is trained on targets that are 1.3 times
    /// as sharp after it may `prepare` for them.
    fn growth(prepare: impl Fn(&mut Model, &mut [Sample])) -> f32 {
        let mut model = Model::from_network(&Network::embedded());
        let positions = random_positions(31, 3000).into_iter().filter(|p| p.turn().is_white());
        let mut samples = Vec::from_iter(positions.map(|position| {
            let output = answers(&model, &[Sample::new(&position, 0.5)])[0].0;
            Sample::new(&position, sigmoid(1.3 * output))
        }));
        let size = |model: &Model, samples: &[Sample]| -> f32 {
            answers(model, samples).iter().map(|answer| answer.0.abs()).sum()
        };
        let before = size(&model, &samples);
        prepare(&mut model, &mut samples);
        let recipe = Recipe { learning_rate: 0.001, smoothing: 0.0, ..Recipe::suiting(0, 0, 1) };
        let mut trainer = Trainer::new(model, fastrand::Rng::with_seed(1));
        for done in 0..5 {
            trainer.pass(&mut samples, (&recipe, stretch(done, 5)), drop);
        }
        size(&trainer.model, &samples) / before
    }

    #[test]
    fn targets_that_are_only_sharper_do_not_inflate_a_network_that_keeps_its_scale() {
        let (free, kept) = (growth(|_, _| ()), growth(|model, samples| model.keep_scale(samples)));
        assert!(free > 1.1 && (kept - 1.0).abs() < 0.02, "{free} {kept}");
    }

    #[test]
    fn rehearsal_holds_a_network_back_by_its_share() {
        let [free, half, held] = [0.0, 0.5, 1.0]
            .map(|share| growth(|model, samples| model.rehearse(samples, share)) - 1.0);
        assert!((0.3..0.7).contains(&(half / free)) && held.abs() < 0.02, "{free} {half} {held}");
    }
}
