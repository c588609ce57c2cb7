//! The game files that the learning commands read and append to.

use std::{
    collections::HashSet,
    fs::File,
    io::Write,
    path::{Path, PathBuf},
};

use anyhow::{Context, Result};

use crate::app::{
    files::refuse_name_of_text,
    progress::{Progress, note},
    training::games::{Count, GameReader, GameWriter, ScoredGame},
};

#[derive(clap::Args)]
pub struct GameFiles {
    /// Games in viriformat, as `selfplay` writes them
    #[arg(value_name = "FILE", required = true)]
    pub files: Vec<PathBuf>,
}

pub fn open_for_appending(path: &Path, visit: impl FnMut(&ScoredGame)) -> Result<GameWriter> {
    refuse_name_of_text(path)?;
    let writer = GameWriter::open(path, visit)?;
    if writer.torn_bytes > 0 {
        note(format!("Cut off an unfinished game of {} bytes.", writer.torn_bytes));
    }
    Ok(writer)
}

/// A file that takes each game only once.
pub struct Collection {
    writer: GameWriter,
    fingerprints: HashSet<u64>,
    repeats: u64,
}

impl Collection {
    pub fn open(path: &Path) -> Result<Self> {
        let mut fingerprints = HashSet::new();
        let writer = open_for_appending(path, |game| _ = fingerprints.insert(game.fingerprint()))?;
        Ok(Self { writer, fingerprints, repeats: 0 })
    }

    pub fn add(&mut self, game: &ScoredGame) -> Result<()> {
        if self.fingerprints.insert(game.fingerprint()) {
            self.writer.append(game)?;
        } else {
            self.repeats += 1;
        }
        Ok(())
    }

    /// Says what was `done`, and returns how many games were offered.
    pub fn finish(mut self, done: &str, out: &mut dyn Write) -> Result<u64> {
        self.writer.sync()?;
        let Count { games, positions } = self.writer.added;
        writeln!(out, "{done} {games} games with {positions} trainable positions.")?;
        if self.repeats > 0 {
            writeln!(out, "Skipped {} that repeat a stored game.", self.repeats)?;
        }
        Ok(games + self.repeats)
    }
}

impl GameFiles {
    pub fn for_each_game(&self, mut visit: impl FnMut(&ScoredGame)) -> Result<()> {
        let cannot_read = |path: &PathBuf| format!("cannot read {}", path.display());
        let length = |path: &PathBuf| Ok(path.metadata().with_context(|| cannot_read(path))?.len());
        let progress = Progress::new(self.files.iter().map(length).sum::<Result<u64>>()?, "bytes");
        for path in &self.files {
            let mut reader = GameReader::new(File::open(path).with_context(|| cannot_read(path))?);
            let mut counted = 0;
            while let Some(game) = reader.next_game().with_context(|| cannot_read(path))? {
                visit(&game);
                progress.advance(reader.offset - counted);
                counted = reader.offset;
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
