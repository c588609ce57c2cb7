//! Writing files for people, so that nothing of theirs is lost.

mod output;

pub use output::{Kind, Output, OutputError};
