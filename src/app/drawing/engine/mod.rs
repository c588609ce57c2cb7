//! The engine's own search, from its trace to a picture.

mod open;
mod proof;
mod record;
mod summary;
mod visit;

pub use record::EngineRecorder;
pub use summary::{Group, Summary};
