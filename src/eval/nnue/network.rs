//! A quantised network, and the limits that keep its arithmetic from overflowing.

use std::sync::{Arc, OnceLock};

use super::{
    LANES, MAX_ACTIVE, OUTPUT_BUCKETS, RELATIONS, Shape,
    kernels::{self, Block},
    shape::MAX_WIDTH,
};
use crate::eval::WinModel;

/// What 1.0 is stored as in the output weights.
pub const OUTPUT_ONE: i16 = 256;
/// What 1.0 is stored as in the output biases, and in the sum that they are added to.
pub const SUM_ONE: f32 = kernels::ACTIVATION_ONE * OUTPUT_ONE as f32;
/// The score of an output of 1.0.
pub const SCORE_ONE: f32 = 300.0;

/// A bias and a full board of such weights still fit sixteen bits.
pub const MAX_HIDDEN_WEIGHT: i16 = i16::MAX / (MAX_ACTIVE as i16 + 1);
/// Both sides' neurons at the greatest width, fully active, still fit 32 bits.
pub const MAX_OUTPUT_WEIGHT: i16 =
    (i32::MAX / (2 * MAX_WIDTH as i32 * kernels::ACTIVATION_ONE as i32)) as i16;

/// What a network knows of itself, beside its weights.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Experience {
    pub win_model: WinModel,
    /// How many it has learnt from. A file of format 1 does not say, and counts as none.
    pub positions: u64,
}

impl Experience {
    pub fn after(self, positions: u64) -> Self {
        Self { positions: self.positions.saturating_add(positions), ..self }
    }
}

/// Each part is row after row.
#[derive(Clone, Copy, PartialEq)]
pub struct Weights<'a> {
    pub hidden: &'a [i16],
    /// All the rows for the first block of neurons that sees relations, then for the next.
    pub relations: &'a [i16],
    pub output: &'a [i16],
    pub output_biases: [i32; OUTPUT_BUCKETS],
}

#[derive(Clone, Debug, PartialEq)]
pub struct Network {
    shape: Shape,
    /// The width in blocks.
    pub(super) blocks: usize,
    hidden: Vec<Block>,
    relations: Vec<Block>,
    output: Vec<Block>,
    output_biases: [i32; OUTPUT_BUCKETS],
    pub experience: Experience,
}

#[derive(Debug, thiserror::Error)]
#[error("a weight of the {0} layer is so large that the sums could overflow")]
pub struct Overflow(&'static str);

impl Network {
    pub fn new(
        shape: Shape,
        Weights { hidden, relations, output, output_biases }: Weights,
        experience: Experience,
    ) -> Result<Self, Overflow> {
        assert_eq!(hidden.len(), shape.width() * shape.hidden_rows());
        assert_eq!(relations.len(), shape.related() * RELATIONS);
        assert_eq!(output.len(), shape.width() * Shape::OUTPUT_ROWS);
        let aligned = |weights: &[i16], limit: i16, layer| {
            if weights.iter().any(|weight| !(-limit..=limit).contains(weight)) {
                return Err(Overflow(layer));
            }
            Ok(weights.as_chunks().0.iter().copied().map(Block).collect())
        };
        Ok(Self {
            shape,
            blocks: shape.width() / LANES,
            hidden: aligned(hidden, MAX_HIDDEN_WEIGHT, "hidden")?,
            relations: aligned(relations, MAX_HIDDEN_WEIGHT, "hidden")?,
            output: aligned(output, MAX_OUTPUT_WEIGHT, "output")?,
            output_biases,
            experience,
        })
    }

    /// The network that is compiled in.
    pub fn embedded() -> Arc<Self> {
        static NETWORK: OnceLock<Arc<Network>> = OnceLock::new();
        let read = || {
            let file = include_bytes!(env!("EMBEDDED_NETWORK"));
            if cfg!(not(target_arch = "wasm32")) {
                return Self::from_bytes(file);
            }
            // There, `build.rs` has put the even bytes first.
            let (even, odd) = file.split_at(file.len() / 2);
            let pairs = even.iter().zip(odd).map(|(&even, &odd)| [even, odd]);
            Self::from_bytes(Vec::from_iter(pairs).as_flattened())
        };
        NETWORK.get_or_init(|| Arc::new(read().expect("the embedded network is valid"))).clone()
    }

    #[inline(always)]
    pub fn shape(&self) -> &Shape {
        &self.shape
    }

    pub fn weights(&self) -> Weights<'_> {
        Weights {
            hidden: bytemuck::cast_slice(&self.hidden),
            relations: bytemuck::cast_slice(&self.relations),
            output: bytemuck::cast_slice(&self.output),
            output_biases: self.output_biases,
        }
    }

    #[inline(always)]
    pub(super) fn row(&self, input: usize) -> &[Block] {
        &self.hidden[input * self.blocks..][..self.blocks]
    }

    #[inline(always)]
    pub(super) fn relation_rows<const BLOCKS: usize>(
        &self,
        first: usize,
    ) -> &[[Block; RELATIONS]; BLOCKS] {
        let by_block = &self.relations.as_chunks().0[first - self.shape.plain_blocks()..];
        by_block.first_chunk().expect("blocks that see relations")
    }

    pub(super) fn biases(&self) -> &[Block] {
        self.row(self.shape.inputs.count())
    }

    /// The output weights for the side to move and for the other.
    #[inline(always)]
    pub(super) fn output_rows(&self, bucket: usize) -> [&[Block]; 2] {
        self.output[2 * bucket * self.blocks..][..2 * self.blocks].split_at(self.blocks).into()
    }

    #[inline(always)]
    pub(super) fn score(&self, bucket: usize, sum: i32) -> i32 {
        let total = i64::from(sum) + i64::from(self.output_biases[bucket]);
        (total * SCORE_ONE as i64 / SUM_ONE as i64) as i32
    }
}
