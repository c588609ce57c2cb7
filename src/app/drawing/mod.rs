//! Pictures of a searched tree, as text, DOT, SVG or a page that steps through the search.

mod dot;
mod engine;
mod games;
mod page;
mod picture;
mod record;
mod shown;
mod svg;
mod svg_shapes;
mod text;
mod tree;

pub use engine::{EngineRecorder, Summary};
pub use picture::{Picture, Selection};
pub use record::Recorder;
pub use shown::{Board, Countable, Shown, Units};
