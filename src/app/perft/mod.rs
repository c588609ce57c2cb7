//! Perft as a tool: on several threads, with a table of counts, and against files or other engines.

pub mod against;
pub mod suite;
mod table;

pub use table::Table;

use rayon::prelude::*;

use crate::chess::{
    Move, Position,
    perft::{self, TooDeep},
};

/// Shallower trees are not worth handing to another thread.
const PARALLEL_DEPTH: u32 = 4;

#[derive(Clone, Copy, Default)]
pub struct Counter<'a> {
    pub table: Option<&'a Table>,
    /// Whether to use the threads of the rayon pool that it is called in.
    pub is_parallel: bool,
}

impl Counter<'_> {
    pub fn count(self, position: &Position, depth: u32) -> Result<u64, TooDeep> {
        perft::check_depth(position, depth)?;
        self.leaves(position, depth).ok_or(TooDeep(depth))
    }

    /// `None` on overflow.
    pub fn leaves(self, position: &Position, depth: u32) -> Option<u64> {
        let expand = || self.expand(position, depth);
        match self.table {
            Some(table) if depth >= 2 => table.get_or_count(position, depth, expand),
            _ => expand(),
        }
    }

    fn expand(self, position: &Position, depth: u32) -> Option<u64> {
        if depth <= 2 {
            return perft::leaves(position, depth);
        }
        let below = |&mv: &Move| self.leaves(&position.after(mv), depth - 1);
        let moves = position.legal_moves();
        if self.is_parallel && depth >= PARALLEL_DEPTH {
            moves.par_iter().map(below).try_reduce(|| 0, u64::checked_add)
        } else {
            moves.iter().try_fold(0, |sum: u64, mv| sum.checked_add(below(mv)?))
        }
    }
}

/// What kinds of move lead to the leaves. Each leaf is visited, so no count can reach 64 bits.
#[derive(Clone, Copy, Default)]
pub struct Statistics(pub [u64; Self::NAMES.len()]);

impl Statistics {
    pub const NAMES: [&str; 7] =
        ["nodes", "captures", "en-passants", "castles", "promotions", "checks", "checkmates"];

    /// Of the leaves `depth` plies down whose path starts with `mv`.
    pub fn below(position: &Position, mv: Move, depth: u32) -> Self {
        let after = position.after(mv);
        let below = |&reply: &Move| Self::below(&after, reply, depth - 1);
        match depth {
            0 | 1 => Self(
                [
                    true,
                    position.victim(mv).is_some(),
                    mv.is_en_passant(),
                    mv.is_castling(),
                    mv.promotion().is_some(),
                    after.in_check(),
                    after.is_checkmate(),
                ]
                .map(u64::from),
            ),
            2 | 3 => after.legal_moves().iter().map(below).sum(),
            _ => after.legal_moves().par_iter().map(below).sum(),
        }
    }
}

impl std::iter::Sum for Statistics {
    fn sum<I: Iterator<Item = Self>>(parts: I) -> Self {
        parts.fold(Self::default(), |sum, part| Self(std::array::from_fn(|i| sum.0[i] + part.0[i])))
    }
}
#[cfg(test)]
mod tests {
    use super::*;
    use crate::chess::testing::{START, position, random_positions};

    #[test]
    fn a_tiny_shared_table_and_threads_agree_with_shakmaty() {
        let table = Table::with_slots(64).unwrap();
        let counter = Counter { table: Some(&table), is_parallel: true };
        for position in random_positions(14, 1500).iter().step_by(100) {
            let expected = shakmaty::perft(&position.chess(), 4);
            assert_eq!(counter.count(position, 4).unwrap(), expected, "{}", position.fen());
        }
    }

    #[test]
    fn a_count_beyond_64_bits_is_an_error_whether_foreseen_or_not() {
        assert!(Counter::default().count(&position(START), 40).is_err());
        let table = Table::with_slots(1 << 20).unwrap();
        let (counter, kings) =
            (Counter { table: Some(&table), is_parallel: false }, position("k7/8/8/8/8/8/8/7K w"));
        assert!(counter.leaves(&kings, 20).is_some());
        assert!(counter.leaves(&kings, 26).is_none());
    }
}
