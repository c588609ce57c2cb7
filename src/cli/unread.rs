//! Lines of a file that could not be read: reported at the start, and fatal only at the end.

use std::path::Path;

use anyhow::{Result, ensure};

use super::progress::note;
use crate::text::LineError;

#[must_use]
pub struct Unread(usize);

impl Unread {
    /// Fails at once only if nothing could be read.
    pub fn report(path: &Path, errors: &[LineError], positions: usize) -> Result<Self> {
        errors.iter().for_each(|error| note(format_args!("{}: {error}", path.display())));
        ensure!(positions > 0, "{} holds no position that can be tested", path.display());
        Ok(Self(errors.len()))
    }

    pub fn check(self) -> Result<()> {
        ensure!(self.0 == 0, "{} of the file's lines could not be read", self.0);
        Ok(())
    }
}
