//! Appends games to a file so that no finished game is ever lost.

use std::{
    fs::File,
    io::{self, Write},
    path::{Path, PathBuf},
    time::{Duration, Instant},
};

use super::{GameReader, ReadError, ScoredGame};
use crate::files::claim;

/// Each game goes to the operating system at once, which survives a kill. This bounds what a power
/// cut can take.
const SYNC_INTERVAL: Duration = Duration::from_secs(2);

#[derive(Debug, thiserror::Error)]
#[error("cannot append to {}: {cause}", path.display())]
pub struct AppendError {
    path: PathBuf,
    cause: Refusal,
}

impl AppendError {
    pub fn is_damage(&self) -> bool {
        matches!(self.cause, Refusal::Unreadable(ReadError::NoGames(_) | ReadError::Damaged { .. }))
    }
}

#[derive(Debug, thiserror::Error)]
enum Refusal {
    #[error(transparent)]
    Io(#[from] io::Error),
    #[error("it is not a regular file")]
    NotAFile,
    #[error("{0}; the file was left untouched")]
    Unreadable(#[from] ReadError),
}

#[derive(Clone, Copy, Default)]
pub struct Count {
    pub games: u64,
    /// The trainable ones.
    pub positions: u64,
}

pub struct GameWriter {
    path: PathBuf,
    file: File,
    length: u64,
    last_sync: Instant,
    /// The length of the torn tail that was cut off on opening.
    pub torn_bytes: u64,
    /// Since opening.
    pub added: Count,
}

impl GameWriter {
    /// Creates the file, or shows `visit` all its games and cuts off a torn tail. Other runs may
    /// only read the file until this is dropped.
    pub fn open(path: &Path, visit: impl FnMut(&ScoredGame)) -> Result<Self, AppendError> {
        Self::try_open(path, visit).map_err(|cause| AppendError { path: path.to_owned(), cause })
    }

    fn try_open(path: &Path, mut visit: impl FnMut(&ScoredGame)) -> Result<Self, Refusal> {
        let mut file = claim(path, File::options().read(true).create(true))?;
        if !file.metadata()?.is_file() {
            return Err(Refusal::NotAFile);
        }
        let mut reader = GameReader::new(&file);
        while let Some(game) = reader.next_game()? {
            visit(&game);
        }
        let (length, torn_bytes) = (reader.offset(), reader.torn_bytes());
        if torn_bytes > 0 {
            cut(&mut file, length)?;
        }
        let (path, last_sync, added) = (path.to_owned(), Instant::now(), Count::default());
        Ok(Self { path, file, length, last_sync, torn_bytes, added })
    }

    pub fn length(&self) -> u64 {
        self.length
    }

    /// Returns the game's trainable positions.
    pub fn append(&mut self, game: &ScoredGame) -> Result<u64, AppendError> {
        let (bytes, positions) = (game.to_bytes(), game.trainable_count());
        if let Err(error) = self.file.write_all(&bytes) {
            // Should this fail too, what is left is a torn tail, which the next run cuts off.
            let _ = cut(&mut self.file, self.length);
            return Err(self.failure(error));
        }
        self.length += bytes.len() as u64;
        self.added.games += 1;
        self.added.positions += positions;
        if self.last_sync.elapsed() >= SYNC_INTERVAL {
            self.sync()?;
        }
        Ok(positions)
    }

    pub fn sync(&mut self) -> Result<(), AppendError> {
        self.last_sync = Instant::now();
        self.file.sync_data().map_err(|error| self.failure(error))
    }

    fn failure(&self, error: io::Error) -> AppendError {
        AppendError { path: self.path.clone(), cause: error.into() }
    }
}

fn cut(file: &mut File, length: u64) -> io::Result<()> {
    file.set_len(length)?;
    io::Seek::seek(file, io::SeekFrom::Start(length)).map(drop)
}
