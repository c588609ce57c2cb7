//! All the games in a folder, read a part at a time, so that memory does not grow with them.

use std::{
    collections::BTreeSet,
    fs::{self, File},
    io::{self, Read, Seek, SeekFrom},
    ops::Range,
    path::{Path, PathBuf},
};

use rayon::prelude::*;

use super::{
    folder::{Folder, TEST_GAMES},
    state::Seen,
};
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
/// A position takes over four bytes of a file, so a part has under 135 million, in 3.5 GiB.
const PART_BLOCKS: usize = if cfg!(test) { 3 } else { 1 << 13 };

/// The files as long as they were when they were found.
pub struct Corpus {
    files: Vec<GamesFile>,
    blocks: Vec<Block>,
    /// What was passed over, for the user.
    pub complaints: BTreeSet<String>,
}

struct GamesFile {
    path: PathBuf,
    /// Within the folder.
    name: String,
    length: u64,
}

/// It holds the games that start in these bytes.
#[derive(Clone)]
struct Block {
    file: usize,
    bytes: Range<u64>,
    is_seen: bool,
}

impl Corpus {
    pub fn find(folder: &Path, seen: &Seen) -> Self {
        let (mut files, mut blocks, mut complaints) = (Vec::new(), Vec::new(), BTreeSet::new());
        find_games(folder, "", &mut files, &mut complaints);
        files.sort_by(|a, b| a.name.cmp(&b.name));
        for (file, GamesFile { name, length, .. }) in files.iter().enumerate() {
            // A file that has shrunk is another one.
            let known = seen.get(name).copied().filter(|known| known <= length).unwrap_or(0);
            for (Range { start, end }, is_seen) in [(0..known, true), (known..*length, false)] {
                let block = |at: u64| Block { file, bytes: at..end.min(at + BLOCK_BYTES), is_seen };
                blocks.extend((start..end).step_by(BLOCK_BYTES as usize).map(block));
            }
        }
        Self { files, blocks, complaints }
    }

    /// What a network has seen once it is trained on all of it.
    pub fn all(&self) -> Seen {
        self.files.iter().map(|file| (file.name.clone(), file.length)).collect()
    }

    /// Of the positions for training, those that have been seen, or the others.
    pub fn count(&mut self, is_seen: bool) -> u64 {
        let blocks = Vec::from_iter(self.blocks.iter().filter(|it| it.is_seen == is_seen).cloned());
        let mut count = 0;
        self.read(&blocks, Targets::default(), |data| count += data.training.len() as u64);
        count
    }

    pub fn parts(&self) -> u32 {
        parts_of(&self.blocks)
    }

    pub fn part(&mut self, index: u32, targets: Targets) -> Dataset {
        self.load(&self.blocks.clone(), index, targets)
    }

    /// The games of the tests, which are deeper than the others, or one part of them.
    pub fn deep_part(&mut self, targets: Targets) -> Dataset {
        let is_deep = |block: &&Block| self.files[block.file].name.ends_with(TEST_GAMES);
        self.load(&Vec::from_iter(self.blocks.iter().filter(is_deep).cloned()), 0, targets)
    }

    /// The blocks are dealt out like cards, so each part has its share of the games of every age.
    fn load(&mut self, blocks: &[Block], part: u32, targets: Targets) -> Dataset {
        let dealt = blocks.iter().skip(part as usize).step_by(parts_of(blocks) as usize);
        let mut whole = Dataset::default();
        self.read(&Vec::from_iter(dealt.cloned()), targets, |data| whole.append(&data));
        whole
    }

