//! The network in floating point: its weights, its gradient, and rounding to the engine's form.

use bytemuck::{Pod, Zeroable};
use fearless_simd::{f32x16, prelude::*};

use super::sample::{Inputs, Sample};
use crate::eval::nnue::{
    HIDDEN_ONE, INPUTS, LANES, MAX_HIDDEN_WEIGHT, MAX_OUTPUT_WEIGHT, Network, OUTPUT_BUCKETS,
    OUTPUT_ONE, SUM_ONE,
};

/// Weights within this limit still fit the engine's limits once they are rounded.
pub const MAX_WEIGHT: f32 = (MAX_HIDDEN_WEIGHT as f32 / HIDDEN_ONE as f32)
    .min(MAX_OUTPUT_WEIGHT as f32 / OUTPUT_ONE as f32);

/// A run of neurons, which is summed in registers.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C, align(64))]
pub struct Tile([[f32; 16]; 2]);

const _: () = assert!(size_of::<Tile>() == LANES * size_of::<f32>());

type Registers<S> = [f32x16<S>; 2];

impl Tile {
    #[inline(always)]
    fn load<S: Simd>(&self, simd: S) -> Registers<S> {
        [f32x16::load_array_ref(simd, &self.0[0]), f32x16::load_array_ref(simd, &self.0[1])]
    }

    #[inline(always)]
    fn add<S: Simd>(&mut self, simd: S, terms: Registers<S>) {
        let [low, high] = self.load(simd);
        (low + terms[0]).store_array(&mut self.0[0]);
        (high + terms[1]).store_array(&mut self.0[1]);
    }
}

/// Weights, or their gradients. The rows are the engine's, followed by a tile of output biases.
#[derive(Clone)]
pub struct Model {
    /// The width in tiles.
    tiles: usize,
    values: Vec<Tile>,
}

/// Output buckets are smoothed this much harder than squares.
const BUCKET_SMOOTHING: f32 = 8.0;

const ROWS: usize = Network::HIDDEN_ROWS + Network::OUTPUT_ROWS;

/// The clipped neurons of one sample, kept between the forward and the backward pass.
pub struct Activations([Vec<Tile>; 2]);

impl Model {
    pub fn zeroed(width: usize) -> Self {
        let tiles = width / LANES;
        Self { tiles, values: vec![Tile::zeroed(); ROWS * tiles + 1] }
    }

    pub fn random(width: usize, rng: &mut fastrand::Rng) -> Self {
        let mut model = Self::zeroed(width);
        let (hidden, output) =
            model.values_mut()[..ROWS * width].split_at_mut(Network::HIDDEN_ROWS * width);
        hidden.fill_with(|| (2.0 * rng.f32() - 1.0) * 0.06);
        // Starts most neurons inside the range where they have a gradient.
        hidden[INPUTS * width..].fill(0.2);
        // The buckets start alike, and a position's value to one side is the other's loss.
        let first: Vec<f32> =
            (0..width).map(|_| (2.0 * rng.f32() - 1.0) / (width as f32).sqrt()).collect();
        let both_sides = first.iter().copied().chain(first.iter().map(|weight| -weight));
        output.iter_mut().zip(both_sides.cycle()).for_each(|(weight, value)| *weight = value);
        model
    }

    pub fn from_network(network: &Network) -> Self {
        let (hidden, output, biases) = network.weights();
        let unrounded = (hidden.iter().map(|&weight| f32::from(weight) / f32::from(HIDDEN_ONE)))
            .chain(output.iter().map(|&weight| f32::from(weight) / f32::from(OUTPUT_ONE)))
            .chain(biases.map(|bias| bias as f32 / SUM_ONE));
        let mut model = Self::zeroed(network.width());
        model.values_mut().iter_mut().zip(unrounded).for_each(|(weight, value)| *weight = value);
        model
    }

    /// The same function with more neurons. The new ones start at random, and have no say yet.
    pub fn widened(&self, width: usize, rng: &mut fastrand::Rng) -> Self {
        let mut wider = Self::random(width, rng);
        wider.values_mut()[Network::HIDDEN_ROWS * width..].fill(0.0);
        // The tile of output biases is a last, short row.
        for (wide, row) in wider.values.chunks_mut(wider.tiles).zip(self.values.chunks(self.tiles))
        {
            wide[..row.len()].copy_from_slice(row);
        }
        wider
    }

    pub fn to_network(&self) -> Network {
        let (hidden, rest) = self.values().split_at(Network::HIDDEN_ROWS * self.width());
        let (output, biases) = rest.split_at(Network::OUTPUT_ROWS * self.width());
        let rounded = |weights: &[f32], one: i16| -> Vec<i16> {
            weights.iter().map(|weight| (weight * f32::from(one)).round() as i16).collect()
        };
        let biases = std::array::from_fn(|bucket| (biases[bucket] * SUM_ONE).round() as i32);
        Network::new(&rounded(hidden, HIDDEN_ONE), &rounded(output, OUTPUT_ONE), biases)
            .expect("the optimiser keeps the weights within the limits")
    }

    /// Moves each square's weights towards its neighbours', and each bucket's towards the next.
    ///
    /// Like squares have like values, which a small set of games cannot show by itself.
    pub fn smooth(&mut self, share: f32) {
        let width = self.width();
        let (by_square, by_bucket) = (share.min(0.5), (BUCKET_SMOOTHING * share).min(0.5));
        let mut blend = |first: usize, second: usize, share: f32| {
            let (low, high) = self.values_mut().split_at_mut(second * width);
            for (a, b) in low[first * width..][..width].iter_mut().zip(high) {
                let flow = share * (*b - *a);
                (*a, *b) = (*a + flow, *b - flow);
            }
        };
        for input in 0..INPUTS {
            if input % 8 < 7 {
                blend(input, input + 1, by_square);
            }
            if input % 64 < 56 {
                blend(input, input + 8, by_square);
            }
        }
        for row in Network::HIDDEN_ROWS..ROWS - 2 {
            blend(row, row + 2, by_bucket);
        }
    }

