//! Endgame tablebases: win, draw or loss (WDL) in the tree, and the distance to zeroing the
//! fifty-move clock (DTZ) at the root.

mod dtz;
mod ranking;
#[cfg(any(unix, windows))]
mod syzygy;
#[cfg(test)]
mod tests;

pub use dtz::DtzProber;
pub use ranking::{Ranking, counts_to_mate};

use std::sync::{Mutex, PoisonError};

use shakmaty_syzygy::{Dtz, MaybeRounded, ProbeError, SyzygyError, Wdl};

use super::{
    Value,
    value::{DRAW, TABLEBASE_WIN},
};
use crate::{chess::Position, eval::heuristic};
use ranking::HURRIED_HALFMOVES;

pub const MAX_TABLEBASE_MEN: usize = 7;

/// About a rook.
const FAR_AHEAD: Value = 450;

/// Where results come from: Syzygy files, or a test's own solution of an ending.
pub trait Prober: Send + Sync {
    fn most_men(&self) -> usize;
    /// As if a capture or pawn move had just reached the position.
    fn wdl(&self, position: &Position) -> Result<Wdl, SyzygyError>;
    fn dtz(&self, position: &Position) -> Result<MaybeRounded<Dtz>, SyzygyError>;
}

pub struct Tablebases {
    prober: Box<dyn Prober>,
    /// The most men that a position may have to be probed.
    pub reach: usize,
    /// Files are opened on first use, so damage can come to light in the middle of a search.
    failure: Mutex<Option<String>>,
}

impl Tablebases {
    #[cfg(any(unix, windows))]
    pub fn new(prober: impl Prober + 'static) -> Self {
        Self { reach: prober.most_men(), prober: Box::new(prober), failure: Mutex::new(None) }
    }

    #[cfg(not(any(unix, windows)))]
    pub fn open(_: &[std::path::PathBuf], problems: &mut Vec<String>) -> (Option<Self>, usize) {
        problems.push("any, since this platform has no files".to_owned());
        (None, 0)
    }

    /// Positions with more men are not probed.
    pub fn limit(&mut self, men: usize) {
        self.reach = self.prober.most_men().min(men);
    }

    /// Whether nothing has been found wanting.
    pub fn is_sound(&self) -> bool {
        self.failure.lock().is_ok_and(|failure| failure.is_none())
    }

    /// What has been found wanting since the last call: missing files, or the first damaged one.
    pub fn take_failure(&self) -> Option<String> {
        self.failure.lock().unwrap_or_else(PoisonError::into_inner).take()
    }

    pub fn covers(&self, position: &Position) -> bool {
        position.board().occupied().count() <= self.reach && position.castles().is_empty()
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
    pub fn probe(&self, position: &Position, ply: usize) -> Option<Value> {
        if !self.covers(position) {
            return None;
        }
        Some(match self.noting_damage(self.prober.wdl(position))? {
            Wdl::Win => TABLEBASE_WIN - ply as Value,
            Wdl::Loss => ply as Value - TABLEBASE_WIN,
            Wdl::CursedWin | Wdl::Draw | Wdl::BlessedLoss => DRAW,
        })
    }
}

/// A side that is far ahead would give men away only to reach a tablebase, since no evaluation is as
/// good as a proven win. So while it makes progress, a win with fewer men than now does not count.
pub fn men_to_keep(position: &Position) -> usize {
    let is_far_ahead = heuristic::evaluate(position) >= FAR_AHEAD;
    if is_far_ahead && position.halfmoves() < HURRIED_HALFMOVES { position.us().count() } else { 0 }
}
