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

pub use loss::has_loss_risen;
pub use model::Model;
pub use recipe::{Recipe, Targets};
pub use sample::{Dataset, Sample};

use std::ops::Range;

use batch::Batch;
use descent::{Descent, Steps};
use recipe::Schedule;

/// Does its work on the threads of the rayon pool that it is called in. Their number does not
/// change the result.
pub struct Trainer {
    pub model: Model,
    descent: Descent,
    /// How many the optimiser has taken.
    pub steps: u64,
    rng: fastrand::Rng,
}

impl Trainer {
    pub fn new(model: Model, rng: fastrand::Rng) -> Self {
        Self { descent: Descent::new(&model), model, steps: 0, rng }
    }

    /// Trains on each sample once, and returns the mean loss. Meanwhile the rate goes through this
    /// stretch of its `decay`, in which 0 is the full rate and 1 the end. `advance` hears of each
    /// batch's size.
    pub fn pass(
        &mut self,
        samples: &mut [Sample],
        (recipe, decay): (&Recipe, Range<f32>),
        advance: impl Fn(u64),
    ) -> f64 {
        let Self { model, descent, steps, rng } = self;
        let (count, shape, mut left) = (samples.len(), model.shape, samples);
        let schedule = Schedule::new(count, decay);
        // A Fisher-Yates shuffle, a batch at a time.
        let mut draw = |batch: &mut Batch| {
            let size = schedule.batch.min(left.len());
            (0..size).for_each(|index| left.swap(index, rng.usize(index..left.len())));
            batch.refill(left.split_off_mut(..size).expect("so many are left"), &shape);
        };
        let (mut batch, mut next, mut loss) = (Batch::default(), Batch::default(), 0.0);
        draw(&mut batch);
        for step in 0..schedule.steps {
            let rate = recipe.learning_rate * schedule.rate_share(step, *steps);
            *steps += 1;
            let descend = || descent.step(model, &batch, Steps::new(recipe, *steps, rate));
            loss += rayon::join(descend, || draw(&mut next)).0;
            advance(batch.size as u64);
            std::mem::swap(&mut batch, &mut next);
        }
        loss / count as f64
    }

    /// Shows `visit` the unrounded weights, and then the optimiser's averages, which it may replace.
    /// Stored runs depend on their order.
    pub fn visit_numbers(&mut self, mut visit: impl FnMut(&mut [f32])) {
        self.model.visit_weights(&mut visit);
        self.descent.visit_moments(|moments| visit(bytemuck::cast_slice_mut(moments)));
    }
}

/// The stretch of a decay over so many `passes` that comes after those that are `done`.
pub fn stretch(done: u32, passes: u32) -> Range<f32> {
    done as f32 / passes as f32..(done + 1) as f32 / passes as f32
}
