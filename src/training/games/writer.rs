//! Appends games to a file so that no finished game is ever lost.

use std::{
    fs::{File, OpenOptions, TryLockError},
    io::{self, Write},
    path::Path,
    time::{Duration, Instant},
};

use super::{GameReader, ReadError, ScoredGame};

/// Each game goes to the operating system at once, which survives a kill. This bounds what a power
/// cut can take.
const SYNC_INTERVAL: Duration = Duration::from_secs(2);

#[derive(Debug, thiserror::Error)]
pub enum OpenError {
    #[error(transparent)]
    Io(#[from] io::Error),
    #[error("it is not a regular file")]
    NotAFile,
    #[error("another run is writing it")]
    Locked,
    #[error("{0}; the file was left untouched")]
    Unreadable(#[from] ReadError),
}

pub struct GameWriter {
    file: File,
    length: u64,
    last_sync: Instant,
    /// The length of the unfinished game that was cut off on opening.
    pub torn_bytes: u64,
}

impl GameWriter {
    /// Creates the file, or checks all of it and cuts off a torn tail. Holds a lock until dropped.
    pub fn open(path: &Path) -> Result<Self, OpenError> {
        let mut file =
            OpenOptions::new().read(true).write(true).create(true).truncate(false).open(path)?;
        if !file.metadata()?.is_file() {
            return Err(OpenError::NotAFile);
        }
        file.try_lock().map_err(|error| match error {
            TryLockError::WouldBlock => OpenError::Locked,
            TryLockError::Error(error) => OpenError::Io(error),
        })?;
        let mut reader = GameReader::new(&file);
        while reader.next_game()?.is_some() {}
        let (length, torn_bytes) = (reader.whole_bytes(), reader.torn_bytes());
        if torn_bytes > 0 {
            cut(&mut file, length)?;
        }
        Ok(Self { file, length, last_sync: Instant::now(), torn_bytes })
    }

    pub fn length(&self) -> u64 {
        self.length
    }

    pub fn append(&mut self, game: &ScoredGame) -> io::Result<()> {
        let bytes = game.to_bytes();
        if let Err(error) = self.file.write_all(&bytes) {
            // Should this fail too, what is left is a torn tail, which the next run cuts off.
            let _ = cut(&mut self.file, self.length);
            return Err(error);
        }
        self.length += bytes.len() as u64;
        if self.last_sync.elapsed() >= SYNC_INTERVAL {
            self.sync()?;
        }
        Ok(())
    }

    pub fn sync(&mut self) -> io::Result<()> {
        self.last_sync = Instant::now();
        self.file.sync_data()
    }
}

fn cut(file: &mut File, length: u64) -> io::Result<()> {
    file.set_len(length)?;
    io::Seek::seek(file, io::SeekFrom::Start(length)).map(drop)
}
