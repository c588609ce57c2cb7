//! One step of gradient descent on one batch.

use bytemuck::Zeroable;
use fearless_simd::{Level, Simd, dispatch};
use rayon::prelude::*;

use super::{
    Model, Recipe,
    batch::{Batch, CHUNK},
    model::MAX_WEIGHT,
    passes::{Gradient, Neurons, Slopes, forward, rounded},
    recipe::LARGEST_BATCH,
    slab::{Slab, Tile},
    sparse::{SLABS, SparseLayer, table},
};
use crate::{
    app::training::{
        adam::{Moments, Step},
        sigmoid,
    },
    eval::nnue::{LANES, OUTPUT_BUCKETS, PIECE_SQUARES, Shape},
    memory::Table,
};

/// Smoothing is gentle enough to be done once in this many steps.
const SMOOTHING_INTERVAL: u64 = 8;

#[derive(Clone, Copy)]
pub struct Steps {
    adam: Step,
    smoothing: Option<f32>,
}

impl Steps {
    /// `number` counts from 1.
    pub fn new(recipe: &Recipe, number: u64, rate: f32) -> Self {
        let adam = Step::new(number, rate, recipe.weight_decay, MAX_WEIGHT);
        let smoothing = (number.is_multiple_of(SMOOTHING_INTERVAL))
            .then_some(SMOOTHING_INTERVAL as f32 * rate * recipe.smoothing);
        Self { adam, smoothing }
    }
}

/// What is kept from one step to the next.
pub struct Descent {
    /// Each is one thread's work at a time, so the number of threads changes no sum.
    groups: Vec<Group>,
    output_moments: [Moments; OUTPUT_BUCKETS],
}

impl Descent {
    pub fn new(model: &Model) -> Self {
        let group = |(slabs, weights): (&[Slab], _)| Group {
            neurons: table(LARGEST_BATCH),
            outputs: Vec::new(),
            gradient: Gradient::new(weights),
            slabs: slabs.iter().map(|slab| SlabDescent::new(slab, &model.shape)).collect(),
        };
        let groups = model.slabs.chunks(SLABS).zip(&model.rounded).map(group).collect();
        Self { groups, output_moments: Default::default() }
    }

    pub fn visit_moments(&mut self, mut visit: impl FnMut(&mut [Moments])) {
        for slab in self.groups.iter_mut().flat_map(|group| &mut group.slabs) {
            for rows in [&mut slab.moments, &mut slab.relation_moments, &mut slab.shared_moments] {
                visit(rows.as_flattened_mut());
            }
        }
        visit(&mut self.output_moments);
    }

    /// Moves the weights, and returns the batch's summed loss before that.
    pub fn step(&mut self, model: &mut Model, batch: &Batch, steps: Steps) -> f64 {
        let (loss, slopes, mut by_bias) = self.forward(model, batch);
        steps.adam.apply(&mut model.output_biases, &mut by_bias, &mut self.output_moments);
        // Those that see relations take longest, so they go first.
        let groups = (&mut self.groups, model.slabs.par_chunks_mut(SLABS), &mut model.rounded);
        groups.into_par_iter().rev().with_max_len(1).for_each(|(group, slabs, weights)| {
            dispatch!(Level::new(), simd => {
                group.gradient.find(simd, slabs, batch, (&group.neurons, &slopes));
                for (index, (descent, slab)) in group.slabs.iter_mut().zip(slabs).enumerate() {
                    descent.follow(simd, (&mut group.gradient, index), (slab, weights), steps);
                }
            });
        });
        loss
    }

    /// The summed loss, and the mean loss's slopes with respect to the outputs and to their biases.
    fn forward(&mut self, model: &Model, batch: &Batch) -> (f64, Slopes, [f32; OUTPUT_BUCKETS]) {
        let groups = (&mut self.groups, model.slabs.par_chunks(SLABS), &model.rounded);
        groups.into_par_iter().rev().with_max_len(1).for_each(|(group, slabs, weights)| {
            group.outputs.clear();
            group.outputs.resize(batch.size, 0.0);
            let results = group.neurons.chunks_mut(CHUNK).zip(group.outputs.chunks_mut(CHUNK));
            dispatch!(Level::new(), simd => for (chunk, (neurons, outputs)) in batch.chunks.iter().zip(results) {
                forward(simd, (slabs, weights), chunk, neurons, outputs);
            });
        });

        let (mut loss, mut by_bias) = (0.0, [0.0; OUTPUT_BUCKETS]);
        let slopes = batch.examples().enumerate().map(|(index, example)| {
            let parts = self.groups.iter().map(|group| group.outputs[index]);
            let output = model.output_biases[example.bucket()] + parts.sum::<f32>();
            let expected = sigmoid(model.sharpness * output);
            let error = expected - example.target;
            let steepness = model.sharpness * expected * (1.0 - expected);
            let slope = 2.0 * error * steepness / batch.size as f32;
            loss += f64::from(error * error);
            by_bias[example.bucket()] += slope;
            slope
        });
        let slopes = Slopes::new(slopes.collect());
        (loss, slopes, by_bias)
    }
}

