//! Syzygy tablebases: results in the tree, and distances to a zeroing move at the root.

mod distance;
mod missing;
mod verdict;

use std::{
    collections::BTreeSet,
    io,
    path::{Path, PathBuf},
    sync::{Mutex, PoisonError},
};

use shakmaty::Chess;
use shakmaty_syzygy::{ProbeError, SyzygyError, Tablebase, Wdl};

pub use distance::Distances;
pub use verdict::{Verdict, counts_to_mate};

use super::{
    Score,
    score::{DRAW, TABLEBASE_WIN},
};
use crate::{
    chess::Position,
    eval::heuristic,
    text::{and_more, excerpt},
};
use verdict::HURRIED_HALFMOVES;

pub const MAX_TABLEBASE_MEN: usize = 7;

/// A table stays open once it is read, and the seven-man set has 3,022 files.
const OPEN_FILES: u64 = 4096;
const MOST_FILES_NAMED: usize = 12;
/// About a rook.
const FAR_AHEAD: Score = 450;

pub struct Tablebases {
    tables: Tablebase<Chess>,
    /// Positions with more men are not probed.
    pub probe_limit: usize,
    /// Whether no table is missing that another one needs.
    pub is_whole: bool,
    /// Tables are opened on first use, so damage can come to light in the middle of a search.
    failure: Mutex<Option<String>>,
}

impl Default for Tablebases {
    fn default() -> Self {
        Self {
            tables: Tablebase::new(),
            probe_limit: MAX_TABLEBASE_MEN,
            is_whole: true,
            failure: Mutex::new(None),
        }
    }
}

impl Tablebases {
    /// Opens every sound table in the folders. Returns their number too, and adds a problem for each other.
    pub fn open(folders: &[PathBuf], problems: &mut Vec<String>) -> (Self, usize) {
        // If the limit stays too low, the probe that meets it is reported.
        let _ = rlimit::increase_nofile_limit(OPEN_FILES);
        let mut complain = |path: &Path, error: io::Error| {
            problems.push(format!("{}: {error}", excerpt(&path.to_string_lossy())));
        };
        let (mut tablebases, mut names) = (Self::default(), BTreeSet::new());
        for folder in folders {
            let entries = folder.read_dir().map_err(|error| complain(folder, error));
            for entry in entries.into_iter().flatten().flatten() {
                let path = entry.path();
                if path.extension().is_some_and(|it| it == "rtbw" || it == "rtbz") {
                    match tablebases.tables.add_file(&path) {
                        Ok(()) => names.extend(entry.file_name().into_string()),
                        Err(error) => complain(&path, error),
                    }
                }
            }
        }
        let missing = missing::missing_files(&names);
        tablebases.is_whole = missing.is_empty();
        tablebases.failure = Mutex::new((!missing.is_empty()).then(|| {
            let (named, others) = missing.split_at(missing.len().min(MOST_FILES_NAMED));
            let (named, more) = (named.join(", "), and_more(others.len()));
            format!("some tablebases cannot be probed without the missing {named}{more}")
        }));
        (tablebases, names.len())
    }

    /// The most men that a position may have to be probed.
    pub fn reach(&self) -> usize {
        self.tables.max_pieces().min(self.probe_limit)
    }

    /// What has been found wanting since the last call: missing tables, or the first damaged one.
    pub fn take_failure(&self) -> Option<String> {
        self.failure.lock().unwrap_or_else(PoisonError::into_inner).take()
    }

    pub(super) fn covers(&self, position: &Position) -> bool {
        position.board().occupied().count() <= self.reach() && position.castles().is_empty()
    }

    fn noting_damage<T>(&self, result: Result<T, SyzygyError>) -> Option<T> {
        if let Err(SyzygyError::ProbeFailed { metric, material, error }) = &result {
            let mut failure = self.failure.lock().unwrap_or_else(PoisonError::into_inner);
            failure.get_or_insert_with(|| match **error {
                // Its own text is a backtrace.
                ProbeError::CorruptedTable { .. } => {
                    format!("the {metric} table {material} is damaged")
                }
                _ => format!("the {metric} table {material} cannot be used: {error}"),
            });
        }
        result.ok()
    }

    /// The score at `ply` of a position that a capture or pawn move has just reached.
    pub(super) fn probe(&self, position: &Position, ply: usize) -> Option<Score> {
        if !self.covers(position) {
            return None;
        }
        Some(match self.noting_damage(self.tables.probe_wdl_after_zeroing(&position.chess()))? {
            Wdl::Win => TABLEBASE_WIN - ply as Score,
            Wdl::Loss => ply as Score - TABLEBASE_WIN,
            Wdl::CursedWin | Wdl::Draw | Wdl::BlessedLoss => DRAW,
        })
    }
}

/// A side that is far ahead would give men away only to reach a table, since no evaluation is as
/// good as a proven win. So while it makes progress, a win with fewer men than now does not count.
pub fn men_to_keep(position: &Position) -> usize {
    let is_far_ahead = heuristic::evaluate(position) >= FAR_AHEAD;
    if is_far_ahead && position.halfmoves() < HURRIED_HALFMOVES { position.us().count() } else { 0 }
}

#[cfg(test)]
mod tests;