    fn read(&mut self, blocks: &[Block], targets: Targets, mut take: impl FnMut(Dataset)) {
        for blocks in blocks.chunks(BLOCKS_AT_ONCE) {
            let read = blocks.par_iter().map(|it| self.files[it.file].read(&it.bytes, targets));
            for (block, read) in blocks.iter().zip(Vec::from_par_iter(read)) {
                let name = &self.files[block.file].name;
                match read {
                    Ok((data, is_damaged)) => {
                        let complaint = || passed_over(name, "only where it is damaged");
                        self.complaints.extend(is_damaged.then(complaint));
                        take(data);
                    }
                    Err(error) => _ = self.complaints.insert(passed_over(name, error)),
                }
            }
        }
    }
}

fn parts_of(blocks: &[Block]) -> u32 {
    blocks.len().div_ceil(PART_BLOCKS).max(1) as u32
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
        Ok(Self { path, name: name.to_owned(), length: metadata.len() })
    }

    /// The positions of the games that start in these `bytes`, and whether there was damage.
    fn read(&self, bytes: &Range<u64>, targets: Targets) -> io::Result<(Dataset, bool)> {
        let (mut file, length) = (File::open(&self.path)?, bytes.end - bytes.start);
        file.seek(SeekFrom::Start(bytes.start))?;
        let mut reader = GameReader::new(file.take(length + LONGEST_GAME_BYTES));
        let (mut data, mut is_damaged) = (Dataset::default(), false);
        // Unknown at first, since the block may begin in the middle of a game.
        let mut expected_start = (bytes.start == 0).then_some(0);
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

    fn positions_in_parts(corpus: &mut Corpus) -> Vec<u64> {
        (0..corpus.parts())
            .map(|index| corpus.part(index, Targets::default()).positions())
            .collect()
    }

    #[test]
    fn every_game_is_in_one_part_and_is_new_once() {
        let folder = tempfile::tempdir().unwrap();
        let ((first, in_first), (second, in_second)) = (games(1), games(2));
        fs::create_dir(folder.path().join("imports")).unwrap();
        fs::write(folder.path().join("imports/any name"), &first).unwrap();
        let mut before = Corpus::find(folder.path(), &Seen::new());
        assert_eq!(positions_in_parts(&mut before).iter().sum::<u64>(), in_first);
        let new = before.count(false);
        assert!((in_first * 9 / 10..in_first).contains(&new) && before.count(true) == 0);

        fs::write(folder.path().join("imports/any name"), [first, second].concat()).unwrap();
        let mut after = Corpus::find(folder.path(), &before.all());
        let parts = positions_in_parts(&mut after);
        assert!(parts.len() > 2 && parts.iter().sum::<u64>() == in_first + in_second);
        assert_eq!(after.count(true), new);
        assert!(after.complaints.is_empty());
        assert_eq!(Corpus::find(folder.path(), &after.all()).count(false), 0);
    }

    #[test]
    fn only_the_games_of_tests_are_deep() {
        let (folder, deep) = (tempfile::tempdir().unwrap(), &random_games(3, 1, 40)[0]);
        fs::write(folder.path().join("0001-play.vf"), games(3).0).unwrap();
        fs::write(folder.path().join("0001-test.vf"), deep.to_bytes()).unwrap();
        let part = Corpus::find(folder.path(), &Seen::new()).deep_part(Targets::default());
        assert_eq!(part.positions(), deep.trainable_count());
    }

    #[test]
    fn damage_and_other_files_are_named_and_passed_over() {
        let folder = tempfile::tempdir().unwrap();
        let (mut bytes, positions) = games(4);
        bytes[70_000..70_100].fill(0xff);
        fs::write(folder.path().join("games.vf"), bytes).unwrap();
        fs::write(folder.path().join("match.pgn"), "1. e4 e5 1-0").unwrap();
        let mut corpus = Corpus::find(folder.path(), &Seen::new());
        let read = positions_in_parts(&mut corpus).iter().sum();
        assert!((positions - 80..positions).contains(&read));
        let complaints = Vec::from_iter(corpus.complaints);
        assert!(
            matches!(&complaints[..], [a, b] if a.contains("damaged") && b.contains("match.pgn"))
        );
    }
}
