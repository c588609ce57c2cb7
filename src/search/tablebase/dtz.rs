//! The distance to a zeroing move (DTZ), made exact where the fifty-move rule hangs on it.
//!
//! Some Syzygy files store it in moves, so that it may be one ply more than they say.

use std::collections::HashMap;

use shakmaty_syzygy::{Dtz, MaybeRounded};

use super::Tablebases;
use crate::chess::{FIFTY_MOVE_PLIES, Position};

/// What one search may spend on this however short of time it is, and however much it has.
const PROBES: (u32, u32) = (200, 20_000);

pub struct DtzProber<'a> {
    tablebases: &'a Tablebases,
    is_short_of_time: &'a dyn Fn() -> bool,
    /// Whether a position's rounded distance is its true one.
    is_exact: HashMap<u64, bool>,
    probes: u32,
}

impl<'a> DtzProber<'a> {
    pub fn new(tablebases: &'a Tablebases, is_short_of_time: &'a dyn Fn() -> bool) -> Self {
        Self { tablebases, is_short_of_time, is_exact: HashMap::new(), probes: 0 }
    }

    /// In plies, and negative if the side to move loses. In doubt, a win is taken to come too late.
    pub fn of(&mut self, position: &Position) -> Option<i32> {
        let distance = self.probe(position)?;
        let (Dtz(plies), clock) = (distance.ignore_rounding(), position.halfmoves());
        // With a fresh clock, the tablebases' result is exact all the same.
        let is_on_the_limit =
            clock > 0 && clock.saturating_add(plies.unsigned_abs()) == FIFTY_MOVE_PLIES;
        let is_late = is_on_the_limit && !self.ends_within(position, distance, plies.abs())?;
        Some(plies + plies.signum() * i32::from(is_late))
    }

    fn probe(&self, position: &Position) -> Option<MaybeRounded<Dtz>> {
        self.tablebases.noting_damage(self.tablebases.prober.dtz(position))
    }

    /// Whether the winner can force a zeroing move or mate within `plies`.
    fn ends_within(
        &mut self,
        position: &Position,
        distance: MaybeRounded<Dtz>,
        plies: i32,
    ) -> Option<bool> {
        let stated = distance.ignore_rounding().0.abs();
        if stated != plies || distance.precise().is_some() {
            return Some(stated <= plies);
        }
        if let Some(&known) = self.is_exact.get(&position.key()) {
            return Some(known);
        }
        // The winner needs one move that is in time, and the loser one that is not.
        let is_winner = distance.is_positive();
        let mut is_in_time = !is_winner;
        for mv in position.legal_moves() {
            let (least, most) = PROBES;
            if self.probes == most || self.probes >= least && (self.is_short_of_time)() {
                return Some(false);
            }
            self.probes += 1;
            let after = position.after(mv);
            let next = self.probe(&after)?;
            is_in_time = next.signum() == -distance.signum()
                && (after.halfmoves() == 0
                    || after.is_checkmate()
                    || self.ends_within(&after, next, plies - 1)?);
            if is_in_time == is_winner {
                break;
            }
        }
        self.is_exact.insert(position.key(), is_in_time);
        Some(is_in_time)
    }
}
