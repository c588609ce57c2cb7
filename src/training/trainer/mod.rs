//! Trains a network on scored games, on the CPU.

mod model;
mod sample;
mod target;

use std::sync::Arc;

use fearless_simd::{Level, Simd, dispatch};
use rayon::prelude::*;
use shakmaty::Color;

pub use model::Model;
pub use sample::Dataset;
pub use target::Targets;

use super::{
    adam::{Moments, Step},
    cosine_decay, sigmoid,
};
use crate::eval::nnue::{Accumulators, Network, SCORE_ONE};
use model::MAX_WEIGHT;
use sample::Sample;

const BATCH: usize = 4096;
/// The rate rises over these steps, while the optimiser's averages are still rough.
const WARM_UP_STEPS: f32 = 200.0;
/// Smoothing is gentle enough to be done once in this many steps.
const SMOOTHING_INTERVAL: u64 = 8;
/// The quantisation check looks at no more positions than this.
const CHECKED_SAMPLES: usize = 20_000;

#[derive(Clone, Copy)]
pub struct Recipe {
    pub epochs: u32,
    pub learning_rate: f32,
    pub weight_decay: f32,
    /// Like weight decay, but towards the neighbouring squares' weights instead of zero.
    pub smoothing: f32,
}

/// Does its work on the threads of the rayon pool that it is called in.
pub struct Trainer {
    data: Dataset,
    recipe: Recipe,
    model: Model,
    /// One for each thread.
    gradients: Vec<Model>,
    moments: Vec<Moments>,
    steps: u64,
    rng: fastrand::Rng,
}

impl Trainer {
    pub fn new(data: Dataset, recipe: Recipe, model: Model, rng: fastrand::Rng) -> Self {
        // More threads than this would spend longer merging gradients than making them.
        let threads = rayon::current_num_threads().min(BATCH / 128);
        let gradients = vec![Model::zeroed(model.width()); threads];
        let moments = vec![Moments::default(); model.values().len()];
        Self { data, recipe, model, gradients, moments, steps: 0, rng }
    }

    pub fn network(&self) -> Network {
        self.model.to_network()
    }

    /// Returns the mean training loss. `advance` hears of each batch's size.
    pub fn run_epoch(&mut self, advance: impl Fn(usize)) -> f64 {
        let mut samples = std::mem::take(&mut self.data.training);
        self.rng.shuffle(&mut samples);
        let all_steps = samples.len().div_ceil(BATCH) as f32 * self.recipe.epochs as f32;
        let mut loss = 0.0;
        for batch in samples.chunks(BATCH) {
            let parts = batch.par_chunks(batch.len().div_ceil(self.gradients.len()));
            let model = &self.model;
            loss += (parts.zip(&mut self.gradients))
                .map(|(part, sum)| dispatch!(Level::new(), simd => pass(simd, model, part, Some(sum))))
                .sum::<f64>();
            self.steps += 1;
            let step = self.steps as f32;
            let rate_share = cosine_decay(step / all_steps) * (step / WARM_UP_STEPS).min(1.0);
            self.descend(rate_share);
            if self.steps.is_multiple_of(SMOOTHING_INTERVAL) {
                let distance = SMOOTHING_INTERVAL as f32 * rate_share * self.recipe.learning_rate;
                self.model.smooth(distance * self.recipe.smoothing);
            }
            advance(batch.len());
        }
        self.data.training = samples;
        loss / self.data.training.len() as f64
    }

    /// Merges the threads' gradients and moves the weights, a share of them on each thread.
    fn descend(&mut self, rate_share: f32) {
        let Recipe { learning_rate, weight_decay, .. } = self.recipe;
        let step = Step::new(self.steps, learning_rate * rate_share, weight_decay, MAX_WEIGHT);
        let share = self.moments.len().div_ceil(self.gradients.len());
        let mut gradients: Vec<_> =
            self.gradients.iter_mut().map(|sum| sum.values_mut().chunks_mut(share)).collect();
        let shares: Vec<_> = (self.model.values_mut().chunks_mut(share))
            .zip(self.moments.chunks_mut(share))
            .map(|share| (share, gradients.iter_mut().flat_map(Iterator::next).collect::<Vec<_>>()))
            .collect();
        shares.into_par_iter().for_each(|((weights, moments), mut gradients)| {
            let (sum, others) = gradients.split_first_mut().expect("at least one thread");
            dispatch!(Level::new(), _ => {
                for other in others {
                    for (sum, term) in sum.iter_mut().zip(other.iter_mut()) {
                        *sum += std::mem::take(term);
                    }
                }
                step.apply(weights, sum, moments);
            });
        });
    }

    /// `None` if no position is held out.
    pub fn held_out_loss(&self) -> Option<f64> {
        let samples = &self.data.held_out;
        let loss = |part| dispatch!(Level::new(), simd => pass(simd, &self.model, part, None));
        (!samples.is_empty())
            .then(|| samples.par_chunks(BATCH).map(loss).sum::<f64>() / samples.len() as f64)
    }

    /// The mean and the greatest difference between the engine's scores with the rounded network
    /// and the floating-point model's.
    pub fn quantisation_error(&self) -> (f32, f32) {
        let mut engine = Accumulators::new(Arc::new(self.network()), 1);
        let mut activations = self.model.activations();
        let samples = self.data.held_out.iter().chain(&self.data.training).take(CHECKED_SAMPLES);
        let errors: Vec<f32> = samples
            .map(|sample| {
                let (board, inputs) = (sample.board(), sample.inputs());
                engine.set_root(&board);
                let exact = dispatch!(Level::new(), simd => self.model.forward(simd, sample, &inputs, &mut activations));
                (engine.evaluate(0, &board, Color::White) as f32 - exact * SCORE_ONE).abs()
            })
            .collect();
        (errors.iter().sum::<f32>() / errors.len() as f32, errors.into_iter().fold(0.0, f32::max))
    }
}

/// Returns the summed squared error of some samples, and may add their share of a batch's gradient.
#[inline(always)]
fn pass(
    simd: impl Simd,
    model: &Model,
    samples: &[Sample],
    mut gradient: Option<&mut Model>,
) -> f64 {
    let mut activations = model.activations();
    let mut loss = 0.0;
    for sample in samples {
        let inputs = sample.inputs();
        let expected = sigmoid(model.forward(simd, sample, &inputs, &mut activations));
        let error = expected - sample.target();
        loss += f64::from(error * error);
        if let Some(gradient) = &mut gradient {
            let slope = 2.0 * error * expected * (1.0 - expected) / BATCH as f32;
            model.backward(simd, sample, (&inputs, &activations), slope, gradient);
        }
    }
    loss
}