/// For the slabs that share a sparse layer.
struct Group {
    /// One for each example of the batch, as are the outputs.
    neurons: Table<Neurons>,
    outputs: Vec<f32>,
    gradient: Gradient,
    slabs: Vec<SlabDescent>,
}

struct SlabDescent {
    /// Of the slab's `rows`.
    gradient: Vec<Tile>,
    moments: Vec<[Moments; LANES]>,
    relation_moments: Vec<[Moments; LANES]>,
    /// Those of what the king buckets learn together. Empty without king buckets.
    shared_moments: Vec<[Moments; LANES]>,
}

impl SlabDescent {
    fn new(slab: &Slab, shape: &Shape) -> Self {
        let at_rest = [Moments::default(); LANES];
        let shared_rows = if shape.inputs.king_buckets() > 1 { PIECE_SQUARES } else { 0 };
        Self {
            gradient: vec![Tile::zeroed(); slab.rows.len()],
            moments: vec![at_rest; slab.rows.len()],
            relation_moments: vec![at_rest; slab.relations.len()],
            shared_moments: vec![at_rest; shared_rows],
        }
    }

    /// Moves the slab that has this `index` in its group, and rounds it anew.
    #[inline(always)]
    fn follow(
        &mut self,
        simd: impl Simd,
        (gradient, index): (&mut Gradient, usize),
        (slab, weights): (&mut Slab, &mut SparseLayer),
        steps: Steps,
    ) {
        gradient.take_rows(simd, index, &mut self.gradient);
        self.move_rows(slab, steps);
        for (row, moved) in weights.men.iter_mut().zip(&slab.rows) {
            row.0[index] = rounded(simd, moved);
        }
        for (input, (row, moments)) in
            slab.relations.iter_mut().zip(&mut self.relation_moments).enumerate()
        {
            if let Some(mut slopes) = gradient.take_relation(simd, index, input) {
                steps.adam.apply(&mut row.0, &mut slopes.0, moments);
                weights.relations[input].0[index] = rounded(simd, row);
            }
        }
    }

    /// Only rows that the batch has touched move.
    #[inline(always)]
    fn move_rows(&mut self, slab: &mut Slab, steps: Steps) {
        self.move_buckets_together(slab, steps.adam);
        let rows = slab.rows.iter_mut().zip(&mut self.gradient);
        for ((row, gradient), moments) in rows.zip(&mut self.moments) {
            if gradient.0.iter().fold(0, |bits, slope| bits | slope.to_bits()) != 0 {
                steps.adam.apply(&mut row.0, &mut gradient.0, moments);
            }
        }
        if let Some(share) = steps.smoothing {
            slab.smooth(share);
        }
    }

