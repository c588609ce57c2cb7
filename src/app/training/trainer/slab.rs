//! A few neurons with all their weights: the trainer's unit of work.
//!
//! A slab fits in the processor's cache where a whole network does not, so a batch goes through a few
//! slabs at a time. Slabs share nothing but the sum of their outputs.

use bytemuck::{Pod, Zeroable};
use fearless_simd::{f32x16, prelude::*};

use crate::eval::nnue::{LANES, OUTPUT_ONE, PIECE_SQUARES, Shape};

/// Output buckets are smoothed this much harder than squares.
const BUCKET_SMOOTHING: f32 = 8.0;

/// A number for each of a slab's neurons.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C, align(64))]
pub struct Tile(pub [f32; LANES]);

pub type Halves<S> = [f32x16<S>; 2];

impl Tile {
    #[inline(always)]
    pub fn of<S: Simd>([low, high]: Halves<S>) -> Self {
        bytemuck::cast([low.to_array(), high.to_array()])
    }

    #[inline(always)]
    pub fn load<S: Simd>(&self, simd: S) -> Halves<S> {
        let (low, high) = self.0.split_at(LANES / 2);
        [f32x16::from_slice(simd, low), f32x16::from_slice(simd, high)]
    }
}

#[derive(Clone)]
pub struct Slab {
    /// As the engine has them: inputs, biases and outputs.
    pub rows: Vec<Tile>,
    /// Empty unless these neurons see relations.
    pub relations: Vec<Tile>,
}

impl Slab {
    pub fn of(rows: Vec<Tile>) -> Self {
        Self { rows, relations: Vec::new() }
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
        Self::of([inputs.repeat(shape.inputs.king_buckets()), biases, outputs].concat())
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

    #[inline(always)]
    pub fn output_rows(&self) -> &[Tile; Shape::OUTPUT_ROWS] {
        self.rows.last_chunk().expect("output rows")
    }

    /// How many rows belong to inputs. The biases come next.
    #[inline(always)]
    pub fn inputs(&self) -> usize {
        self.rows.len() - Shape::OUTPUT_ROWS - 1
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
