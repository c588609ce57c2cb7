//! Syzygy tablebases: results in the tree, and distances to a zeroing move at the root.

mod verdict;

use std::{
    path::{Path, PathBuf},
    sync::{Mutex, PoisonError},
};

use shakmaty::Chess;
use shakmaty_syzygy::{ProbeError, SyzygyError, Tablebase, Wdl};

pub use verdict::{Verdict, counts_to_mate};

use super::{
    Score,
    score::{DRAW, TABLEBASE_WIN},
};
use crate::{chess::Position, eval::heuristic, text::excerpt};
use verdict::HURRIED_HALFMOVES;

pub const MAX_TABLEBASE_MEN: usize = 7;

/// A table stays open once it is read, and the seven-man set has 3,022 files.
const OPEN_FILES: u64 = 4096;
/// About a rook.
const FAR_AHEAD: Score = 450;

pub struct Tablebases {
    tables: Tablebase<Chess>,
    /// Positions with more men are not probed.
    pub probe_limit: usize,
    /// Tables are opened on first use, so damage can come to light in the middle of a search.
    failure: Mutex<Option<String>>,
}

impl Default for Tablebases {
    fn default() -> Self {
        Self { tables: Tablebase::new(), probe_limit: MAX_TABLEBASE_MEN, failure: Mutex::new(None) }
    }
}

impl Tablebases {
    /// Adds every sound table in a folder. Returns their number, and adds a problem for each other.
    pub fn add_folder(&mut self, folder: &Path, problems: &mut Vec<String>) -> usize {
        // If the limit stays too low, the probe that meets it is reported.
        let _ = rlimit::increase_nofile_limit(OPEN_FILES);
        let mut complain = |path: &Path, error: &dyn std::fmt::Display| {
            problems.push(format!("{}: {error}", excerpt(&path.to_string_lossy())));
        };
        let paths: Vec<PathBuf> = match folder.read_dir() {
            Ok(entries) => entries.flatten().map(|entry| entry.path()).collect(),
            Err(error) => {
                complain(folder, &error);
                return 0;
            }
        };
        let is_table =
            |path: &&PathBuf| path.extension().is_some_and(|e| e == "rtbw" || e == "rtbz");
        (paths.iter().filter(is_table))
            .filter_map(|path| self.tables.add_file(path).map_err(|e| complain(path, &e)).ok())
            .count()
    }

    /// The most men that a position may have to be probed.
    pub fn reach(&self) -> usize {
        self.tables.max_pieces().min(self.probe_limit)
    }

    /// The first probe since the last call that failed on a damaged table.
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
mod tests {
    use shakmaty::{Board, Color, Piece, Setup, Square};

    use super::*;
    use crate::{chess::Castling, eval::fortress};

    #[test]
    #[ignore = "needs ../shared/data"]
    fn no_fortress_falls_to_anything_slower_than_a_short_tactic() {
        let mut tablebases = Tablebases::default();
        let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("../shared/data/syzygy");
        tablebases.add_folder(&folder, &mut Vec::new());
        let mut rng = fastrand::Rng::with_seed(23);
        for men in ["KPk", "KPPk", "KBPk", "KPkp", "KNNk", "KBkp", "KNkp", "KBkn", "KNkn"] {
            let mut held = 0;
            while held < 1000 {
                let place = |man| (Square::new(rng.u32(..64)), Piece::from_char(man).unwrap());
                let board: Board = men.chars().map(place).collect();
                if !fortress::holds_against(&board, Color::White) {
                    continue;
                }
                let setup = Setup { board, turn: Color::from_white(rng.bool()), ..Setup::empty() };
                let Ok(position) = Position::from_setup(setup, Castling::Standard) else {
                    continue;
                };
                let distance = tablebases.tables.probe_dtz(&position.chess()).unwrap();
                let for_white = position.turn().fold_wb(1, -1) * distance.ignore_rounding().0;
                // A minor piece can mate a king that its own man hems in.
                let longest = if men.contains('P') { 0 } else { 13 };
                assert!(for_white <= longest, "{}", position.fen());
                held += 1;
            }
        }
    }
}
