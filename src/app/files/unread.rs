//! Parts of files that could not be read: reported as they come, and fatal only at the end.

use std::{fmt::Display, path::Path};

use anyhow::{Context, Result, bail, ensure};

use crate::{app::progress::note, formats::LineError};

const MOST_SHOWN: usize = 10;

#[must_use]
pub struct Unread {
    /// What is counted, as the last message names it.
    parts: &'static str,
    pub count: usize,
    warnings: usize,
}

impl Unread {
    pub fn new(parts: &'static str) -> Self {
        Self { parts, count: 0, warnings: 0 }
    }

    /// Fails at once only if nothing could be read.
    pub fn of_suite(path: &Path, errors: &mut [LineError], positions: usize) -> Result<Self> {
        let (mut unread, path) = (Self::new("file's lines"), path.display());
        errors.sort_by_key(|error| error.number);
        errors.iter().for_each(|error| unread.add(format_args!("{path}: {error}")));
        if positions == 0 {
            let nothing = || format!("{path} holds no position that can be tested");
            unread.check().with_context(nothing)?;
            bail!(nothing());
        }
        Ok(unread)
    }

    pub fn add(&mut self, fault: impl Display) {
        match self.count {
            ..MOST_SHOWN => note(fault),
            MOST_SHOWN => note("More faults follow, which are only counted."),
            _ => {}
        }
        self.count += 1;
    }

    /// Tells of something that was not understood, but cost no game.
    pub fn warn(&mut self, path: &Path, fault: impl Display) {
        match self.warnings {
            ..MOST_SHOWN => note(format_args!("warning: {}: {fault}", path.display())),
            MOST_SHOWN => note("More warnings follow, which are not shown."),
            _ => {}
        }
        self.warnings += 1;
    }

    pub fn check(&self) -> Result<()> {
        ensure!(self.count == 0, "{} of the {} could not be read", self.count, self.parts);
        Ok(())
    }
}
