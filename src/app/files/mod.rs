//! People's files: read as they saved them, and written so that nothing of theirs is lost.

mod claim;
mod growing;
mod open;
mod output;
pub mod seal;
#[cfg(test)]
mod tests;
mod unread;
mod zstd;

pub use claim::claim;
pub use growing::GrowingFile;
pub use open::{ReadError, STANDARD_INPUT};
pub use output::{Loss, Output, always_a_loss, loss_unless, name_aside, refuse_name_of_text};
pub use unread::Unread;

use std::{io, ops::ControlFlow, path::Path};

use crate::formats::{Entry, LineError, TextLine, epd, read_entries};

/// Visits the games of a PGN file, or the positions of an EPD file.
pub fn for_each_entry<B>(
    path: &Path,
    mut visit: impl FnMut(Entry) -> ControlFlow<B>,
) -> Result<ControlFlow<B>, ReadError> {
    let mut number = 0;
    open::open(path, &mut |lines, member| read_entries(lines, member, &mut number, &mut visit))
}

const LARGEST_SUITE: usize = 64 << 20;
/// What any line counts for at least, since it costs time and memory however short it is.
const SHORTEST_LINE: usize = 32;

/// The lines of a suite, and those that are too long.
pub fn read_suite(path: &Path) -> Result<(Vec<TextLine>, Vec<LineError>), ReadError> {
    let (mut read, mut errors, mut bytes) = (Vec::new(), Vec::new(), 0);
    let flow = open::open(path, &mut |lines, _| {
        let mut counted = 0;
        while let Some(line) = lines.next() {
            bytes += (lines.size - counted).max(SHORTEST_LINE);
            counted = lines.size;
            if bytes > LARGEST_SUITE {
                return ControlFlow::Break(());
            } else if !epd::is_skipped(&line) {
                line.map_or_else(|error| errors.push(error), |line| read.push(line));
            }
        }
        ControlFlow::Continue(())
    })?;
    if flow.is_break() {
        let (size, lines) = (LARGEST_SUITE >> 20, LARGEST_SUITE / SHORTEST_LINE);
        let cause = io::Error::other(format!("a suite may have {size} MiB, or {lines} lines"));
        return Err(ReadError { path: path.to_owned(), cause });
    }
    Ok((read, errors))
}
