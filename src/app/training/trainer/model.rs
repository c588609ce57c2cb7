//! The network in floating point, and its rounding to the engine's form.

use bytemuck::{Zeroable, cast_slice_mut};
use fearless_simd::{Level, dispatch};

use super::{
    batch::{CHUNK, Chunk},
    passes::{Neurons, forward, rounded},
    slab::{Slab, Tile},
    sparse::{SLABS, SparseLayer},
};
use crate::eval::nnue::{
    Experience, HIDDEN_ONE, LANES, MAX_HIDDEN_WEIGHT, MAX_OUTPUT_WEIGHT, Network, OUTPUT_BUCKETS,
    OUTPUT_ONE, RELATIONS, SUM_ONE, Shape, Weights,
};

/// Weights within this limit still fit the engine's limits once they are rounded.
pub const MAX_WEIGHT: f32 = (MAX_HIDDEN_WEIGHT as f32 / HIDDEN_ONE as f32)
    .min(MAX_OUTPUT_WEIGHT as f32 / OUTPUT_ONE as f32);

pub struct Model {
    pub(super) shape: Shape,
    pub(super) slabs: Vec<Slab>,
    /// The slabs' first layer, as the forward pass reads it.
    pub(super) rounded: Vec<SparseLayer>,
    pub(super) output_biases: [f32; OUTPUT_BUCKETS],
    /// What the output is multiplied by before it is compared with a target. It stays in the trainer.
    pub sharpness: f32,
}

impl Model {
    /// Neurons that are to see relations, and have no weights for them yet, get zeros.
    fn new(shape: Shape, mut slabs: Vec<Slab>, output_biases: [f32; OUTPUT_BUCKETS]) -> Self {
        for slab in &mut slabs[shape.plain_blocks()..] {
            slab.relations.resize(RELATIONS, Tile::zeroed());
        }
        Self { shape, rounded: round(&slabs, &shape), slabs, output_biases, sharpness: 1.0 }
    }

    pub(super) fn visit_weights(&mut self, mut visit: impl FnMut(&mut [f32])) {
        for Slab { rows, relations } in &mut self.slabs {
            visit(cast_slice_mut(rows));
            visit(cast_slice_mut(relations));
        }
        visit(&mut self.output_biases);
        self.rounded = round(&self.slabs, &self.shape);
    }

    pub fn random(shape: Shape, rng: &mut fastrand::Rng) -> Self {
        let slabs = (0..shape.width() / LANES).map(|_| Slab::random(&shape, rng)).collect();
        Self::new(shape, slabs, [0.0; OUTPUT_BUCKETS])
    }

    pub fn from_network(network: &Network) -> Self {
        let (shape, weights) = (*network.shape(), network.weights());
        let count = shape.width() / LANES;
        let unrounded = |weights: &[i16], one: i16| -> Vec<Tile> {
            let rows = weights.as_chunks().0.iter();
            rows.map(|row| Tile(row.map(|weight| f32::from(weight) / f32::from(one)))).collect()
        };
        let tiles =
            [unrounded(weights.hidden, HIDDEN_ONE), unrounded(weights.output, OUTPUT_ONE)].concat();
        let slab = |slab| Slab::of(tiles.iter().copied().skip(slab).step_by(count).collect());
        let mut slabs = Vec::from_iter((0..count).map(slab));
        let related = &mut slabs[shape.plain_blocks()..];
        for (slab, weights) in related.iter_mut().zip(weights.relations.chunks(RELATIONS * LANES)) {
            slab.relations = unrounded(weights, HIDDEN_ONE);
        }
        Self::new(shape, slabs, weights.output_biases.map(|bias| bias as f32 / SUM_ONE))
    }

