//! Perft: counting the leaves of the move tree, to test a move generator.

pub mod against;
pub mod statistics;
pub mod suite;
mod table;

use fearless_simd::{Level, dispatch};
use rayon::prelude::*;

pub use table::Table;

use crate::chess::{Move, Position};

/// No position that has a choice of moves can be counted anywhere near this deep.
pub const MAX_DEPTH: u32 = 64;
/// Shallower trees are not worth handing to another thread.
const PARALLEL_DEPTH: u32 = 4;

#[derive(Debug, thiserror::Error)]
#[error("depth {0} is too deep: the count would not fit 64 bits")]
pub struct TooDeep(u32);

#[derive(Clone, Copy, Default)]
pub struct Counter<'a> {
    pub table: Option<&'a Table>,
    /// Whether to use the threads of the rayon pool that it is called in.
    pub is_parallel: bool,
}

impl Counter<'_> {
    pub fn count(self, position: &Position, depth: u32) -> Result<u64, TooDeep> {
        check_depth(position, depth)?;
        self.leaves(position, depth).ok_or(TooDeep(depth))
    }

    /// The count below each legal move, and the total. `each` sees a move's count as soon as it is known.
    pub fn divide<E: From<TooDeep>>(
        self,
        position: &Position,
        depth: u32,
        mut each: impl FnMut(Move, u64) -> Result<(), E>,
    ) -> Result<u64, E> {
        check_depth(position, depth)?;
        let mut moves = position.legal_moves();
        moves.sort_by_cached_key(|&mv| position.uci(mv));
        let mut total = u64::from(depth == 0);
        for mv in moves.into_iter().filter(|_| depth > 0) {
            let count = self.leaves(&position.after(mv), depth - 1).ok_or(TooDeep(depth))?;
            total = total.checked_add(count).ok_or(TooDeep(depth))?;
            each(mv, count)?;
        }
        Ok(total)
    }

    /// `None` on overflow.
    fn leaves(self, position: &Position, depth: u32) -> Option<u64> {
        match (depth, self.table) {
            (0, _) => Some(1),
            (1, _) => Some(position.count_moves() as u64),
            (_, None) => self.expand(position, depth),
            (_, Some(table)) => {
                table.get_or_count(position, depth, || self.expand(position, depth))
            }
        }
    }

    fn expand(self, position: &Position, depth: u32) -> Option<u64> {
        if depth == 2 {
            // Dispatched for the population count instruction, which baseline x86-64 lacks.
            return Some(dispatch!(Level::new(), _ => position.count_move_pairs() as u64));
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

/// Refuses at once a count that random descents show to be far beyond 64 bits.
pub fn check_depth(position: &Position, depth: u32) -> Result<(), TooDeep> {
    const SAMPLES: u32 = 32;
    /// No position has more than 2^8 moves, so shallower counts always fit.
    const SAFE_DEPTH: u32 = 7;
    /// The estimate is unbiased, so it is this much too high at most once in as many tries.
    const CERTAINTY: f64 = 1000.0;
    if depth <= SAFE_DEPTH {
        return Ok(());
    }
    let mut rng = fastrand::Rng::with_seed(0);
    let descent = |_| {
        let (mut position, mut paths) = (position.clone(), 1.0);
        for _ in 0..depth {
            let moves = position.legal_moves();
            paths *= moves.len() as f64;
            position = position.after(rng.choice(moves)?);
        }
        Some(paths)
    };
    let estimate = (0..SAMPLES).filter_map(descent).sum::<f64>() / f64::from(SAMPLES);
    if estimate > CERTAINTY * u64::MAX as f64 { Err(TooDeep(depth)) } else { Ok(()) }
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
