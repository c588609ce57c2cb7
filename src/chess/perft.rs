//! Perft: counting the leaves of the move tree, to test a move generator.

use fearless_simd::{Level, dispatch};

use super::{Move, Position};

/// No position that has a choice of moves can be counted anywhere near this deep.
pub const MAX_DEPTH: u32 = 64;

#[derive(Debug, thiserror::Error)]
#[error("depth {0} is too deep: the count would not fit 64 bits")]
pub struct TooDeep(pub u32);

/// `None` on overflow.
pub fn leaves(position: &Position, depth: u32) -> Option<u64> {
    match depth {
        0 => Some(1),
        1 => Some(position.count_moves() as u64),
        // Dispatched for the population count instruction, which baseline x86-64 lacks.
        2 => Some(dispatch!(Level::new(), _ => position.count_move_pairs() as u64)),
        _ => (position.legal_moves().iter())
            .try_fold(0, |sum: u64, &mv| sum.checked_add(leaves(&position.after(mv), depth - 1)?)),
    }
}

/// Counts the `leaves` below each legal move, and returns the total. `each` sees a move's count as
/// soon as it is known.
pub fn divide<E: From<TooDeep>>(
    position: &Position,
    depth: u32,
    leaves: impl Fn(&Position, u32) -> Option<u64>,
    mut each: impl FnMut(Move, u64) -> Result<(), E>,
) -> Result<u64, E> {
    check_depth(position, depth)?;
    let mut moves = position.legal_moves();
    moves.sort_by_cached_key(|&mv| position.uci(mv));
    let mut total = u64::from(depth == 0);
    for mv in moves.into_iter().filter(|_| depth > 0) {
        let count = leaves(&position.after(mv), depth - 1).ok_or(TooDeep(depth))?;
        total = total.checked_add(count).ok_or(TooDeep(depth))?;
        each(mv, count)?;
    }
    Ok(total)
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
