//! Counts of subtrees, shared between threads without locks.

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use shakmaty::{EnPassantMode, Position as _, zobrist::Zobrist128};

use crate::{
    chess::Position,
    memory::{self, OutOfMemory},
};

/// A whole 128-bit key, which makes a collision unthinkable. Each half is stored mixed with the
/// count, so that parts of two racing writes do not pass as one entry.
#[derive(bytemuck::Zeroable)]
struct Slot {
    halves: [AtomicU64; 2],
    count: AtomicU64,
}

pub struct Table(memory::Table<Slot>);

impl Table {
    pub fn new(mebibytes: usize) -> Result<Self, OutOfMemory> {
        Self::with_slots(mebibytes.saturating_mul((1 << 20) / size_of::<Slot>()))
    }

    pub(super) fn with_slots(count: usize) -> Result<Self, OutOfMemory> {
        memory::Table::zeroed(count).map(Self)
    }

    pub(super) fn get_or_count(
        &self,
        position: &Position,
        depth: u32,
        count: impl FnOnce() -> Option<u64>,
    ) -> Option<u64> {
        const ODD: u64 = 0x9e37_79b9_7f4a_7c15;
        let key = position.chess().zobrist_hash::<Zobrist128>(EnPassantMode::Legal).0;
        // Zobrist keys do not say which of two rooks on one wing may castle.
        let halves = [
            key as u64 ^ u64::from(depth).wrapping_mul(ODD),
            (key >> 64) as u64 ^ position.castles().castling_rights().0,
        ];
        let slot = &self.0[((u128::from(halves[0]) * self.0.len() as u128) >> 64) as usize];
        let stored = slot.count.load(Relaxed);
        if slot.halves.iter().zip(halves).all(|(word, half)| word.load(Relaxed) ^ stored == half) {
            return Some(stored);
        }
        let counted = count()?;
        slot.halves.iter().zip(halves).for_each(|(word, half)| word.store(half ^ counted, Relaxed));
        slot.count.store(counted, Relaxed);
        Some(counted)
    }
}
