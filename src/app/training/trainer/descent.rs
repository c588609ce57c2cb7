//! One step of gradient descent on one batch.

use bytemuck::Zeroable;
use fearless_simd::{Level, dispatch};
use rayon::prelude::*;

use super::{
    Model,
    model::MAX_WEIGHT,
    sample::Example,
    slab::{Activation, Slab, Tile},
};
use crate::{
    app::training::{
        adam::{Moments, Step},
        sigmoid,
    },
    eval::nnue::{LANES, OUTPUT_BUCKETS, PIECE_SQUARES, Shape},
};

#[derive(Clone, Copy)]
pub struct Steps {
    /// For the rows of the men on their squares.
    pub men: Step,
    /// For all other weights, which are few and in use all the time.
    pub busy: Step,
}

/// What is kept from one step to the next.
pub struct Descent {
    slabs: Vec<SlabDescent>,
    output_moments: [Moments; OUTPUT_BUCKETS],
}

impl Descent {
    pub fn new(model: &Model) -> Self {
        let slabs = model.slabs.iter().map(|slab| SlabDescent::new(slab, &model.shape)).collect();
        Self { slabs, output_moments: Default::default() }
    }

    /// Moves the weights, perhaps smooths them, and returns the batch's summed loss before that.
    pub fn step(
        &mut self,
        model: &mut Model,
        batch: &[Example],
        steps: Steps,
        smoothing: Option<f32>,
    ) -> f64 {
        (self.slabs.par_iter_mut().zip(&model.slabs))
            .for_each(|(descent, slab)| descent.forward(slab, batch));

        let (mut loss, mut by_bias) = (0.0, [0.0; OUTPUT_BUCKETS]);
        let slope = |(index, example): (usize, &Example)| {
            let parts = self.slabs.iter().map(|descent| descent.outputs[index]);
            let output = model.output_biases[example.bucket()] + parts.sum::<f32>();
            let expected = sigmoid(model.sharpness * output);
            let error = expected - example.target;
            let steepness = model.sharpness * expected * (1.0 - expected);
            let slope = 2.0 * error * steepness / batch.len() as f32;
            loss += f64::from(error * error);
            by_bias[example.bucket()] += slope;
            slope
        };
        let slopes: Vec<f32> = batch.iter().enumerate().map(slope).collect();

        steps.busy.apply(&mut model.output_biases, &mut by_bias, &mut self.output_moments);
        self.slabs.par_iter_mut().zip(&mut model.slabs).for_each(|(descent, slab)| {
            dispatch!(Level::new(), simd => {
                for (seen, &slope) in batch.iter().zip(&descent.activations).zip(&slopes) {
                    slab.backward(simd, seen, slope, &mut descent.gradient);
                }
                descent.move_weights(slab, steps);
                if let Some(share) = smoothing {
                    slab.smooth(share);
                }
            });
        });
        loss
    }
}

struct SlabDescent {
    /// One for each example of the batch, as are the outputs.
    activations: Vec<Activation>,
    outputs: Vec<f32>,
    gradient: Slab,
    moments: Vec<[Moments; LANES]>,
    relation_moments: Vec<[Moments; LANES]>,
    /// Those of what the king buckets learn together. Empty without king buckets.
    shared_moments: Vec<[Moments; LANES]>,
}

impl SlabDescent {
    fn new(slab: &Slab, shape: &Shape) -> Self {
        let (gradient, at_rest) = (slab.zeroed_like(), [Moments::default(); LANES]);
        let shared_rows = if shape.inputs.king_buckets() > 1 { PIECE_SQUARES } else { 0 };
        Self {
            activations: Vec::new(),
            outputs: Vec::new(),
            moments: vec![at_rest; gradient.rows.len()],
            relation_moments: vec![at_rest; gradient.relations.len()],
            shared_moments: vec![at_rest; shared_rows],
            gradient,
        }
    }

    fn forward(&mut self, slab: &Slab, batch: &[Example]) {
        self.activations.resize(batch.len(), Activation::zeroed());
        self.outputs.resize(batch.len(), 0.0);
        let results = self.activations.iter_mut().zip(&mut self.outputs);
        dispatch!(Level::new(), simd => for (example, (activation, output)) in batch.iter().zip(results) {
            *output = slab.forward(simd, example, activation);
        });
    }

    #[inline(always)]
    fn move_weights(&mut self, slab: &mut Slab, steps: Steps) {
        self.move_buckets_together(slab, steps.men);
        let (gradient, inputs) = (&mut self.gradient, slab.inputs());
        let (men, others) = slab.rows.split_at_mut(inputs);
        move_rows(steps.men, men, &mut gradient.rows, &mut self.moments);
        move_rows(steps.busy, others, &mut gradient.rows[inputs..], &mut self.moments[inputs..]);
        let moments = &mut self.relation_moments;
        move_rows(steps.busy, &mut slab.relations, &mut gradient.relations, moments);
    }

    /// A king bucket alone sees too few positions, so all of them also take the step of a part that
    /// they share (a factoriser). That part needs no weights of its own.
    #[inline(always)]
    fn move_buckets_together(&mut self, slab: &mut Slab, step: Step) {
        for (first, moments) in self.shared_moments.iter_mut().enumerate() {
            let rows = (first..slab.inputs()).step_by(PIECE_SQUARES);
            let (mut gradient, mut change) = ([0.0; LANES], [0.0; LANES]);
            for row in rows.clone() {
                let slopes = gradient.iter_mut().zip(&self.gradient.rows[row].0);
                slopes.for_each(|(sum, slope)| *sum += slope);
            }
            step.apply(&mut change, &mut gradient, moments);
            for row in rows {
                for (weight, change) in slab.rows[row].0.iter_mut().zip(&change) {
                    *weight = (*weight + change).clamp(-MAX_WEIGHT, MAX_WEIGHT);
                }
            }
        }
    }
}

/// Only rows that the batch touched move. The gradient is cleared for the next.
#[inline(always)]
fn move_rows(
    step: Step,
    rows: &mut [Tile],
    gradient: &mut [Tile],
    moments: &mut [[Moments; LANES]],
) {
    for ((weights, gradient), moments) in rows.iter_mut().zip(gradient).zip(moments) {
        if gradient.0.iter().fold(0, |bits, slope| bits | slope.to_bits()) != 0 {
            step.apply(&mut weights.0, &mut gradient.0, moments);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::eval::nnue::Inputs;

    #[test]
    fn what_one_king_bucket_sees_moves_them_all_and_itself_the_most() {
        let shape = Shape::new(Inputs::with_king_buckets(2), LANES).unwrap();
        let mut slab = Slab::random(&shape, &mut fastrand::Rng::with_seed(1)).zeroed_like();
        let (mut descent, step) =
            (SlabDescent::new(&slab, &shape), Step::new(1, 0.01, 0.0, MAX_WEIGHT));
        descent.gradient.rows[100].0[0] = -1.0;
        descent.move_weights(&mut slab, Steps { men: step, busy: step });
        let hundredths = |row: usize| (100.0 * slab.rows[row].0[0]).round();
        assert_eq!([100, 100 + PIECE_SQUARES, 101].map(hundredths), [2.0, 1.0, 0.0]);
        assert_eq!(descent.gradient.rows[100].0, [0.0; LANES]);
    }
}
