//! A few neurons with all their weights: the trainer's unit of work.
//!
//! A slab fits in the processor's cache where a whole network does not, so a batch goes through
//! one slab at a time. Slabs share nothing but the sum of their outputs, so each has one thread.

use bytemuck::{Pod, Zeroable};
use fearless_simd::{f32x16, prelude::*};

use super::sample::Example;
use crate::eval::nnue::{LANES, OUTPUT_ONE, PIECE_SQUARES, Shape};

/// Output buckets are smoothed this much harder than squares.
const BUCKET_SMOOTHING: f32 = 8.0;

/// A number for each of a slab's neurons.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C, align(64))]
pub struct Tile(pub [f32; LANES]);

type Registers<S> = [f32x16<S>; 2];

impl Tile {
    #[inline(always)]
    fn load<S: Simd>(&self, simd: S) -> Registers<S> {
        let (low, high) = self.0.split_at(LANES / 2);
        [f32x16::from_slice(simd, low), f32x16::from_slice(simd, high)]
    }

    #[inline(always)]
    fn store<S: Simd>(&mut self, values: Registers<S>) {
        let (low, high) = self.0.split_at_mut(LANES / 2);
        values[0].store_slice(low);
        values[1].store_slice(high);
    }

    #[inline(always)]
    fn add<S: Simd>(&mut self, simd: S, terms: Registers<S>) {
        let [low, high] = self.load(simd);
        self.store([low + terms[0], high + terms[1]]);
    }
}

/// What a slab made of one example, kept between the forward and the backward pass: its clipped
/// neurons for the side to move, and for the other.
pub type Activation = [Tile; 2];

/// Weights, or their gradients, in the engine's rows: inputs, biases and outputs.
#[derive(Clone)]
pub struct Slab {
    pub rows: Vec<Tile>,
    /// Empty unless these neurons see relations.
    pub relations: Vec<Tile>,
}

impl Slab {
    pub fn zeroed_like(&self) -> Self {
        let zeroed = |rows: &[Tile]| vec![Tile::zeroed(); rows.len()];
        Self { rows: zeroed(&self.rows), relations: zeroed(&self.relations) }
    }

    pub fn random(shape: &Shape, rng: &mut fastrand::Rng) -> Self {
        let mut tile = |limit: f32| Tile(std::array::from_fn(|_| (2.0 * rng.f32() - 1.0) * limit));
        // Buckets start alike, those of the king and those of the output.
        let inputs: Vec<_> = (0..PIECE_SQUARES).map(|_| tile(0.06)).collect();
        // Starts most neurons inside the range where they have a gradient.
        let biases = vec![Tile([0.2; LANES])];
        // A position's value to one side is the other's loss.
        let ours = tile(1.0 / (shape.width() as f32).sqrt());
        let outputs = [ours, Tile(ours.0.map(|weight| -weight))].repeat(Shape::OUTPUT_ROWS / 2);
        Self {
            rows: [inputs.repeat(shape.inputs.king_buckets()), biases, outputs].concat(),
            relations: Vec::new(),
        }
    }

    /// A copy in which each input has the weights of its origin here.
    pub fn with_inputs(&self, origins: &[usize]) -> Self {
        let rows = origins.iter().copied().chain(self.inputs()..self.rows.len());
        Self { rows: rows.map(|row| self.rows[row]).collect(), relations: self.relations.clone() }
    }

    /// With no say in the output yet.
    pub fn muted(mut self) -> Self {
        self.outputs().fill(0.0);
        self
    }

    /// Hands a random share of each output weight to a twin, so that the two learn apart. The
    /// shares are whole steps of the engine's weights, so their sum survives rounding.
    pub fn split(&mut self, rng: &mut fastrand::Rng) -> Self {
        let (mut twin, one) = (self.clone(), f32::from(OUTPUT_ONE));
        for (kept, given) in self.outputs().iter_mut().zip(twin.outputs()) {
            *given = (*kept * rng.f32() * one).round() / one;
            *kept -= *given;
        }
        twin
    }

    fn outputs(&mut self) -> &mut [f32] {
        let first = self.inputs() + 1;
        bytemuck::cast_slice_mut(&mut self.rows[first..])
    }

    /// How many rows belong to inputs. The biases come next.
    #[inline(always)]
    pub fn inputs(&self) -> usize {
        self.rows.len() - Shape::OUTPUT_ROWS - 1
    }

    #[inline(always)]
    fn output_row(&self, example: &Example, side: usize) -> usize {
        self.inputs() + 1 + 2 * example.bucket() + side
    }

