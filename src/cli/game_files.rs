//! Reads the game files that the learning commands are given.

use std::{fs::File, path::PathBuf};

use anyhow::{Context, Result};

use super::progress::{Progress, note};
use crate::training::games::{GameReader, ScoredGame};

#[derive(clap::Args)]
pub struct GameFiles {
    /// Games in viriformat, as `selfplay` writes them
    #[arg(value_name = "FILE", required = true)]
    files: Vec<PathBuf>,
}

impl GameFiles {
    /// Refuses an output path that would overwrite one of the files.
    pub fn protect_from(&self, out: &std::path::Path) -> Result<()> {
        let Ok(target) = out.canonicalize() else { return Ok(()) };
        let is_input = self.files.iter().any(|file| file.canonicalize().is_ok_and(|f| f == target));
        anyhow::ensure!(!is_input, "{} is an input, and would be overwritten", out.display());
        Ok(())
    }

    pub fn for_each_game(&self, mut visit: impl FnMut(&ScoredGame)) -> Result<()> {
        let cannot_read = |path: &PathBuf| format!("cannot read {}", path.display());
        let length = |path: &PathBuf| Ok(path.metadata().with_context(|| cannot_read(path))?.len());
        let progress = Progress::new(self.files.iter().map(length).sum::<Result<u64>>()?, "bytes");
        for path in &self.files {
            let mut reader = GameReader::new(File::open(path).with_context(|| cannot_read(path))?);
            let mut counted = 0;
            while let Some(game) = reader.next_game().with_context(|| cannot_read(path))? {
                visit(&game);
                progress.advance(reader.whole_bytes() - counted);
                counted = reader.whole_bytes();
            }
            if reader.torn_bytes() > 0 {
                let message =
                    format!("{}: skipped an unfinished game at offset {counted}.", path.display());
                progress.suspend(|| note(message));
            }
        }
        Ok(())
    }
}
