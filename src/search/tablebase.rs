//! Syzygy tablebases: results in the tree, and distances to a zeroing move at the root.

use std::{
    path::{Path, PathBuf},
    sync::{Mutex, PoisonError},
};

use shakmaty::Chess;
use shakmaty_syzygy::{SyzygyError, Tablebase, Wdl};

use super::{
    Score,
    root::{RootMove, Verdict},
    score::{DRAW, TABLEBASE_WIN},
};
use crate::{
    chess::{FIFTY_MOVE_PLIES, Game, Position},
    text::excerpt,
};

pub const MAX_TABLEBASE_MEN: usize = 7;

/// Ranks from this up win within the fifty-move rule, and their negatives lose within it.
const WINNING_RANK: i32 = 1 << 20;

pub struct Tablebases {
    tables: Tablebase<Chess>,
    /// Positions with more men are not probed.
    pub probe_limit: usize,
    /// Tables are opened on first use, so damage can come to light in the middle of a search.
    failure: Mutex<Option<SyzygyError>>,
}

impl Default for Tablebases {
    fn default() -> Self {
        Self { tables: Tablebase::new(), probe_limit: MAX_TABLEBASE_MEN, failure: Mutex::new(None) }
    }
}

impl Tablebases {
    /// Adds every sound table in a folder. Returns their number, and adds a problem for each other.
    pub fn add_folder(&mut self, folder: &Path, problems: &mut Vec<String>) -> usize {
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
        let failure = self.failure.lock().unwrap_or_else(PoisonError::into_inner).take();
        failure.map(|error| error.to_string())
    }

    fn covers(&self, position: &Position) -> bool {
        position.board().occupied().count() <= self.reach() && position.castles().is_empty()
    }

    fn noting_damage<T>(&self, result: Result<T, SyzygyError>) -> Option<T> {
        match result {
            Ok(value) => return Some(value),
            Err(error @ SyzygyError::ProbeFailed { .. }) => {
                self.failure.lock().unwrap_or_else(PoisonError::into_inner).get_or_insert(error);
            }
            Err(_) => {}
        }
        None
    }

    /// The score at `ply` of a position that a capture or pawn move has just reached.
    pub(super) fn probe(&self, position: &Position, ply: usize) -> Option<Score> {
        if !self.covers(position) {
            return None;
        }
        Some(match self.noting_damage(self.tables.probe_wdl_after_zeroing(position.chess()))? {
            Wdl::Win => TABLEBASE_WIN - ply as Score,
            Wdl::Loss => ply as Score - TABLEBASE_WIN,
            Wdl::CursedWin | Wdl::Draw | Wdl::BlessedLoss => DRAW,
        })
    }

    /// Gives every root move a verdict, or none. Returns whether the verdicts ensure progress,
    /// which they do not when only the WDL tables are there.
    pub(super) fn judge_root(&self, game: &Game, moves: &mut [RootMove]) -> bool {
        if !self.covers(game.position()) {
            return false;
        }
        let mut judge_all = |judge: &dyn Fn(&Position) -> Option<Verdict>| {
            let all_judged = moves.iter_mut().all(|root_move| {
                root_move.verdict = judge(&game.position().after(root_move.mv));
                root_move.verdict.is_some()
            });
            if !all_judged {
                moves.iter_mut().for_each(|root_move| root_move.verdict = None);
            }
            all_judged
        };
        let has_repeated = game.has_repeated();
        if judge_all(&|after| self.judge_by_distance(game, has_repeated, after)) {
            return true;
        }
        judge_all(&|after| {
            self.probe(after, 1).map(|score| Verdict { rank: -score, score: -score })
        });
        false
    }

    fn judge_by_distance(
        &self,
        game: &Game,
        has_repeated: bool,
        after: &Position,
    ) -> Option<Verdict> {
        if after.is_checkmate() {
            return Some(Verdict { rank: i32::MAX, score: TABLEBASE_WIN - 1 });
        }
        if after.is_fifty_move_draw() || game.occurrences(after.key()) >= 2 {
            return Some(Verdict { rank: 0, score: DRAW });
        }
        let distance = self.noting_damage(self.tables.probe_dtz(after.chess()))?;
        let (sign, plies) = (-distance.signum(), distance.ignore_rounding().0.abs());
        // The clock as it will stand at the next zeroing move, and as it would have to be spent.
        let clock = after.halfmoves() as i32 + plies;
        let (rank, score) = if clock > FIFTY_MOVE_PLIES as i32 {
            // Drawn by the rule, but the nearer the limit, the sooner a slip decides it.
            (WINNING_RANK / 2 - clock, DRAW)
        } else if sign > 0 && !has_repeated && clock < FIFTY_MOVE_PLIES as i32 - 1 {
            // There is time to spare, even if the table rounds: the search may pick the best way.
            (2 * WINNING_RANK, TABLEBASE_WIN - 1)
        } else {
            let until_zeroing = if after.halfmoves() == 0 { 0 } else { clock };
            (2 * WINNING_RANK - 1 - until_zeroing, TABLEBASE_WIN - 1)
        };
        Some(Verdict { rank: sign * rank, score: sign * score })
    }
}
