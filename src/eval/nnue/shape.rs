//! A network's shape, as a value that the engine, its files and the trainer share.

use std::fmt;

use super::{Inputs, LANES, OUTPUT_BUCKETS};

pub const MAX_WIDTH: usize = 1024;

#[derive(Debug, thiserror::Error)]
pub enum BadWidth {
    #[error("the width is {0}, but must be a multiple of {LANES} from {LANES} to {MAX_WIDTH}")]
    All(usize),
    #[error(
        "{0} neurons are to see relations, but that must be a multiple of {LANES} up to the width, {1}"
    )]
    Related(usize, usize),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Shape {
    pub inputs: Inputs,
    width: usize,
    related: usize,
}

impl Shape {
    /// For each output bucket, a row for the side to move and a row for the other.
    pub const OUTPUT_ROWS: usize = 2 * OUTPUT_BUCKETS;

    pub fn new(inputs: Inputs, width: usize) -> Result<Self, BadWidth> {
        let is_valid = width.is_multiple_of(LANES) && (LANES..=MAX_WIDTH).contains(&width);
        if is_valid { Ok(Self { inputs, width, related: 0 }) } else { Err(BadWidth::All(width)) }
    }

    /// The same, but its last `related` neurons also see the relations between the men.
    pub fn with_related(self, related: usize) -> Result<Self, BadWidth> {
        let is_valid = related.is_multiple_of(LANES) && related <= self.width;
        is_valid.then_some(Self { related, ..self }).ok_or(BadWidth::Related(related, self.width))
    }

    pub fn related(&self) -> usize {
        self.related
    }

    /// The blocks of neurons that see no relations, which come first.
    #[inline(always)]
    pub fn plain_blocks(&self) -> usize {
        (self.width - self.related) / LANES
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
        match (self.inputs.king_buckets(), self.related) {
            (1, 0) => Ok(()),
            (1, related) => write!(f, " with {related} neurons for relations"),
            (buckets, 0) => write!(f, " with {buckets} king buckets"),
            (buckets, related) => {
                write!(f, " with {buckets} king buckets and {related} neurons for relations")
            }
        }
    }
}