    pub fn to_network(&self, experience: Experience) -> Network {
        fn rounded<'a>(tiles: impl Iterator<Item = &'a Tile>, one: i16) -> Vec<i16> {
            let weights = tiles.flat_map(|tile| tile.0);
            weights.map(|weight| (weight * f32::from(one)).round() as i16).collect()
        }
        let whole = |row: usize| self.slabs.iter().map(move |slab| &slab.rows[row]);
        let rows = self.shape.hidden_rows();
        let weights = Weights {
            hidden: &rounded((0..rows).flat_map(whole), HIDDEN_ONE),
            relations: &rounded(self.slabs.iter().flat_map(|slab| &slab.relations), HIDDEN_ONE),
            output: &rounded((rows..rows + Shape::OUTPUT_ROWS).flat_map(whole), OUTPUT_ONE),
            output_biases: self.output_biases.map(|bias| (bias * SUM_ONE).round() as i32),
        };
        Network::new(self.shape, weights, experience)
            .expect("the optimiser keeps the weights within the limits")
    }

    /// The same function in a larger shape, or `None` if that cannot hold it. New king buckets are
    /// copies. New neurons are split off old ones of their kind, since random ones seldom find work
    /// beside trained ones, and fall silent.
    pub fn grown(&self, shape: Shape, rng: &mut fastrand::Rng) -> Option<Self> {
        let origins = shape.inputs.origins_in(&self.shape.inputs)?;
        let added = shape.width().checked_sub(self.shape.width())? / LANES;
        let added_related = added.min(shape.related().checked_sub(self.shape.related())? / LANES);
        let (plain, related) = self.slabs.split_at(self.shape.plain_blocks());
        let mut slabs = Vec::new();
        for (old, added) in [(plain, added - added_related), (related, added_related)] {
            let mut kind = Vec::from_iter(old.iter().map(|slab| slab.with_inputs(&origins)));
            for index in 0..added {
                let new = match index.checked_rem(old.len()) {
                    Some(parent) => kind[parent].split(rng),
                    None => Slab::random(&shape, rng).muted(),
                };
                kind.push(new);
            }
            slabs.extend(kind);
        }
        Some(Self::new(shape, slabs, self.output_biases))
    }

    /// One for each example, where 1.0 is a score of [`crate::eval::nnue::SCORE_ONE`].
    pub(super) fn outputs(&self, chunk: &Chunk) -> Vec<f32> {
        let mut outputs =
            Vec::from_iter(chunk.examples().map(|example| self.output_biases[example.bucket()]));
        let unused = &mut vec![Neurons::zeroed(); CHUNK];
        dispatch!(Level::new(), simd => for group in self.slabs.chunks(SLABS).zip(&self.rounded) {
            forward(simd, group, chunk, unused, &mut outputs);
        });
        outputs
    }
}

fn round(slabs: &[Slab], shape: &Shape) -> Vec<SparseLayer> {
    let layers = slabs.chunks(SLABS).map(|slabs| {
        let relations = slabs[slabs.len() - 1].relations.len();
        let mut layer = SparseLayer::zeroed(shape.hidden_rows(), relations);
        for (index, slab) in slabs.iter().enumerate() {
            let men = layer.men.iter_mut().zip(&slab.rows);
            let rows = men.chain(layer.relations.iter_mut().zip(&slab.relations));
            dispatch!(Level::new(), simd => for (row, weights) in rows {
                row.0[index] = rounded(simd, weights);
            });
        }
        layer
    });
    layers.collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{
        app::training::trainer::sample::Sample,
        chess::testing::{KIWIPETE, position, random_positions},
        eval::nnue::{Accumulators, Inputs},
    };

    fn shape(king_buckets: u8, width: usize, related: usize) -> Shape {
        let plain = Shape::new(Inputs::with_king_buckets(king_buckets), width).unwrap();
        plain.with_related(related).unwrap()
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
        for (buckets, related, more_related) in
            [(1, 0, 0), (2, 0, 96), (1, 32, 32), (2, 32, 128), (1, 32, 64), (1, 64, 64)]
        {
            let mut small = Model::random(shape(buckets, 64, related), rng);
            let rows =
                small.slabs.iter_mut().flat_map(|s| s.rows.iter_mut().chain(&mut s.relations));
            rows.flat_map(|row| &mut row.0).for_each(|weight| *weight += 0.05 * (rng.f32() - 0.5));
            let large = small.grown(shape(5, 128, more_related), rng).unwrap();
            assert_eq!(scores(&large), scores(&small));
            assert!(large.grown(shape(4, 128, 128), rng).is_none());
            assert!(large.grown(shape(5, 96, 96), rng).is_none());
            assert_eq!(large.grown(shape(5, 128, 0), rng).is_none(), more_related > 0);
        }
    }

    #[test]
    fn added_neurons_start_with_a_say_of_their_own() {
        let rng = &mut fastrand::Rng::with_seed(9);
        let grown = Model::random(shape(1, 64, 32), rng).grown(shape(1, 192, 96), rng).unwrap();
        let chunk = Chunk::of(&[Sample::new(&position(KIWIPETE), 0.5)], &grown.shape);
        let mut parts = vec![0.0];
        for slab in &grown.slabs {
            let alone = shape(1, LANES, slab.relations.len().min(LANES));
            let part = Model::new(alone, vec![slab.clone()], [0.0; _]).outputs(&chunk)[0];
            assert!(!parts.contains(&part), "{part} after {parts:?}");
            parts.push(part);
        }
    }

    #[test]
    fn a_warm_start_loses_nothing() {
        let network = Network::embedded();
        assert!(Model::from_network(&network).to_network(network.experience) == *network);
    }
}
