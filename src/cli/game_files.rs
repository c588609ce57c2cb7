//! The game files that the learning commands read and append to.

use std::{
    fs::File,
    path::{Path, PathBuf},
};

use anyhow::{Context, Result};

use super::{
    common::AtomicFile,
    progress::{Progress, note},
};
use crate::training::games::{GameReader, GameWriter, ScoredGame};

#[derive(clap::Args)]
pub struct GameFiles {
    /// Games in viriformat, as `selfplay` writes them
    #[arg(value_name = "FILE", required = true)]
    files: Vec<PathBuf>,
}

pub fn open_for_appending(path: &Path) -> Result<GameWriter> {
    let writer =
        GameWriter::open(path).with_context(|| format!("cannot append to {}", path.display()))?;
    if writer.torn_bytes > 0 {
        note(format!("Cut off an unfinished game of {} bytes.", writer.torn_bytes));
    }
    Ok(writer)
}

impl GameFiles {
    /// A file to write to, unless that would overwrite one of these.
    pub fn output<'a>(&self, path: &'a Path) -> Result<AtomicFile<'a>> {
        let is_input =
            |target| self.files.iter().any(|file| file.canonicalize().is_ok_and(|f| f == target));
        anyhow::ensure!(
            !path.canonicalize().is_ok_and(is_input),
            "{} is an input, and would be overwritten",
            path.display()
        );
        AtomicFile::new(path)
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
