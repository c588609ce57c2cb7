//! The transposition table (TT), shared between threads without locks.
//!
//! A race can pair one position's check bits with another's data. That is as rare and as harmless
//! as a collision: TT moves are tested for legality before use.

use std::sync::atomic::{AtomicU16, AtomicU64, Ordering::Relaxed};

use super::{Bound, OutOfMemory, Value, value};
use crate::{
    chess::Move,
    memory::{self, Table},
};

const SLOTS: usize = 3;
const GENERATIONS: u8 = 32;
/// An entry loses this much depth, as a claim to its slot, with each later search.
const DEPTH_PER_GENERATION: i32 = 4;
/// An entry for the same position gives way to one that is at most this much shallower.
const REPLACEMENT_SLACK: i32 = 3;
/// More, if the new one has been on a principal variation.
const PV_SLACK: i32 = 2;
/// About a thousand entries.
const SAMPLED_CLUSTERS: usize = 1000 / SLOTS;
const NO_EVALUATION: i16 = i16::MIN;

/// What a search learnt about a position.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct TtEntry {
    pub best_move: Option<Move>,
    pub score: Value,
    /// `None` when only the evaluation is known.
    pub bound: Option<Bound>,
    pub depth: i32,
    /// Uncorrected, because corrections change as the search goes on. `None` in check.
    pub evaluation: Option<Value>,
    /// Whether the position has ever been on a principal variation.
    pub tt_pv: bool,
}

impl TtEntry {
    /// Saves evaluating the position again, and claims nothing else.
    pub fn evaluated(evaluation: Value, tt_pv: bool) -> Self {
        let evaluation = Some(evaluation);
        Self { best_move: None, score: 0, bound: None, depth: 0, evaluation, tt_pv }
    }
}

/// An entry in 64 bits. From the low end: move, score, evaluation (16 each), depth plus one (8),
/// bound (2), the PV flag and the generation (5). All zeros is an empty slot.
#[derive(Clone, Copy)]
struct Packed(u64);

impl Packed {
    #[inline(always)]
    fn new(entry: TtEntry, generation: u8, ply: usize) -> Self {
        let evaluation = entry.evaluation.map_or(NO_EVALUATION, |value| value as i16);
        Self(
            u64::from(entry.best_move.map_or(0, Move::bits))
                | u64::from(value::from_node(entry.score, ply) as u16) << 16
                | u64::from(evaluation as u16) << 32
                | u64::from((entry.depth + 1) as u8) << 48
                | entry.bound.map_or(0, |bound| bound as u64) << 56
                | u64::from(entry.tt_pv) << 58
                | u64::from(generation) << 59,
        )
    }

    #[inline(always)]
    fn unpack(self, ply: usize) -> TtEntry {
        const BOUNDS: [Option<Bound>; 4] =
            [None, Some(Bound::Upper), Some(Bound::Lower), Some(Bound::Exact)];
        let evaluation = (self.0 >> 32) as i16;
        TtEntry {
            best_move: self.best_move(),
            score: value::from_root(Value::from((self.0 >> 16) as i16), ply),
            bound: BOUNDS[(self.0 >> 56 & 3) as usize],
            depth: self.depth(),
            evaluation: (evaluation != NO_EVALUATION).then_some(evaluation.into()),
            tt_pv: self.0 >> 58 & 1 != 0,
        }
    }

    fn is_empty(self) -> bool {
        self.0 == 0
    }

    fn best_move(self) -> Option<Move> {
        (self.0 as u16 != 0).then_some(Move::from_bits(self.0 as u16))
    }

    fn depth(self) -> i32 {
        i32::from((self.0 >> 48) as u8) - 1
    }

    fn age(self, generation: u8) -> i32 {
        i32::from(generation.wrapping_sub((self.0 >> 59) as u8) % GENERATIONS)
    }
}

/// Half a cache line, so that a probe touches memory once.
#[derive(bytemuck::Zeroable)]
#[repr(C, align(32))]
struct Cluster {
    entries: [AtomicU64; SLOTS],
    /// The key's low bits. Its high bits chose the cluster.
    checks: [AtomicU16; SLOTS],
}

impl Cluster {
    fn entry(&self, slot: usize) -> Packed {
        Packed(self.entries[slot].load(Relaxed))
    }

    #[inline(always)]
    fn find(&self, check: u16) -> Option<usize> {
        // All slots at once: one branch that is hard to predict, instead of three.
        let matches = |slot: usize| u32::from(self.checks[slot].load(Relaxed) == check) << slot;
        let slot =
            (0..SLOTS).fold(0, |found, slot| found | matches(slot)).trailing_zeros() as usize;
        (slot < SLOTS).then_some(slot)
    }
}

pub struct TranspositionTable {
    clusters: Table<Cluster>,
    generation: u8,
    biases: u16,
}

impl TranspositionTable {
    pub fn new(mebibytes: usize) -> Result<Self, OutOfMemory> {
        let mut table = Self { clusters: Table::zeroed(0)?, generation: 0, biases: 0 };
        table.resize(mebibytes)?;
        Ok(table)
    }

    /// Empties the table and gives it a new size. On failure it stays as it was.
    pub fn resize(&mut self, mebibytes: usize) -> Result<(), OutOfMemory> {
        let count = mebibytes.saturating_mul((1 << 20) / size_of::<Cluster>()).max(1);
        // The old table goes before the new one is touched, so that both are never resident.
        let none = Table::zeroed(0)?;
        let clusters = Table::zeroed_after(count, || self.clusters = none)?;
        *self = Self { clusters, generation: 0, biases: 0 };
        Ok(())
    }

