//! An output that grows by a game at a time, and is whole after each. So however a run ends, the
//! games that it finished are where they were asked for.

use std::io::{self, Seek, SeekFrom, Write};

use anyhow::{Context, Result};

use super::{
    Output,
    output::{Draft, cannot_write, is_at},
};
use crate::formats::html;

pub struct GrowingFile {
    output: Output<'static>,
    /// It takes the output's place with the first game. Without any, the old file stays.
    draft: Draft,
    /// Follows the games, and is written over by the next.
    ending: String,
    /// Of all that comes before the ending.
    length: u64,
    checksum: crc32fast::Hasher,
}

impl GrowingFile {
    /// No other run can write the output until this is dropped.
    pub fn new(output: Output<'static>, ending: String) -> Result<Self> {
        let draft = Draft::new(&output.path).with_context(|| cannot_write(&output.path))?;
        Ok(Self { output, draft, ending, length: 0, checksum: crc32fast::Hasher::new() })
    }

    /// On failure, the file stays as it was.
    pub fn append(&mut self, game: &str) -> Result<()> {
        self.try_append(game).with_context(|| cannot_write(&self.output.path))
    }

    fn try_append(&mut self, game: &str) -> io::Result<()> {
        self.write_end(&[game, &self.ending].concat())?;
        if self.draft.is_hidden() {
            self.output.publish(&mut self.draft)?;
        }
        self.length += game.len() as u64;
        self.checksum.update(game.as_bytes());
        Ok(())
    }

    pub fn finish(self) -> Result<()> {
        self.draft.file.sync_all().with_context(|| cannot_write(&self.output.path))
    }

    /// Lets a later run replace the file. What a killed run leaves has no seal, and so stays.
    pub fn finish_with_seal(mut self) -> Result<()> {
        if self.length > 0 {
            self.checksum.update(self.ending.as_bytes());
            let end = self.ending.clone() + &html::seal(self.checksum.clone().finalize());
            self.write_end(&end).with_context(|| cannot_write(&self.output.path))?;
        }
        self.finish()
    }

    fn write_end(&self, text: &str) -> io::Result<()> {
        let (mut file, whole) = (&self.draft.file, self.length + self.ending.len() as u64);
        let is_untouched = is_at(file, &self.output.path) && file.metadata()?.len() == whole;
        if !self.draft.is_hidden() && !is_untouched {
            return Err(io::Error::other("another program has changed it during the run"));
        }
        let mut write = |text: &str| {
            file.seek(SeekFrom::Start(self.length))?;
            file.write_all(text.as_bytes())
        };
        write(text).inspect_err(|_| {
            // The ending had this room before, so it fits even on a full disk.
            let _ = self.draft.file.set_len(whole).and_then(|()| write(&self.ending));
        })
    }
}

#[cfg(test)]
mod tests {
    use std::{fs, path::Path};

    use super::{super::seal::is_sealed, *};
    use crate::app::files::always_a_loss;

    fn forced(path: &Path) -> GrowingFile {
        GrowingFile::new(Output::new(path, true, always_a_loss).unwrap(), "end\n".into()).unwrap()
    }

    #[test]
    fn the_old_file_stays_until_the_first_game_and_the_new_one_is_always_whole() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("file");
        fs::write(&path, "old").unwrap();
        forced(&path).finish_with_seal().unwrap();
        let mut file = forced(&path);
        for (before, game) in [("old", "a "), ("a end\n", "b "), ("a b end\n", "c ")] {
            assert_eq!(fs::read_to_string(&path).unwrap(), before);
            file.append(game).unwrap();
        }
        assert!(!is_sealed(&path).unwrap());
        file.finish_with_seal().unwrap();
        assert_eq!(fs::read_to_string(&path).unwrap(), html::sealed("a b c end\n".into()));
        assert!(is_sealed(&path).unwrap());
    }

    #[cfg(unix)]
    #[test]
    fn what_another_program_puts_in_its_place_is_left_alone() {
        let folder = tempfile::tempdir().unwrap();
        let [path, other] = ["file", "other"].map(|name| folder.path().join(name));
        for written in [&path, &other] {
            let mut file = forced(&path);
            file.append("a ").unwrap();
            fs::write(written, "their games").unwrap();
            fs::rename(written, &path).unwrap();
            assert!(file.append("b ").is_err() && file.finish_with_seal().is_err());
            assert_eq!(fs::read(&path).unwrap(), b"their games");
        }
    }
}
