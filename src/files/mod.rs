//! Writing files for people, so that nothing of theirs is lost.

mod claim;
mod output;

pub use claim::claim;
pub use output::{Kind, Output, OutputError};
