//! PGN and EPD, from a stream of text, and the frame of a web page. Nothing here opens a file.

mod decode;
mod entries;
pub mod epd;
pub mod html;
mod lines;
pub mod pgn;

pub use entries::{Entry, Unreadable, read_entries};
pub use lines::{LineError, TextLine, TextLines};
