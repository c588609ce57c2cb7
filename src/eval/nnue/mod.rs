//! The efficiently updatable neural network (NNUE): the men on their squares and their relations, one
//! hidden layer seen from each side, and an output bucket for each range of piece counts.
//!
//! `default.nnue` is the embedded network. It was trained on Derakht's own games alone, as
//! `docs/training.md` describes.

mod accumulator;
mod features;
mod file;
mod kernels;
mod network;
mod relations;
mod shape;

pub use accumulator::Accumulators;
pub use features::{Inputs, MAX_ACTIVE, OUTPUT_BUCKETS, PIECE_SQUARES, View, output_bucket};
pub use file::NetworkError;
#[cfg(test)]
pub use kernels::simd_levels;
pub use kernels::{HIDDEN_ONE, LANES, simd_level};
pub use network::{
    Experience, MAX_HIDDEN_WEIGHT, MAX_OUTPUT_WEIGHT, Network, OUTPUT_ONE, SCORE_ONE, SUM_ONE,
    Weights,
};
pub use relations::{MAX_ACTIVE_RELATIONS, RELATIONS, find_relations};
pub use shape::Shape;

#[cfg(test)]
mod tests;
