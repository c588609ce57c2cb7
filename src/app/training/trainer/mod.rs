//! Trains a network on scored games, on the CPU.

mod descent;
mod loss;
mod model;
mod recipe;
mod sample;
mod slab;

pub use model::Model;
pub use recipe::{Recipe, Targets};
pub use sample::Dataset;

use std::{
    sync::Arc,
    time::{Duration, Instant},
};

use rayon::prelude::*;
use shakmaty::Color;

use super::adam::Step;
use crate::eval::nnue::{Accumulators, Experience, Network, SCORE_ONE};
use descent::{Descent, Steps};
use model::MAX_WEIGHT;
use recipe::Schedule;
use sample::Sample;

/// Smoothing is gentle enough to be done once in this many steps.
const SMOOTHING_INTERVAL: u64 = 8;
/// A held-out loss that grows by more than this factor is not just noise.
const TOLERATED_LOSS_GROWTH: f64 = 1.005;

/// Takes the held-out losses before and after training.
pub fn has_loss_risen(losses: [Option<f64>; 2]) -> bool {
    matches!(losses, [Some(before), Some(after)] if after > before * TOLERATED_LOSS_GROWTH)
}

/// A finished pass over the data.
pub struct Epoch {
    /// From 1.
    pub number: u32,
    pub network: Network,
    pub loss: f64,
    pub held_out_loss: Option<f64>,
    pub elapsed: Duration,
}

/// Does its work on the threads of the rayon pool that it is called in. Their number does not
/// change the result.
pub struct Trainer {
    data: Dataset,
    recipe: Recipe,
    schedule: Schedule,
    model: Model,
    /// What the trained network is to say of itself.
    experience: Experience,
    descent: Descent,
    steps: u64,
    rng: fastrand::Rng,
}

impl Trainer {
    pub fn new(
        data: Dataset,
        recipe: Recipe,
        (mut model, experience): (Model, Experience),
        rng: fastrand::Rng,
    ) -> Self {
        if recipe.keeps_scale {
            model.keep_scale(&data);
        }
        let schedule = Schedule::new(data.training.len(), recipe.epochs);
        let descent = Descent::new(&model);
        Self { data, recipe, schedule, model, experience, descent, steps: 0, rng }
    }

    pub fn network(&self) -> Network {
        self.model.to_network(self.experience)
    }

    /// Runs the recipe's epochs but the first `done`. `advance` hears of each batch's size, and
    /// `finish` of each epoch: an error from it ends the run.
    pub fn run<E>(
        &mut self,
        done: u32,
        advance: impl Fn(u64),
        mut finish: impl FnMut(Epoch) -> Result<(), E>,
    ) -> Result<(), E> {
        (done..self.recipe.epochs).try_for_each(|epoch| {
            let started = Instant::now();
            let loss = self.run_epoch(epoch, &advance);
            finish(Epoch {
                number: epoch + 1,
                elapsed: started.elapsed(),
                network: self.network(),
                loss,
                held_out_loss: self.held_out_loss(),
            })
        })
    }

    /// Returns the mean training loss.
    fn run_epoch(&mut self, epoch: u32, advance: impl Fn(u64)) -> f64 {
        let mut samples = std::mem::take(&mut self.data.training);
        self.rng.shuffle(&mut samples);
        let (mut loss, first_step) = (0.0, u64::from(epoch) * self.schedule.steps_per_epoch);
        for (step, batch) in (first_step..).zip(samples.chunks_mut(self.schedule.batch)) {
            let rate = self.recipe.learning_rate * self.schedule.rate_share(step, self.steps);
            loss += self.descend(batch, rate);
            advance(batch.len() as u64);
        }
        self.data.training = samples;
        loss / self.data.training.len() as f64
    }

    /// Returns the batch's summed loss.
    fn descend(&mut self, batch: &mut [Sample], rate: f32) -> f64 {
        let shape = &self.model.shape;
        // The order within a batch is free, and this one suits the cache and the branch predictor.
        batch.sort_by_cached_key(|sample| sample.likeness(&shape.inputs));
        let batch: Vec<_> = batch.par_iter().map(|sample| sample.unpack(shape)).collect();
        self.steps += 1;
        let men = Step::new(self.steps, rate, self.recipe.weight_decay, MAX_WEIGHT);
        let steps = Steps { men, busy: men.times(self.recipe.busy_factor()) };
        let smoothing = (self.steps.is_multiple_of(SMOOTHING_INTERVAL))
            .then_some(SMOOTHING_INTERVAL as f32 * rate * self.recipe.smoothing);
        self.descent.step(&mut self.model, &batch, steps, smoothing)
    }

    /// The mean and the greatest difference between the engine's scores with the rounded network
    /// and the floating-point model's.
    pub fn quantisation_error(&self) -> (f32, f32) {
        let mut engine = Accumulators::new(Arc::new(self.network()), 1);
        let errors: Vec<f32> = (self.data.spread())
            .map(|sample| {
                let board = sample.board();
                engine.set_root(&board);
                let exact = self.model.output(&sample.unpack(&self.model.shape));
                (engine.evaluate(0, &board, Color::White) as f32 - exact * SCORE_ONE).abs()
            })
            .collect();
        (errors.iter().sum::<f32>() / errors.len() as f32, errors.into_iter().fold(0.0, f32::max))
    }
}
