//! How far a model is from the targets.

use rayon::prelude::*;

use super::{
    Dataset, Model, Trainer,
    batch::{CHUNK, Chunk},
    sample::Sample,
};
use crate::app::training::sigmoid;

/// Estimates look at no more positions than this.
const CHECKED_SAMPLES: usize = 50_000;
/// In thousandths. Less than 1 would mean a network that is too sure of itself, which should learn
/// better.
const SHARPNESS: std::ops::RangeInclusive<u16> = 1000..=1500;

/// A model's outputs, each with its target.
pub fn answers(model: &Model, samples: &[Sample]) -> Vec<(f32, f32)> {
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

impl Dataset {
    /// Some training positions from all over the games.
    pub(super) fn spread(&self) -> Vec<Sample> {
        self.training.iter().step_by(1 + self.training.len() / CHECKED_SAMPLES).copied().collect()
    }
}

impl Trainer {
    /// `None` if no position is held out.
    pub fn held_out_loss(&self) -> Option<f64> {
        loss(&answers(&self.model, &self.data.held_out), self.model.sharpness)
    }

    /// An estimate.
    pub fn training_loss(&self) -> Option<f64> {
        loss(&answers(&self.model, &self.data.spread()), self.model.sharpness)
    }
}

impl Model {
    /// Games are more decided than their scores, so a network that learns from its own would inflate
    /// them round after round, and outgrow its win model and the search's margins. This lets the
    /// sharpness take that up.
    pub(super) fn keep_scale(&mut self, data: &Dataset) {
        let answers = answers(self, &data.spread());
        let tried = SHARPNESS.step_by(5).map(|thousandths| f32::from(thousandths) / 1000.0);
        let losses = tried.filter_map(|sharpness| Some((loss(&answers, sharpness)?, sharpness)));
        self.sharpness = losses.min_by(|a, b| a.0.total_cmp(&b.0)).map_or(1.0, |best| best.1);
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{
        app::training::trainer::Recipe,
        chess::testing::random_positions,
        eval::nnue::{Experience, Network},
    };

    #[test]
    fn targets_that_are_only_sharper_do_not_inflate_a_network_that_keeps_its_scale() {
        let teacher = Model::from_network(&Network::embedded());
        let growth = |keeps_scale: bool| {
            let mut data = Dataset::default();
            for position in random_positions(31, 3000).iter().filter(|p| p.turn().is_white()) {
                let output = answers(&teacher, &[Sample::new(position, 0.5)])[0].0;
                data.training.push(Sample::new(position, sigmoid(1.3 * output)));
            }
            let samples = data.training.clone();
            let size = |model: &Model| -> f32 {
                answers(model, &samples).iter().map(|answer| answer.0.abs()).sum()
            };
            let model = Model::from_network(&Network::embedded());
            let recipe = Recipe {
                epochs: 5,
                learning_rate: 0.001,
                weight_decay: 0.0,
                smoothing: 0.0,
                keeps_scale,
            };
            let start = (model, Experience::default());
            let mut trainer = Trainer::new(data, recipe, start, fastrand::Rng::with_seed(1));
            trainer.run(0, |_| (), |_| Ok::<_, ()>(())).unwrap();
            size(&trainer.model) / size(&teacher)
        };
        let [free, kept] = [false, true].map(growth);
        assert!(free > 1.1 && (kept - 1.0).abs() < 0.02, "{free} {kept}");
    }
}
