//! Correction history: how far searches have differed from the evaluation, in positions that share
//! a part with this one. All threads of a search keep one together.

use std::sync::atomic::{AtomicI16, Ordering::Relaxed};

use bytemuck::Zeroable;

use crate::{
    chess::Position,
    memory::prefetch,
    search::{
        Value,
        ordering::{PIECE_TOS, PreviousMoves, with_bonus},
        params::*,
    },
};

const PARTS: usize = 4;
const SLOT_BITS: u32 = 14;
const SLOTS: usize = 1 << SLOT_BITS;
const LIMIT: i32 = 1024;
/// Fibonacci hashing: 2^32 over the golden ratio spreads neighbouring numbers evenly.
const SPREAD: u32 = 0x9e37_79b9;

/// By part, by that part's key, and by the side to move. A race loses one update, which is harmless.
#[derive(Zeroable)]
pub struct CorrectionHistory([[[AtomicI16; 2]; SLOTS]; PARTS]);

impl CorrectionHistory {
    pub fn clear(&self) {
        self.0.as_flattened().as_flattened().iter().for_each(|entry| entry.store(0, Relaxed));
    }

    /// For the pawns, each side's other men, and the last two moves.
    #[inline(always)]
    fn entries(
        &self,
        position: &Position,
        [last, own_last, _]: PreviousMoves,
    ) -> [&AtomicI16; PARTS] {
        let keys = position.keys();
        let moves = (PIECE_TOS * last.index() + own_last.index()) as u32;
        let moves = moves.wrapping_mul(SPREAD) >> (u32::BITS - SLOT_BITS);
        let entry =
            |part: usize, key: u64| &self.0[part][key as usize % SLOTS][position.turn() as usize];
        [
            entry(0, keys.pawns),
            entry(1, keys.non_pawns.white),
            entry(2, keys.non_pawns.black),
            entry(3, moves.into()),
        ]
    }

    pub fn prefetch(&self, position: &Position, previous: PreviousMoves) {
        for entry in self.entries(position, previous) {
            prefetch(entry);
        }
    }

    #[inline(always)]
    pub fn get(&self, position: &Position, previous: PreviousMoves) -> Value {
        let [pawns, white, black, moves] =
            self.entries(position, previous).map(|entry| i32::from(entry.load(Relaxed)));
        let sum = correction_pawn_weight() * pawns
            + correction_non_pawn_weight() * (white + black)
            + correction_continuation_weight() * moves;
        sum / LIMIT
    }

    pub fn update(&self, position: &Position, previous: PreviousMoves, error: Value, depth: i32) {
        let bonus = error * depth * correction_rate_percent() / 100;
        for entry in self.entries(position, previous) {
            entry.store(with_bonus(entry.load(Relaxed), bonus, LIMIT), Relaxed);
        }
    }
}
