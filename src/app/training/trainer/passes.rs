//! The forward and the backward pass, for the slabs that share a sparse layer.

use bytemuck::Zeroable;
use fearless_simd::{f32x16, prelude::*};

use super::{
    batch::{Batch, Chunk, Example},
    slab::{Slab, Tile},
    sparse::{Packed, Row, SLABS, SparseLayer},
};
use crate::eval::nnue::{HIDDEN_ONE, LANES, Shape};

/// What 1.0 is stored as in a rounded weight. The engine's weights fit exactly.
const ONE: f32 = 4.0 * HIDDEN_ONE as f32;
/// What a typical slope is stored as. A sum of a batch's slopes seldom saturates, and then the
/// gradient is merely clipped.
const TYPICAL_SLOPE: f32 = 32.0;
/// No slope may be more than this many times the typical one, or it would not fit sixteen bits.
const STEEPEST: f32 = 500.0;

/// The clipped neurons of the side to move, and of the other.
pub type Neurons = [Row; 2];

#[inline(always)]
pub fn rounded(simd: impl Simd, weights: &Tile) -> Packed {
    let [low, high] = weights.load(simd);
    Packed::of([low * ONE, high * ONE])
}

/// Finds each example's `neurons`, and adds the slabs' part to its output.
#[inline(always)]
pub fn forward<S: Simd>(
    simd: S,
    (slabs, weights): (&[Slab], &SparseLayer),
    chunk: &Chunk,
    neurons: &mut [Neurons],
    outputs: &mut [f32],
) {
    for (example, (neurons, output)) in chunk.examples().zip(neurons.iter_mut().zip(outputs)) {
        weights.sum(simd, &example, ONE as i16, neurons);
        let mut total = f32x16::splat(simd, 0.0);
        for (index, slab) in slabs.iter().enumerate() {
            for (side, neurons) in neurons.iter().enumerate() {
                let [low, high] = neurons.0[index].floats(simd);
                let weights = slab.output_rows()[output_row(&example, side)].load(simd);
                total += (low * low).mul_add(weights[0], high * high * weights[1]);
            }
        }
        *output += total.reduce_sum() * (1.0 / (ONE * ONE));
    }
}

/// The gradient for some slabs.
pub struct Gradient {
    sparse: SparseLayer,
    /// What one of its units is worth, for each neuron.
    units: [Tile; SLABS],
    outputs: [[Tile; Shape::OUTPUT_ROWS]; SLABS],
}

impl Gradient {
    pub fn new(weights: &SparseLayer) -> Self {
        let sparse = SparseLayer::zeroed(weights.men.len(), weights.relations.len());
        Self { sparse, units: Zeroable::zeroed(), outputs: Zeroable::zeroed() }
    }

    /// The backward pass, from each example's neurons and the loss's slope with respect to its
    /// output. All of the last gradient must have been taken.
    #[inline(always)]
    pub fn find<S: Simd>(
        &mut self,
        simd: S,
        slabs: &[Slab],
        batch: &Batch,
        (neurons, slopes): (&[Neurons], &Slopes),
    ) {
        // Each neuron's slopes are counted in a unit that suits its output weights.
        let mut weights = [[Tile::zeroed(); Shape::OUTPUT_ROWS]; SLABS];
        for ((slab, weights), units) in slabs.iter().zip(&mut weights).zip(&mut self.units) {
            for lane in 0..LANES {
                let rows = slab.output_rows().iter().map(|row| row.0[lane]);
                let largest = rows.clone().map(f32::abs).fold(f32::EPSILON, f32::max);
                units.0[lane] = largest * slopes.typical / TYPICAL_SLOPE;
                for (scaled, weight) in weights.iter_mut().zip(rows) {
                    scaled.0[lane] = 2.0 * weight / (ONE * units.0[lane]);
                }
            }
        }
        let mut results = neurons.iter().zip(&slopes.each);
        for chunk in &batch.chunks {
            for (example, (neurons, &slope)) in chunk.examples().zip(&mut results) {
                let mut by_sums = Neurons::zeroed();
                for (side, slab) in [(0, 0), (0, 1), (1, 0), (1, 1)] {
                    let (clipped, row) =
                        (neurons[side].0[slab].floats(simd), output_row(&example, side));
                    let (mut by_sum, mut by_weight) =
                        (weights[slab][row].load(simd), self.outputs[slab][row].load(simd));
                    for half in 0..2 {
                        let scaled = clipped[half] * slope;
                        by_weight[half] =
                            (scaled * (1.0 / (ONE * ONE))).mul_add(clipped[half], by_weight[half]);
                        let flat = f32x16::splat(simd, 0.0);
                        by_sum[half] =
                            clipped[half].simd_lt(ONE).select(scaled * by_sum[half], flat);
                    }
                    self.outputs[slab][row] = Tile::of(by_weight);
                    by_sums[side].0[slab] = Packed::of(by_sum);
                }
                self.sparse.scatter(simd, &example, &by_sums);
            }
        }
    }

    /// Takes one slab's part of the rows of the men, of the biases and of the outputs.
    #[inline(always)]
    pub fn take_rows(&mut self, simd: impl Simd, slab: usize, rows: &mut Vec<Tile>) {
        rows.clear();
        for row in &mut self.sparse.men {
            rows.push(take(simd, &mut row.0[slab], &self.units[slab]));
        }
        rows.extend(std::mem::replace(&mut self.outputs[slab], Zeroable::zeroed()));
    }

    /// `None` if it is zero.
    #[inline(always)]
    pub fn take_relation(&mut self, simd: impl Simd, slab: usize, input: usize) -> Option<Tile> {
        let sums = &mut self.sparse.relations[input].0[slab];
        if sums.is_zero() { None } else { Some(take(simd, sums, &self.units[slab])) }
    }
}

#[inline(always)]
fn take(simd: impl Simd, sums: &mut Packed, units: &Tile) -> Tile {
    let (sums, units) = (std::mem::replace(sums, Packed::zeroed()).floats(simd), units.load(simd));
    Tile::of([sums[0] * units[0], sums[1] * units[1]])
}

/// The loss's slopes with respect to a batch's outputs.
pub struct Slopes {
    each: Vec<f32>,
    typical: f32,
}

impl Slopes {
    pub fn new(each: Vec<f32>) -> Self {
        let sizes = each.iter().map(|slope| slope.abs());
        let (mean, most) =
            (sizes.clone().sum::<f32>() / each.len() as f32, sizes.fold(0.0, f32::max));
        Self { each, typical: mean.max(most / STEEPEST).max(f32::EPSILON * f32::EPSILON) }
    }
}

#[inline(always)]
fn output_row(example: &Example, side: usize) -> usize {
    2 * example.bucket() + side
}
