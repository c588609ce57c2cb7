//! A network's shape, as a value that the engine, its files and the trainer share.

use std::fmt;

use super::{Inputs, OUTPUT_BUCKETS, kernels::LANES};

pub const MAX_WIDTH: usize = 1024;

#[derive(Debug, thiserror::Error)]
#[error("the width is {0}, but must be a multiple of {LANES} from {LANES} to {MAX_WIDTH}")]
pub struct BadWidth(usize);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Shape {
    pub inputs: Inputs,
    width: usize,
}

impl Shape {
    /// For each output bucket, a row for the side to move and a row for the other.
    pub const OUTPUT_ROWS: usize = 2 * OUTPUT_BUCKETS;

    pub fn new(inputs: Inputs, width: usize) -> Result<Self, BadWidth> {
        let is_valid = width.is_multiple_of(LANES) && (LANES..=MAX_WIDTH).contains(&width);
        if is_valid { Ok(Self { inputs, width }) } else { Err(BadWidth(width)) }
    }

    /// The hidden neurons of one side.
    pub fn width(&self) -> usize {
        self.width
    }

    /// A row for each input, then the biases.
    pub fn hidden_rows(&self) -> usize {
        self.inputs.count() + 1
    }
}

impl fmt::Display for Shape {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "width {}", self.width)?;
        match self.inputs.king_buckets() {
            1 => Ok(()),
            buckets => write!(f, " with {buckets} king buckets"),
        }
    }
}
