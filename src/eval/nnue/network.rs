//! A quantised network, and the limits that keep its arithmetic from overflowing.

use std::{
    fmt,
    sync::{Arc, OnceLock},
};

use super::{
    LANES, MAX_ACTIVE, NetworkError, OUTPUT_BUCKETS, RELATIONS, Shape,
    kernels::{self, Block},
    shape::MAX_WIDTH,
};
use crate::{
    eval::WinModel,
    memory::{self, Table},
};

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

pub struct Network {
    shape: Shape,
    /// The width in blocks.
    pub(super) blocks: usize,
    /// The rows of the relations, of the hidden layer and of the output, in one table so that they
    /// share a huge page.
    table: Table<Block>,
    first_hidden: usize,
    first_output: usize,
    output_biases: [i32; OUTPUT_BUCKETS],
    pub experience: Experience,
}

impl fmt::Debug for Network {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.name())
    }
}

impl PartialEq for Network {
    fn eq(&self, other: &Self) -> bool {
        (self.shape, self.weights(), self.experience)
            == (other.shape, other.weights(), other.experience)
    }
}

impl Network {
    pub fn new(
        shape: Shape,
        Weights { hidden, relations, output, output_biases }: Weights,
        experience: Experience,
    ) -> Result<Self, NetworkError> {
        assert_eq!(hidden.len(), shape.width() * shape.hidden_rows());
        assert_eq!(relations.len(), shape.related() * RELATIONS);
        assert_eq!(output.len(), shape.width() * Shape::OUTPUT_ROWS);
        for (weights, limit, layer) in [
            (hidden, MAX_HIDDEN_WEIGHT, "hidden"),
            (relations, MAX_HIDDEN_WEIGHT, "hidden"),
            (output, MAX_OUTPUT_WEIGHT, "output"),
        ] {
            if weights.iter().fold(0, |most, weight| weight.unsigned_abs().max(most)) > limit as u16
            {
                return Err(NetworkError::Overflow(layer));
            }
        }
        let parts = [relations, hidden, output];
        let mut table = Table::zeroed(parts.iter().map(|part| part.len() / LANES).sum())?;
        let mut room: &mut [i16] = bytemuck::cast_slice_mut(&mut table);
        for part in parts {
            room.split_off_mut(..part.len()).expect("room").copy_from_slice(part);
        }
        Ok(Self {
            shape,
            blocks: shape.width() / LANES,
            table,
            first_hidden: relations.len() / LANES,
            first_output: (relations.len() + hidden.len()) / LANES,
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
                let network = Self::from_bytes(file);
                #[expect(unsafe_code)]
                // SAFETY: this runs once, and nothing else reads the file.
                unsafe {
                    memory::release(file)
                };
                return network;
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
            hidden: bytemuck::cast_slice(&self.table[self.first_hidden..self.first_output]),
            relations: bytemuck::cast_slice(&self.table[..self.first_hidden]),
            output: bytemuck::cast_slice(&self.table[self.first_output..]),
            output_biases: self.output_biases,
        }
    }

    #[inline(always)]
    pub(super) fn row(&self, input: usize) -> &[Block] {
        &self.hidden_rows()[input * self.blocks..][..self.blocks]
    }

    #[inline(always)]
    pub(super) fn relation_rows<const BLOCKS: usize>(
        &self,
        first: usize,
    ) -> &[[Block; RELATIONS]; BLOCKS] {
        let rows =
            &self.table[(first - self.shape.plain_blocks()) * RELATIONS..][..BLOCKS * RELATIONS];
        rows.as_chunks().0.first_chunk().expect("blocks that see relations")
    }

    #[inline(always)]
    pub(super) fn hidden_rows(&self) -> &[Block] {
        &self.table[self.first_hidden..]
    }

    pub(super) fn biases(&self) -> &[Block] {
        self.row(self.shape.inputs.count())
    }

    /// The output weights for the side to move, or for the one that waits.
    #[inline(always)]
    pub(super) fn output_row(&self, bucket: usize, is_waiting: bool) -> &[Block] {
        &self.table[self.first_output + (2 * bucket + usize::from(is_waiting)) * self.blocks..]
            [..self.blocks]
    }

    #[inline(always)]
    pub(super) fn score(&self, bucket: usize, sum: i32) -> i32 {
        let total = i64::from(sum) + i64::from(self.output_biases[bucket]);
        (total * SCORE_ONE as i64 / SUM_ONE as i64) as i32
    }
}
