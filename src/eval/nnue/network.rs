//! A quantised network, and the limits that keep its arithmetic from overflowing.

use std::sync::{Arc, OnceLock};

use bytemuck::{Pod, Zeroable};

use super::{INPUTS, MAX_ACTIVE, OUTPUT_BUCKETS, kernels};

/// Widths are multiples of this: the sixteen-bit lanes of the widest vector register.
pub const LANES: usize = 32;
pub const MAX_WIDTH: usize = 1024;

/// What 1.0 is stored as in the hidden layer.
pub const HIDDEN_ONE: i16 = 510;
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

#[derive(Clone, Copy, Debug, PartialEq, Eq, Pod, Zeroable)]
#[repr(C, align(64))]
pub struct Block(pub [i16; LANES]);

#[derive(Debug, PartialEq, Eq)]
pub struct Network {
    /// The width in blocks.
    pub(super) blocks: usize,
    /// A row for each input, then the biases.
    pub(super) hidden: Vec<Block>,
    /// For each bucket, a row for the side to move and a row for the other.
    pub(super) output: Vec<Block>,
    pub(super) output_biases: [i32; OUTPUT_BUCKETS],
}

#[derive(Debug, thiserror::Error)]
pub enum ShapeError {
    #[error("the width is {0}, but must be a multiple of {LANES} from {LANES} to {MAX_WIDTH}")]
    Width(usize),
    #[error("a weight of the {0} layer is so large that the sums could overflow")]
    Overflow(&'static str),
}

pub fn check_width(width: usize) -> Result<(), ShapeError> {
    let is_valid = width.is_multiple_of(LANES) && (LANES..=MAX_WIDTH).contains(&width);
    if is_valid { Ok(()) } else { Err(ShapeError::Width(width)) }
}

impl Network {
    pub const HIDDEN_ROWS: usize = INPUTS + 1;
    pub const OUTPUT_ROWS: usize = 2 * OUTPUT_BUCKETS;

    /// `hidden` has [`Self::HIDDEN_ROWS`] rows and `output` [`Self::OUTPUT_ROWS`], of one width.
    pub fn new(
        hidden: &[i16],
        output: &[i16],
        output_biases: [i32; OUTPUT_BUCKETS],
    ) -> Result<Self, ShapeError> {
        let width = hidden.len() / Self::HIDDEN_ROWS;
        check_width(width)?;
        assert_eq!(output.len(), width * Self::OUTPUT_ROWS);
        let aligned = |weights: &[i16], limit: i16, layer| {
            if weights.iter().any(|weight| !(-limit..=limit).contains(weight)) {
                return Err(ShapeError::Overflow(layer));
            }
            Ok(weights.as_chunks().0.iter().copied().map(Block).collect())
        };
        Ok(Self {
            blocks: width / LANES,
            hidden: aligned(hidden, MAX_HIDDEN_WEIGHT, "hidden")?,
            output: aligned(output, MAX_OUTPUT_WEIGHT, "output")?,
            output_biases,
        })
    }

    /// The network that is compiled in.
    pub fn embedded() -> Arc<Self> {
        static NETWORK: OnceLock<Arc<Network>> = OnceLock::new();
        let read = || Self::from_bytes(include_bytes!(env!("EMBEDDED_NETWORK")));
        NETWORK.get_or_init(|| Arc::new(read().expect("the embedded network is valid"))).clone()
    }

    pub fn width(&self) -> usize {
        self.blocks * LANES
    }

    /// The three arguments of [`Self::new`].
    pub fn weights(&self) -> (&[i16], &[i16], [i32; OUTPUT_BUCKETS]) {
        (bytemuck::cast_slice(&self.hidden), bytemuck::cast_slice(&self.output), self.output_biases)
    }

    #[inline(always)]
    pub(super) fn row(&self, input: usize) -> &[Block] {
        &self.hidden[input * self.blocks..][..self.blocks]
    }

    pub(super) fn biases(&self) -> &[Block] {
        self.row(INPUTS)
    }

    /// The output weights for the side to move and for the other.
    #[inline(always)]
    pub(super) fn output_rows(&self, bucket: usize) -> (&[Block], &[Block]) {
        self.output[2 * bucket * self.blocks..][..2 * self.blocks].split_at(self.blocks)
    }

    #[inline(always)]
    pub(super) fn score(&self, bucket: usize, sum: i32) -> i32 {
        let total = i64::from(sum) + i64::from(self.output_biases[bucket]);
        (total * SCORE_ONE as i64 / SUM_ONE as i64) as i32
    }
}
