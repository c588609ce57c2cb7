//! Chooses the games that a round trains on, at a cost that does not grow with the folder.

use std::{
    cmp::Reverse,
    collections::BTreeSet,
    fs::{self, File},
    io::{self, Read, Seek, SeekFrom},
    ops::Range,
    path::{Path, PathBuf},
    time::SystemTime,
};

use rayon::prelude::*;

use super::{folder::Folder, state::Seen};
use crate::{
    app::training::{
        games::GameReader,
        trainer::{Dataset, Targets},
    },
    text::printable,
};

/// Files are read in blocks of about ten thousand positions.
const BLOCK_BYTES: u64 = 1 << 16;
/// The longest game that the fifty-move rule allows is shorter.
const LONGEST_GAME_BYTES: u64 = 1 << 16;
/// Read side by side.
const BLOCKS_AT_ONCE: usize = 32;

#[derive(Default)]
pub struct Selection {
    pub data: Dataset,
    /// How many of the training positions had not been seen.
    pub fresh: u64,
    /// What will have been seen after training on it.
    pub seen: Seen,
    /// What was passed over, for the user.
    pub complaints: BTreeSet<String>,
}

struct GamesFile {
    path: PathBuf,
    /// Within the folder.
    name: String,
    length: u64,
    modified: Option<SystemTime>,
}

/// It holds the games that start in these bytes.
struct Block<'a> {
    file: &'a GamesFile,
    bytes: Range<u64>,
    is_fresh: bool,
}

/// Up to `budget` positions, or a block more: all that are fresh, the newest file first, and then
/// earlier ones at random.
pub fn select(folder: &Path, seen: &Seen, budget: u64, targets: Targets, seed: u64) -> Selection {
    let mut selection = Selection { seen: seen.clone(), ..Selection::default() };
    let mut files = Vec::new();
    find_games(folder, "", &mut files, &mut selection.complaints);
    files.sort_by_key(|file| (Reverse(file.modified), file.name.clone()));
    let (mut fresh, mut earlier) = (Vec::new(), Vec::new());
    for file in &files {
        // A file that has shrunk is another one.
        let known =
            seen.get(&file.name).copied().filter(|&known| known <= file.length).unwrap_or(0);
        earlier.extend(file.blocks(0..known, false));
        fresh.extend(file.blocks(known..file.length, true));
    }
    fastrand::Rng::with_seed(seed).shuffle(&mut earlier);

    for blocks in fresh.chunks(BLOCKS_AT_ONCE).chain(earlier.chunks(BLOCKS_AT_ONCE)) {
        let read: Vec<_> = blocks.par_iter().map(|block| block.read(targets)).collect();
        for (block, read) in blocks.iter().zip(read) {
            selection.add(block, read);
            if selection.data.positions() >= budget {
                return selection;
            }
        }
    }
    selection
}

impl Selection {
    fn add(&mut self, block: &Block, read: io::Result<(Dataset, bool)>) {
        let name = &block.file.name;
        let (data, is_damaged) = match read {
            Ok(read) => read,
            Err(error) => {
                self.complaints.insert(passed_over(name, error));
                return;
            }
        };
        if is_damaged {
            self.complaints.insert(passed_over(name, "only where it is damaged"));
        }
        if block.is_fresh {
            self.fresh += data.training.len() as u64;
            self.seen.insert(name.clone(), block.bytes.end);
        }
        self.data.append(&data);
    }
}

fn passed_over(name: &str, cause: impl ToString) -> String {
    format!("Passed over {}: {}.", printable(name), cause.to_string())
}

/// One bad file must not stop the learning, so each trouble only becomes a complaint.
fn find_games(
    folder: &Path,
    prefix: &str,
    files: &mut Vec<GamesFile>,
    complaints: &mut BTreeSet<String>,
) {
    let entries = fs::read_dir(folder).map_err(|e| complaints.insert(passed_over(prefix, e)));
    for entry in entries.into_iter().flatten().flatten() {
        let name = entry.file_name().to_string_lossy().into_owned();
        if Folder::is_reserved(&name) {
            continue;
        }
        let name = format!("{prefix}{name}");
        if entry.file_type().is_ok_and(|kind| kind.is_dir()) {
            find_games(&entry.path(), &format!("{name}/"), files, complaints);
        } else {
            match GamesFile::open(entry.path(), &name) {
                Ok(file) => files.push(file),
                Err(error) => _ = complaints.insert(passed_over(&name, error)),
            }
        }
    }
}

