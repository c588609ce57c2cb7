//! Appends games to a file so that no finished game is ever lost.

use std::{
    fs::File,
    io::{self, Write},
    path::{Path, PathBuf},
    time::{Duration, Instant},
};

use anyhow::{Context, Result, ensure};

use super::{GameReader, ReadError, ScoredGame};
use crate::app::files::claim;

/// Each game goes to the operating system at once, which survives a kill. This bounds what a power
/// cut can take.
const SYNC_INTERVAL: Duration = Duration::from_secs(2);

#[derive(Debug, thiserror::Error)]
#[error("{0}; the file was left untouched")]
pub struct Untouched(pub ReadError);

#[derive(Clone, Copy, Default)]
pub struct Count {
    pub games: u64,
    /// The trainable ones.
    pub positions: u64,
}

pub struct GameWriter {
    path: PathBuf,
    file: File,
    pub length: u64,
    last_sync: Instant,
    /// The length of the torn tail that was cut off on opening.
    pub torn_bytes: u64,
    /// Since opening.
    pub added: Count,
}

impl GameWriter {
    /// Creates the file, or shows `visit` all its games and cuts off a torn tail. Other runs may
    /// only read the file until this is dropped.
    pub fn open(path: &Path, visit: impl FnMut(&ScoredGame)) -> Result<Self> {
        Self::try_open(path, visit).with_context(|| cannot_append(path))
    }

    fn try_open(path: &Path, mut visit: impl FnMut(&ScoredGame)) -> Result<Self> {
        let mut file = claim(path, File::options().read(true).create(true))?;
        ensure!(file.metadata()?.is_file(), "it is not a regular file");
        let mut reader = GameReader::new(&file);
        while let Some(game) = reader.next_game().map_err(Untouched)? {
            visit(&game);
        }
        let (length, torn_bytes) = (reader.offset, reader.torn_bytes());
        if torn_bytes > 0 {
            cut(&mut file, length)?;
        }
        let (path, last_sync, added) = (path.to_owned(), Instant::now(), Count::default());
        Ok(Self { path, file, length, last_sync, torn_bytes, added })
    }

    /// Returns the game's trainable positions.
    pub fn append(&mut self, game: &ScoredGame) -> Result<u64> {
        let (bytes, positions) = (game.to_bytes(), game.trainable_count());
        if let Err(error) = self.file.write_all(&bytes) {
            // Should this fail too, what is left is a torn tail, which the next run cuts off.
            let _ = cut(&mut self.file, self.length);
            return Err(error).context(cannot_append(&self.path));
        }
        self.length += bytes.len() as u64;
        self.added.games += 1;
        self.added.positions += positions;
        if self.last_sync.elapsed() >= SYNC_INTERVAL {
            self.sync()?;
        }
        Ok(positions)
    }

    pub fn sync(&mut self) -> Result<()> {
        self.last_sync = Instant::now();
        self.file.sync_data().with_context(|| cannot_append(&self.path))
    }
}

fn cannot_append(path: &Path) -> String {
    format!("cannot append to {}", path.display())
}

fn cut(file: &mut File, length: u64) -> io::Result<()> {
    file.set_len(length)?;
    io::Seek::seek(file, io::SeekFrom::Start(length)).map(drop)
}
