//! Finds the files of the Syzygy tablebases, and those that are missing beside them.

use std::{
    collections::BTreeSet,
    io,
    path::{Path, PathBuf},
    sync::Mutex,
};

use shakmaty::Chess;
use shakmaty_syzygy::{Dtz, MaybeRounded, SyzygyError, Tablebase, Wdl};

use super::{Prober, Tablebases};
use crate::{
    chess::Position,
    text::{and_more, excerpt},
};

/// A file stays open once it is read, and the seven-man set has 3,022.
const OPEN_FILES: u64 = 4096;
const MOST_FILES_NAMED: usize = 12;
/// In the order of the files' names.
const MEN: &str = "KQRBNP";

impl Prober for Tablebase<Chess> {
    fn most_men(&self) -> usize {
        self.max_pieces()
    }

    fn wdl(&self, position: &Position) -> Result<Wdl, SyzygyError> {
        self.probe_wdl_after_zeroing(&position.chess())
    }

    fn dtz(&self, position: &Position) -> Result<MaybeRounded<Dtz>, SyzygyError> {
        self.probe_dtz(&position.chess())
    }
}

impl Tablebases {
    /// Opens every sound file in the folders. Returns their number too, and adds a problem for each other.
    pub fn open(folders: &[PathBuf], problems: &mut Vec<String>) -> (Option<Self>, usize) {
        // If the limit stays too low, the probe that meets it is reported.
        let _ = rlimit::increase_nofile_limit(OPEN_FILES);
        let mut complain = |path: &Path, error: io::Error| {
            problems.push(format!("{}: {error}", excerpt(&path.to_string_lossy())));
        };
        let (mut syzygy, mut names) = (Tablebase::<Chess>::new(), BTreeSet::new());
        for folder in folders {
            let entries = folder.read_dir().map_err(|error| complain(folder, error));
            for entry in entries.into_iter().flatten().flatten() {
                let path = entry.path();
                if path.extension().is_some_and(|it| it == "rtbw" || it == "rtbz") {
                    match syzygy.add_file(&path) {
                        Ok(()) => names.extend(entry.file_name().into_string()),
                        Err(error) => complain(&path, error),
                    }
                }
            }
        }
        let missing = missing_files(&names);
        let failure = Mutex::new((!missing.is_empty()).then(|| {
            let (named, others) = missing.split_at(missing.len().min(MOST_FILES_NAMED));
            let (named, more) = (named.join(", "), and_more(others.len()));
            format!("some tablebases cannot be probed without the missing {named}{more}")
        }));
        (Some(Self { failure, ..Self::new(syzygy) }), names.len())
    }
}

/// A probe follows captures and promotions into other files, and fails where one is not there. These
/// are the files that those named, such as `KRvKN.rtbw`, need beside them. The smallest come first.
fn missing_files(present: &BTreeSet<String>) -> Vec<String> {
    let (mut pending, mut missing) = (Vec::from_iter(present.iter().cloned()), BTreeSet::new());
    while let Some(file) = pending.pop() {
        for needed in needs(&file).unwrap_or_default() {
            if !present.contains(&needed) && missing.insert((needed.len(), needed.clone())) {
                pending.push(needed);
            }
        }
    }
    missing.into_iter().map(|(_, file)| file).collect()
}

fn needs(file: &str) -> Option<Vec<String>> {
    let (material, extension) = file.split_once('.')?;
    let (first, second) = material.split_once('v')?;
    let mut files = vec![format!("{}.rtbw", name([first, second]))];
    for (side, other) in [(first, second), (second, first)] {
        let captures = "QRBNP".chars().map(|man| side.replacen(man, "", 1));
        let promotions = ["Q", "R", "B", "N"].map(|piece| side.replacen('P', piece, 1));
        let names = captures.chain(promotions).map(|changed| name([&changed, other]));
        files.extend(names.filter(|name| name != "KvK").map(|name| format!("{name}.{extension}")));
    }
    Some(files)
}

/// The side with more men, or else with the better ones, comes first.
fn name(sides: [&str; 2]) -> String {
    let mut sides = sides.map(|side| {
        let mut ranks: Vec<usize> = side.chars().filter_map(|man| MEN.find(man)).collect();
        ranks.sort_unstable();
        ranks
    });
    sides.sort_by_key(|ranks| (std::cmp::Reverse(ranks.len()), ranks.clone()));
    sides.map(|ranks| ranks.iter().map(|&rank| &MEN[rank..=rank]).collect::<String>()).join("v")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_table_needs_those_that_captures_and_promotions_lead_to() {
        for (present, missing) in [
            ("KRvKN.rtbw", "KNvK.rtbw KRvK.rtbw"),
            ("KRvKN.rtbw KRvK.rtbw KNvK.rtbw", ""),
            ("KRvK.rtbz", "KRvK.rtbw"),
            ("KPvK.rtbw KQvK.rtbw", "KBvK.rtbw KNvK.rtbw KRvK.rtbw"),
            ("KBNvKQ.rtbw KBvK.rtbw KNvK.rtbw KQvK.rtbw", "KBNvK.rtbw KQvKB.rtbw KQvKN.rtbw"),
        ] {
            let present = present.split(' ').map(str::to_owned).collect();
            assert_eq!(missing_files(&present).join(" "), missing);
        }
    }
}