    pub fn clear(&mut self) {
        bytemuck::fill_zeroes(&mut self.clusters);
        self.generation = 0;
    }

    /// Ages every entry. `biases` are whatever else than the position the search's scores depend on:
    /// an entry is found only under those that it was stored under.
    pub fn begin_search(&mut self, biases: [i8; 2]) {
        self.generation = (self.generation + 1) % GENERATIONS;
        self.biases = bytemuck::cast(biases);
    }

    fn check(&self, key: u64) -> u16 {
        key as u16 ^ self.biases
    }

    fn cluster(&self, key: u64) -> &Cluster {
        let count = self.clusters.len() as u64;
        let index = match usize::BITS {
            64 => ((u128::from(key) * u128::from(count)) >> 64) as u64,
            // The same number, where a product of 128 bits would be a call.
            _ => ((key >> 32) * count + (((key & 0xffff_ffff) * count) >> 32)) >> 32,
        };
        &self.clusters[index as usize]
    }

    pub fn prefetch(&self, key: u64) {
        memory::prefetch(self.cluster(key));
    }

    #[inline(always)]
    pub fn probe(&self, key: u64, ply: usize) -> Option<TtEntry> {
        let cluster = self.cluster(key);
        let packed = cluster.entry(cluster.find(self.check(key))?);
        (!packed.is_empty()).then(|| packed.unpack(ply))
    }

    #[inline(always)]
    pub fn store(&self, key: u64, ply: usize, mut entry: TtEntry) {
        let cluster = self.cluster(key);
        let slot = if let Some(slot) = cluster.find(self.check(key)) {
            let old = cluster.entry(slot);
            let slack = REPLACEMENT_SLACK + PV_SLACK * i32::from(entry.tt_pv);
            if entry.bound != Some(Bound::Exact)
                && !value::is_mate(entry.score)
                && entry.depth + slack < old.depth()
                && old.age(self.generation) == 0
            {
                return;
            }
            // A fail-low has no best move, and the old one is still the best guess.
            entry.best_move = entry.best_move.or(old.best_move());
            slot
        } else {
            let claim = |slot: usize| {
                let old = cluster.entry(slot);
                old.depth() - DEPTH_PER_GENERATION * old.age(self.generation)
            };
            let weaker = |a, b| std::hint::select_unpredictable(claim(b) < claim(a), b, a);
            (1..SLOTS).fold(0, weaker)
        };
        cluster.entries[slot].store(Packed::new(entry, self.generation, ply).0, Relaxed);
        cluster.checks[slot].store(self.check(key), Relaxed);
    }

    /// The share of the table that the current search has filled, in thousandths.
    pub fn permille_full(&self) -> usize {
        let sample = &self.clusters[..self.clusters.len().min(SAMPLED_CLUSTERS)];
        let entries = sample.iter().flat_map(|cluster| (0..SLOTS).map(|slot| cluster.entry(slot)));
        let current = entries.filter(|entry| !entry.is_empty() && entry.age(self.generation) == 0);
        1000 * current.count() / (SLOTS * sample.len())
    }
}

#[cfg(test)]
mod tests {
    use shakmaty::Square;

    use super::*;

    const KEY: u64 = 0x1234_5678_9abc_def0;
    const DEEP: TtEntry = TtEntry {
        best_move: Some(Move::normal(Square::E2, Square::E4)),
        score: -321,
        bound: Some(Bound::Lower),
        depth: 20,
        evaluation: Some(-12),
        tt_pv: true,
    };

    fn table_with_deep_entry() -> TranspositionTable {
        let table = TranspositionTable::new(3).unwrap();
        table.store(KEY, 0, DEEP);
        table
    }

    #[test]
    fn an_entry_comes_back_whole_and_only_for_its_key() {
        let table = table_with_deep_entry();
        assert_eq!(table.probe(KEY, 5), Some(DEEP));
        assert_eq!([KEY ^ 1, KEY ^ 1 << 63, 0].map(|key| table.probe(key, 0)), [None; 3]);
    }

    #[test]
    fn a_fail_low_keeps_the_best_move() {
        let table = table_with_deep_entry();
        table.store(KEY, 0, TtEntry { best_move: None, bound: Some(Bound::Upper), ..DEEP });
        assert_eq!(table.probe(KEY, 0), Some(TtEntry { bound: Some(Bound::Upper), ..DEEP }));
    }

    #[test]
    fn a_deep_entry_outlasts_shallow_ones_until_it_is_old() {
        let mut table = table_with_deep_entry();
        let crowd = |table: &TranspositionTable| {
            (0..9).for_each(|other| table.store(KEY ^ other, 0, TtEntry { depth: 1, ..DEEP }));
        };
        crowd(&table);
        assert_eq!(table.probe(KEY, 0), Some(DEEP));
        table.begin_search([0; 2]);
        crowd(&table);
        assert_ne!(table.probe(KEY, 0), Some(DEEP));
    }

    #[test]
    fn a_failed_resize_keeps_the_table() {
        let mut table = table_with_deep_entry();
        assert!(table.resize(usize::MAX).is_err());
        assert_eq!(table.probe(KEY, 0), Some(DEEP));
    }
}