    /// A king bucket alone sees too few positions, so all of them also take the step of a part that
    /// they share (a factoriser). That part needs no weights of its own.
    #[inline(always)]
    fn move_buckets_together(&mut self, slab: &mut Slab, step: Step) {
        for (first, moments) in self.shared_moments.iter_mut().enumerate() {
            let rows = (first..slab.inputs()).step_by(PIECE_SQUARES);
            let (mut gradient, mut change) = ([0.0; LANES], [0.0; LANES]);
            for row in rows.clone() {
                let slopes = gradient.iter_mut().zip(&self.gradient[row].0);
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

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{
        app::training::trainer::sample::Sample,
        chess::testing::random_positions,
        eval::nnue::{HIDDEN_ONE, Inputs, Network, RELATIONS},
    };

    /// In double precision and with no rounding, from a copy of each slab's rows and relations.
    fn plain_loss(model: &Model, weights: &[Vec<[f64; LANES]>], batch: &Batch) -> f64 {
        let (biases, mut loss) = (model.shape.inputs.count(), 0.0);
        for example in batch.examples() {
            let mut output = f64::from(model.output_biases[example.bucket()]);
            for (rows, side) in weights.iter().flat_map(|rows| [(rows, 0), (rows, 1)]) {
                let relations = &rows[biases + 1 + Shape::OUTPUT_ROWS..];
                let men = example.men.iter().map(|inputs| &rows[usize::from(inputs[side])]);
                let related = example
                    .relations
                    .iter()
                    .filter_map(|&input| relations.get(usize::from(input) ^ side));
                let active = men.chain(related).chain([&rows[biases]]);
                let sums = active.fold([0.0; LANES], |sums, row| {
                    std::array::from_fn(|lane| sums[lane] + row[lane])
                });
                let products = sums.iter().zip(rows[biases + 1 + 2 * example.bucket() + side]);
                output +=
                    products.map(|(sum, weight)| sum.clamp(0.0, 1.0).powi(2) * weight).sum::<f64>();
            }
            loss += (1.0 / (1.0 + (-output).exp()) - f64::from(example.target)).powi(2);
        }
        loss / batch.size as f64
    }

    #[test]
    fn the_gradient_matches_finite_differences() {
        let (mut rng, network) = (fastrand::Rng::with_seed(7), Network::embedded());
        let mut shape = *network.shape();
        shape.inputs = Inputs::with_king_buckets(2);
        let model = Model::from_network(&network).grown(shape, &mut rng).unwrap();
        let positions = random_positions(7, 20 * CHUNK).into_iter().step_by(17);
        let samples = Vec::from_iter(positions.map(|position| Sample::new(&position, rng.f32())));
        let (mut batch, mut descent) = (Batch::default(), Descent::new(&model));
        batch.refill(&samples, &shape);
        assert_eq!(batch.chunks.len(), 2);
        let (summed, slopes, _) = descent.forward(&model, &batch);

        let copy = |slab: &Slab| {
            slab.rows.iter().chain(&slab.relations).map(|row| row.0.map(f64::from)).collect()
        };
        let mut weights: Vec<Vec<_>> = model.slabs.iter().map(copy).collect();
        let loss = plain_loss(&model, &weights, &batch);
        assert!((summed / batch.size as f64 / loss - 1.0).abs() < 1e-4);

        let (index, inputs) = (model.slabs.len() - 1, shape.inputs.count());
        let (group, mut gradient) = (descent.groups.last_mut().unwrap(), Vec::new());
        dispatch!(Level::new(), simd => {
            group.gradient.find(simd, &model.slabs[index - 1..], &batch, (&group.neurons, &slopes));
            group.gradient.take_rows(simd, 1, &mut gradient);
            let relations = (0..RELATIONS).map(|input| group.gradient.take_relation(simd, 1, input));
            gradient.extend(relations.map(|row| row.unwrap_or(Tile::zeroed())));
        });
        let relations = inputs + 1 + Shape::OUTPUT_ROWS;
        for rows in
            [0..inputs, inputs..inputs + 1, inputs + 1..relations, relations..relations + RELATIONS]
        {
            let mut all =
                Vec::from_iter(rows.flat_map(|row| (0..LANES).map(move |lane| (row, lane))));
            all.retain(|&(row, lane)| gradient[row].0[lane] != 0.0);
            let (mut error, mut size) = (0.0, 0.0);
            for (row, lane) in rng.choose_multiple(all, 12) {
                let nudge = 1e-3 / f64::from(HIDDEN_ONE);
                weights[index][row][lane] += nudge;
                let slope = (plain_loss(&model, &weights, &batch) - loss) / nudge;
                weights[index][row][lane] -= nudge;
                error += (slope - f64::from(gradient[row].0[lane])).abs();
                size += slope.abs();
            }
            // The slopes are rounded, which is slight beside the noise of any batch.
            assert!(error < 0.05 * size, "{error} in {size}");
        }
    }

    #[test]
    fn what_one_king_bucket_sees_moves_them_all_and_itself_the_most() {
        let shape = Shape::new(Inputs::with_king_buckets(2), LANES).unwrap();
        let mut slab = Slab::of(vec![Tile::zeroed(); shape.hidden_rows() + Shape::OUTPUT_ROWS]);
        let (mut descent, step) =
            (SlabDescent::new(&slab, &shape), Step::new(1, 0.01, 0.0, MAX_WEIGHT));
        descent.gradient[100].0[0] = -1.0;
        let steps = Steps { adam: step, smoothing: None };
        descent.move_rows(&mut slab, steps);
        let hundredths = |row: usize| (100.0 * slab.rows[row].0[0]).round();
        assert_eq!([100, 100 + PIECE_SQUARES, 101].map(hundredths), [2.0, 1.0, 0.0]);
        assert_eq!(descent.gradient[100].0, [0.0; LANES]);
    }
}