    /// The rows of `relations` that a side sees.
    #[inline(always)]
    fn related<'a>(
        &self,
        example: &'a Example,
        side: usize,
    ) -> impl Iterator<Item = usize> + use<'a> {
        let inputs = if self.relations.is_empty() { &[] } else { example.relations.as_slice() };
        inputs.iter().map(move |&input| usize::from(input) ^ side)
    }

    /// This slab's part of the output.
    #[inline(always)]
    pub fn forward<S: Simd>(&self, simd: S, example: &Example, activation: &mut Activation) -> f32 {
        let mut total = f32x16::splat(simd, 0.0);
        for (side, inputs) in example.active.iter().enumerate() {
            let mut sums = self.rows[self.inputs()].load(simd);
            for &input in inputs {
                let [low, high] = self.rows[usize::from(input)].load(simd);
                sums = [sums[0] + low, sums[1] + high];
            }
            for input in self.related(example, side) {
                let [low, high] = self.relations[input].load(simd);
                sums = [sums[0] + low, sums[1] + high];
            }
            let weights = self.rows[self.output_row(example, side)].load(simd);
            for half in 0..2 {
                sums[half] = sums[half].max(0.0).min(1.0);
                total = (sums[half] * sums[half]).mul_add(weights[half], total);
            }
            activation[side].store(sums);
        }
        total.reduce_sum()
    }

    /// Adds to `gradient`, given the loss's slope with respect to the output.
    #[inline(always)]
    pub fn backward<S: Simd>(
        &self,
        simd: S,
        (example, activation): (&Example, &Activation),
        slope: f32,
        gradient: &mut Self,
    ) {
        let sums = gradient.rows.as_mut_slice();
        for (side, inputs) in example.active.iter().enumerate() {
            let clipped = activation[side].load(simd);
            let weights = self.rows[self.output_row(example, side)].load(simd);
            let (mut by_weight, mut by_neuron) = (clipped, clipped);
            for half in 0..2 {
                let scaled = clipped[half] * slope;
                by_weight[half] = scaled * clipped[half];
                let flat = f32x16::splat(simd, 0.0);
                by_neuron[half] =
                    clipped[half].simd_lt(1.0).select(scaled * weights[half] * 2.0, flat);
            }
            sums[self.output_row(example, side)].add(simd, by_weight);
            sums[self.inputs()].add(simd, by_neuron);
            for &input in inputs {
                sums[usize::from(input)].add(simd, by_neuron);
            }
            for input in self.related(example, side) {
                gradient.relations[input].add(simd, by_neuron);
            }
        }
    }

    /// Moves each square's weights towards its neighbours', and each bucket's towards the next.
    ///
    /// Like squares have like values, which a small set of games cannot show by itself.
    #[inline(always)]
    pub fn smooth(&mut self, share: f32) {
        let (by_square, by_bucket) = (share.min(0.5), (BUCKET_SMOOTHING * share).min(0.5));
        for input in 0..self.inputs() {
            if input % 8 < 7 {
                self.blend([input, input + 1], by_square);
            }
            if input % 64 < 56 {
                self.blend([input, input + 8], by_square);
            }
        }
        for row in self.inputs() + 1..self.rows.len() - 2 {
            self.blend([row, row + 2], by_bucket);
        }
    }

    #[inline(always)]
    fn blend(&mut self, rows: [usize; 2], share: f32) {
        let [first, second] = self.rows.get_disjoint_mut(rows).expect("two rows");
        for (a, b) in first.0.iter_mut().zip(&mut second.0) {
            let flow = share * (*b - *a);
            (*a, *b) = (*a + flow, *b - flow);
        }
    }
}

#[cfg(test)]
mod tests {
    use fearless_simd::{Level, dispatch};

    use super::*;
    use crate::{
        app::training::trainer::sample::Sample,
        chess::testing::{KIWIPETE, position},
        eval::nnue::{Inputs, RELATIONS},
    };

    #[test]
    fn the_gradient_matches_finite_differences() {
        let shape =
            Shape::new(Inputs::with_king_buckets(2), LANES).unwrap().with_related(LANES).unwrap();
        let mut slab = Slab::random(&shape, &mut fastrand::Rng::with_seed(7));
        slab.relations = vec![Tile([0.001; LANES]); RELATIONS];
        let example = Sample::new(&position(KIWIPETE), 0.5).unpack(&shape);
        let (mut gradient, mut activation) = (slab.zeroed_like(), Activation::zeroed());
        dispatch!(Level::new(), simd => {
            let output = slab.forward(simd, &example, &mut activation);
            slab.backward(simd, (&example, &activation), 1.0, &mut gradient);
            let parts: [fn(&mut Slab) -> &mut [Tile]; 2] = [|s| &mut s.rows, |s| &mut s.relations];
            for part in parts {
                for (row, lane) in (0..part(&mut slab).len() * LANES).map(|at| (at / LANES, at % LANES)) {
                    let (original, expected) = (part(&mut slab)[row], part(&mut gradient)[row].0[lane]);
                    part(&mut slab)[row].0[lane] += 1e-3;
                    let slope = (slab.forward(simd, &example, &mut activation) - output) / 1e-3;
                    part(&mut slab)[row] = original;
                    assert!((slope - expected).abs() < 2e-3, "row {row}: {slope}, not {expected}");
                }
            }
        });
        let slopes = gradient.rows.iter().flat_map(|row| row.0);
        assert!(slopes.filter(|&slope| slope != 0.0).count() > 500);
    }
}
