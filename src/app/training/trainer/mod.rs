//! Trains a network on scored games, on the CPU.

mod batch;
mod descent;
mod loss;
mod model;
mod passes;
mod recipe;
mod sample;
mod slab;
mod sparse;

pub use model::Model;
pub use recipe::{Recipe, Targets};
pub use sample::Dataset;

use std::{
    sync::Arc,
    time::{Duration, Instant},
};

use shakmaty::Color;

use crate::eval::nnue::{Accumulators, Experience, Network, SCORE_ONE};
use batch::Batch;
use descent::{Descent, Steps};
use recipe::Schedule;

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
        let descent = Descent::new(&model, schedule.batch);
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
        let Self { data, recipe, schedule, model, descent, steps, rng, .. } = self;
        let (shape, mut left) = (model.shape, &mut data.training[..]);
        // A Fisher-Yates shuffle, a batch at a time.
        let mut draw = |batch: &mut Batch| {
            let size = schedule.batch.min(left.len());
            (0..size).for_each(|index| left.swap(index, rng.usize(index..left.len())));
            batch.refill(left.split_off_mut(..size).expect("so many are left"), &shape);
        };
        let (mut batch, mut next, mut loss) = (Batch::default(), Batch::default(), 0.0);
        draw(&mut batch);
        let first_step = u64::from(epoch) * schedule.steps_per_epoch;
        for step in first_step..first_step + schedule.steps_per_epoch {
            let rate = recipe.learning_rate * schedule.rate_share(step, *steps);
            *steps += 1;
            let descend = || descent.step(model, &batch, Steps::new(recipe, *steps, rate));
            loss += rayon::join(descend, || draw(&mut next)).0;
            advance(batch.size as u64);
            std::mem::swap(&mut batch, &mut next);
        }
        loss / data.training.len() as f64
    }

    /// The mean and the greatest difference between the engine's scores with the rounded network
    /// and the model's.
    pub fn quantisation_error(&self) -> (f32, f32) {
        let mut engine = Accumulators::new(Arc::new(self.network()), 1);
        let samples = self.data.spread();
        let errors: Vec<f32> = (samples.iter().zip(loss::answers(&self.model, &samples)))
            .map(|(sample, (exact, _))| {
                let board = sample.board(drop);
                engine.set_root(&board);
                (engine.evaluate(0, &board, Color::White) as f32 - exact * SCORE_ONE).abs()
            })
            .collect();
        (errors.iter().sum::<f32>() / errors.len() as f32, errors.into_iter().fold(0.0, f32::max))
    }
}
