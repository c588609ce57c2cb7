//! The efficiently updatable network: 768 inputs, one hidden layer seen from each side, and an
//! output for each range of piece counts.
//!
//! `default.nnue` is the embedded network. It was trained on Derakht's own games alone, and
//! `docs/training.md` lists those games and the commands under "The embedded network".

mod accumulator;
mod features;
mod file;
mod kernels;
mod network;

pub use accumulator::Accumulators;
pub use features::{INPUTS, MAX_ACTIVE, OUTPUT_BUCKETS, View, output_bucket};
pub use file::NetworkError;
pub use kernels::simd_level;
pub use network::{
    HIDDEN_ONE, LANES, MAX_HIDDEN_WEIGHT, MAX_OUTPUT_WEIGHT, Network, OUTPUT_ONE, SCORE_ONE,
    SUM_ONE, check_width,
};

#[cfg(test)]
mod tests;
