//! People's files: read as they saved them, and written so that nothing of theirs is lost.

mod claim;
mod decode;
mod entries;
pub mod epd;
mod growing;
mod lines;
mod open;
mod output;
pub mod pgn;
pub mod seal;
#[cfg(test)]
mod tests;
mod zstd;

pub use claim::claim;
pub use entries::{Entry, Unreadable, for_each_entry};
pub use growing::GrowingFile;
pub use lines::{Line, LineError};
pub use open::{ReadError, STANDARD_INPUT};
pub use output::{
    Loss, Output, OutputError, always_a_loss, loss_unless, name_aside, refuse_name_of_text,
};