    pub fn width(&self) -> usize {
        self.tiles * LANES
    }

    pub fn values(&self) -> &[f32] {
        bytemuck::cast_slice(&self.values)
    }

    pub fn values_mut(&mut self) -> &mut [f32] {
        bytemuck::cast_slice_mut(&mut self.values)
    }

    pub fn activations(&self) -> Activations {
        Activations(std::array::from_fn(|_| vec![Tile::zeroed(); self.tiles]))
    }

    #[inline(always)]
    fn output_start(&self, bucket: usize, side: usize) -> usize {
        (Network::HIDDEN_ROWS + 2 * bucket + side) * self.tiles
    }

    #[inline(always)]
    fn bias_index(&self, bucket: usize) -> usize {
        ROWS * self.width() + bucket % OUTPUT_BUCKETS
    }

    /// The output, where 1.0 is a score of [`crate::eval::nnue::SCORE_ONE`].
    #[inline(always)]
    pub fn forward<S: Simd>(
        &self,
        simd: S,
        sample: &Sample,
        inputs: &Inputs,
        activations: &mut Activations,
    ) -> f32 {
        let mut total = f32x16::splat(simd, 0.0);
        for (side, (inputs, activations)) in inputs.iter().zip(&mut activations.0).enumerate() {
            let output_start = self.output_start(sample.bucket(), side);
            for (tile, activation) in activations.iter_mut().enumerate() {
                let mut sums = self.values[INPUTS * self.tiles + tile].load(simd);
                for &input in inputs {
                    let [low, high] =
                        self.values[usize::from(input) * self.tiles + tile].load(simd);
                    sums = [sums[0] + low, sums[1] + high];
                }
                let weights = self.values[output_start + tile].load(simd);
                for half in 0..2 {
                    let clipped = sums[half].max(0.0).min(1.0);
                    clipped.store_array(&mut activation.0[half]);
                    total = (clipped * clipped).mul_add(weights[half], total);
                }
            }
        }
        total.reduce_sum() + self.values()[self.bias_index(sample.bucket())]
    }

    /// Adds to `gradient`, given the loss's slope with respect to the output.
    #[inline(always)]
    pub fn backward<S: Simd>(
        &self,
        simd: S,
        sample: &Sample,
        (inputs, activations): (&Inputs, &Activations),
        slope: f32,
        gradient: &mut Self,
    ) {
        gradient.values_mut()[self.bias_index(sample.bucket())] += slope;
        let (tiles, sums) = (self.tiles, gradient.values.as_mut_slice());
        for (side, (inputs, activations)) in inputs.iter().zip(&activations.0).enumerate() {
            let output_start = self.output_start(sample.bucket(), side);
            for (tile, activation) in activations.iter().enumerate() {
                let clipped = activation.load(simd);
                let weights = self.values[output_start + tile].load(simd);
                let (mut by_weight, mut by_neuron) = (clipped, clipped);
                for half in 0..2 {
                    let scaled = clipped[half] * slope;
                    by_weight[half] = scaled * clipped[half];
                    let flat = f32x16::splat(simd, 0.0);
                    by_neuron[half] =
                        clipped[half].simd_lt(1.0).select(scaled * weights[half] * 2.0, flat);
                }
                sums[output_start + tile].add(simd, by_weight);
                sums[INPUTS * tiles + tile].add(simd, by_neuron);
                for &input in inputs {
                    sums[usize::from(input) * tiles + tile].add(simd, by_neuron);
                }
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use fearless_simd::{Level, dispatch};

    use super::*;
    use crate::chess::testing::{KIWIPETE, position};

    #[test]
    fn the_gradient_matches_finite_differences() {
        let mut model = Model::random(32, &mut fastrand::Rng::with_seed(7));
        let sample = Sample::new(&position(KIWIPETE), 0.5);
        let (inputs, mut gradient) = (sample.inputs(), Model::zeroed(32));
        let mut activations = model.activations();
        dispatch!(Level::new(), simd => {
            let output = model.forward(simd, &sample, &inputs, &mut activations);
            model.backward(simd, &sample, (&inputs, &activations), 1.0, &mut gradient);
            for (index, &expected) in gradient.values().iter().enumerate() {
                let original = model.values()[index];
                model.values_mut()[index] += 1e-3;
                let slope = (model.forward(simd, &sample, &inputs, &mut activations) - output) / 1e-3;
                model.values_mut()[index] = original;
                assert!((slope - expected).abs() < 2e-3, "weight {index}: {slope}, not {expected}");
            }
        });
        assert!(gradient.values().iter().filter(|&&slope| slope != 0.0).count() > 500);
    }

    #[test]
    fn widening_leaves_the_output_as_it_was() {
        let narrow = Model::from_network(&Network::embedded());
        let wide = narrow.widened(narrow.width() + 64, &mut fastrand::Rng::with_seed(8));
        let sample = Sample::new(&position(KIWIPETE), 0.5);
        let output = |model: &Model| dispatch!(Level::new(), simd => model.forward(simd, &sample, &sample.inputs(), &mut model.activations()));
        assert_eq!((wide.width(), output(&wide)), (narrow.width() + 64, output(&narrow)));
    }

    #[test]
    fn a_warm_start_loses_nothing() {
        let network = Network::embedded();
        assert!(Model::from_network(&network).to_network() == *network);
    }
}
