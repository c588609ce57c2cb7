//! The AdamW optimiser.

use bytemuck::{Pod, Zeroable};

const MOMENTUM_DECAY: f32 = 0.9;
const VARIANCE_DECAY: f32 = 0.999;
const EPSILON: f32 = 1e-8;

/// One step of gradient descent, the same for all weights.
#[derive(Clone, Copy)]
pub struct Step {
    rate: f32,
    shrink: f32,
    limit: f32,
}

impl Step {
    /// `number` counts from 1. Weights are kept within `limit` of zero.
    pub fn new(number: u64, rate: f32, weight_decay: f32, limit: f32) -> Self {
        // Both averages start at zero, and are scaled up until they have filled.
        let filled = |decay: f32| 1.0 - decay.powf(number as f32);
        let unbiased = rate * filled(VARIANCE_DECAY).sqrt() / filled(MOMENTUM_DECAY);
        Self { rate: unbiased, shrink: 1.0 - rate * weight_decay, limit }
    }

    /// Moves the weights, and clears the gradients for the next batch.
    #[inline(always)]
    pub fn apply(self, weights: &mut [f32], gradients: &mut [f32], moments: &mut [Moments]) {
        for ((weight, gradient), moments) in weights.iter_mut().zip(gradients).zip(moments) {
            let gradient = std::mem::take(gradient);
            let mean = MOMENTUM_DECAY * moments.mean + (1.0 - MOMENTUM_DECAY) * gradient;
            let square =
                VARIANCE_DECAY * moments.square + (1.0 - VARIANCE_DECAY) * gradient * gradient;
            *moments = Moments { mean: flush(mean), square: flush(square) };
            let moved = *weight * self.shrink - self.rate * mean / (square.sqrt() + EPSILON);
            *weight = moved.max(-self.limit).min(self.limit);
        }
    }
}

/// Running averages of one weight's gradient.
#[derive(Clone, Copy, Default, Pod, Zeroable)]
#[repr(C)]
pub struct Moments {
    mean: f32,
    square: f32,
}

/// The averages of an input that is never seen would decay into subnormal numbers, which are slow.
#[inline(always)]
fn flush(value: f32) -> f32 {
    if value.abs() < 1e-30 { 0.0 } else { value }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn it_finds_the_minimum_of_a_bowl_within_the_limit() {
        let (mut weights, mut moments) = ([0.0; 2], [Moments::default(); 2]);
        for number in 1..=1000 {
            let mut gradients = [weights[0] - 1.5, weights[1] + 9.0];
            Step::new(number, 0.02, 0.0, 2.0).apply(&mut weights, &mut gradients, &mut moments);
        }
        assert!((weights[0] - 1.5).abs() < 1e-3 && weights[1] == -2.0, "{weights:?}");
    }
}