impl GamesFile {
    /// Known by its content, whatever it is called.
    fn open(path: PathBuf, name: &str) -> io::Result<Self> {
        let metadata = path.metadata()?;
        let start = || File::open(&path).map(|file| file.take(2 * LONGEST_GAME_BYTES));
        if !metadata.is_file()
            || (metadata.len() > 0 && GameReader::new(start()?).next_sound_game()?.is_none())
        {
            let hint = "it holds no games in viriformat, which `derakht import` makes from PGN";
            return Err(io::Error::other(hint));
        }
        let (length, modified) = (metadata.len(), metadata.modified().ok());
        Ok(Self { path, name: name.to_owned(), length, modified })
    }

    fn blocks(&self, bytes: Range<u64>, is_fresh: bool) -> impl Iterator<Item = Block<'_>> {
        let end = bytes.end;
        bytes.step_by(BLOCK_BYTES as usize).map(move |start| Block {
            file: self,
            bytes: start..end.min(start + BLOCK_BYTES),
            is_fresh,
        })
    }
}

impl Block<'_> {
    /// Its positions, and whether there was damage among its games.
    fn read(&self, targets: Targets) -> io::Result<(Dataset, bool)> {
        let (mut file, length) = (File::open(&self.file.path)?, self.bytes.end - self.bytes.start);
        file.seek(SeekFrom::Start(self.bytes.start))?;
        let mut reader = GameReader::new(file.take(length + LONGEST_GAME_BYTES));
        let (mut data, mut is_damaged) = (Dataset::default(), false);
        // Unknown at first, since the block may begin in the middle of a game.
        let mut expected_start = (self.bytes.start == 0).then_some(0);
        while reader.offset < length
            && let Some(game) = reader.next_sound_game()?
        {
            let start = reader.offset - game.stored_bytes() as u64;
            is_damaged |= expected_start.is_some_and(|expected| expected != start);
            expected_start = Some(reader.offset);
            if start < length {
                data.add_game(&game, targets);
            }
        }
        Ok((data, is_damaged))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::app::training::games::testing::random_games;

    /// Several blocks of games, and their trainable positions.
    fn games(seed: u64) -> (Vec<u8>, u64) {
        let games = random_games(seed, 1500, 40);
        let positions = games.iter().map(|game| game.trainable_count()).sum();
        (games.iter().flat_map(|game| game.to_bytes()).collect(), positions)
    }

    #[test]
    fn every_game_is_read_once_and_is_fresh_once() {
        let folder = tempfile::tempdir().unwrap();
        let select = |seen: &Seen| select(folder.path(), seen, u64::MAX, Targets::default(), 1);
        let ((first, in_first), (second, in_second)) = (games(1), games(2));
        fs::create_dir(folder.path().join("imports")).unwrap();
        fs::write(folder.path().join("imports/any name"), &first).unwrap();
        let before = select(&Seen::new());
        assert_eq!(before.data.positions(), in_first);
        assert_eq!(before.fresh, before.data.training.len() as u64);

        fs::write(folder.path().join("imports/any name"), [first, second].concat()).unwrap();
        let after = select(&before.seen);
        assert_eq!(after.data.positions(), in_first + in_second);
        assert_eq!(before.fresh + after.fresh, after.data.training.len() as u64);
        assert!(after.complaints.is_empty() && select(&after.seen).fresh == 0);
    }

    #[test]
    fn what_exceeds_the_budget_stays_fresh_for_later_rounds() {
        let folder = tempfile::tempdir().unwrap();
        fs::write(folder.path().join("games.vf"), games(3).0).unwrap();
        let select =
            |seen: &Seen, budget| select(folder.path(), seen, budget, Targets::default(), 1);
        let (all, first) = (select(&Seen::new(), u64::MAX).fresh, select(&Seen::new(), 1));
        assert!(first.fresh < all / 2);
        assert_eq!(first.fresh + select(&first.seen, u64::MAX).fresh, all);
    }

    #[test]
    fn damage_and_other_files_are_named_and_passed_over() {
        let folder = tempfile::tempdir().unwrap();
        let (mut bytes, positions) = games(4);
        bytes[70_000..70_100].fill(0xff);
        fs::write(folder.path().join("games.vf"), bytes).unwrap();
        fs::write(folder.path().join("match.pgn"), "1. e4 e5 1-0").unwrap();
        let selection = select(folder.path(), &Seen::new(), u64::MAX, Targets::default(), 1);
        assert!((positions - 80..positions).contains(&selection.data.positions()));
        let complaints = Vec::from_iter(selection.complaints);
        assert!(
            matches!(&complaints[..], [a, b] if a.contains("damaged") && b.contains("match.pgn"))
        );
    }
}
