//! The network in floating point, and its rounding to the engine's form.

use bytemuck::Zeroable;
use fearless_simd::{Level, dispatch};

use super::{
    sample::Example,
    slab::{Activation, Slab, Tile},
};
use crate::eval::nnue::{
    Experience, HIDDEN_ONE, LANES, MAX_HIDDEN_WEIGHT, MAX_OUTPUT_WEIGHT, Network, OUTPUT_BUCKETS,
    OUTPUT_ONE, SUM_ONE, Shape,
};

/// Weights within this limit still fit the engine's limits once they are rounded.
pub const MAX_WEIGHT: f32 = (MAX_HIDDEN_WEIGHT as f32 / HIDDEN_ONE as f32)
    .min(MAX_OUTPUT_WEIGHT as f32 / OUTPUT_ONE as f32);

pub struct Model {
    pub(super) shape: Shape,
    pub(super) slabs: Vec<Slab>,
    pub(super) output_biases: [f32; OUTPUT_BUCKETS],
    /// What the output is multiplied by before it is compared with a target. It stays in the trainer.
    pub(super) sharpness: f32,
}

impl Model {
    pub fn random(shape: Shape, rng: &mut fastrand::Rng) -> Self {
        let slabs = (0..shape.width() / LANES).map(|_| Slab::random(&shape, rng)).collect();
        Self { shape, slabs, output_biases: [0.0; OUTPUT_BUCKETS], sharpness: 1.0 }
    }

    pub fn from_network(network: &Network) -> Self {
        let (shape, (hidden, output, biases)) = (*network.shape(), network.weights());
        let count = shape.width() / LANES;
        let unrounded = |weights: &[i16], one: i16, slab| -> Vec<Tile> {
            let rows = weights.as_chunks().0.iter().skip(slab).step_by(count);
            rows.map(|row| Tile(row.map(|weight| f32::from(weight) / f32::from(one)))).collect()
        };
        let slab = |slab| Slab {
            rows: [unrounded(hidden, HIDDEN_ONE, slab), unrounded(output, OUTPUT_ONE, slab)]
                .concat(),
        };
        let output_biases = biases.map(|bias| bias as f32 / SUM_ONE);
        Self { shape, slabs: (0..count).map(slab).collect(), output_biases, sharpness: 1.0 }
    }

    pub fn to_network(&self, experience: Experience) -> Network {
        let rounded = |rows: std::ops::Range<usize>, one: i16| -> Vec<i16> {
            let weights = rows.flat_map(|row| self.slabs.iter().flat_map(move |s| s.rows[row].0));
            weights.map(|weight| (weight * f32::from(one)).round() as i16).collect()
        };
        let rows = self.shape.hidden_rows();
        let hidden = rounded(0..rows, HIDDEN_ONE);
        let output = rounded(rows..rows + Shape::OUTPUT_ROWS, OUTPUT_ONE);
        let biases = self.output_biases.map(|bias| (bias * SUM_ONE).round() as i32);
        Network::new(self.shape, (&hidden, &output, biases), experience)
            .expect("the optimiser keeps the weights within the limits")
    }

    /// The same function in a larger shape, or `None` if that cannot hold it. New king buckets are
    /// copies. New neurons start at random, and have no say yet.
    pub fn grown(&self, shape: Shape, rng: &mut fastrand::Rng) -> Option<Self> {
        let origins = shape.inputs.origins_in(&self.shape.inputs)?;
        let mut grown = Self { output_biases: self.output_biases, ..Self::random(shape, rng) };
        let (kept, new) = grown.slabs.split_at_mut_checked(self.slabs.len())?;
        for (slab, old) in kept.iter_mut().zip(&self.slabs) {
            let rows = origins.iter().copied().chain(old.inputs()..old.rows.len());
            slab.rows = rows.map(|origin| old.rows[origin]).collect();
        }
        new.iter_mut().for_each(|slab| slab.rows[shape.hidden_rows()..].fill(Tile::zeroed()));
        Some(grown)
    }

    /// 1.0 is a score of [`crate::eval::nnue::SCORE_ONE`].
    pub(super) fn output(&self, example: &Example) -> f32 {
        let (mut sum, unused) = (self.output_biases[example.bucket()], &mut Activation::zeroed());
        dispatch!(Level::new(), simd => for slab in &self.slabs {
            sum += slab.forward(simd, example, unused);
        });
        sum
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{
        chess::testing::random_positions,
        eval::nnue::{Accumulators, Inputs},
    };

    fn shape(king_buckets: u8, width: usize) -> Shape {
        Shape::new(Inputs::with_king_buckets(king_buckets), width).unwrap()
    }

    fn scores(model: &Model) -> Vec<i32> {
        let mut engine = Accumulators::new(model.to_network(Experience::default()).into(), 1);
        Vec::from_iter(random_positions(8, 1000).into_iter().map(|position| {
            engine.set_root(position.board());
            engine.evaluate(0, position.board(), position.turn())
        }))
    }

    #[test]
    fn growing_changes_no_score() {
        let rng = &mut fastrand::Rng::with_seed(8);
        for buckets in [1, 2] {
            let mut small = Model::random(shape(buckets, 64), rng);
            let rows = small.slabs.iter_mut().flat_map(|slab| &mut slab.rows);
            rows.flat_map(|row| &mut row.0).for_each(|weight| *weight += 0.05 * (rng.f32() - 0.5));
            let large = small.grown(shape(5, 128), rng).unwrap();
            assert_eq!(scores(&large), scores(&small));
            assert!(large.grown(shape(4, 128), rng).is_none());
            assert!(large.grown(shape(5, 96), rng).is_none());
        }
    }

    #[test]
    fn a_warm_start_loses_nothing() {
        let network = Network::embedded();
        assert!(Model::from_network(&network).to_network(network.experience) == *network);
    }
}
