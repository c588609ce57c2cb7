//! Puts moves in the order of their scores.

use arrayvec::ArrayVec;
use fearless_simd::{i32x16, prelude::*};

use crate::chess::{MAX_MOVES, Move, MoveList, MoveSink};

const LANES: usize = 16;

/// Each is a score above a move's bits, so that no two are equal.
pub type Keys = ArrayVec<i32, { MAX_MOVES + LANES }>;

/// Scores moves as they are generated.
pub struct Scorer<'a, F> {
    keys: &'a mut Keys,
    score: F,
}

impl<'a, F: Fn(Move) -> i32> Scorer<'a, F> {
    /// A score must fit sixteen bits.
    #[inline(always)]
    pub fn new(keys: &'a mut Keys, score: F) -> Self {
        Self { keys, score }
    }
}

impl<F: Fn(Move) -> i32> MoveSink for Scorer<'_, F> {
    #[inline(always)]
    fn push_move(&mut self, mv: Move) {
        self.keys.push((self.score)(mv) << 16 | i32::from(mv.bits()));
    }
}

/// Appends the moves, the best first. A move's place is the number of greater keys, which SIMD
/// counts for many moves at once, and with no branch to mispredict.
#[inline(always)]
pub fn append_sorted<S: Simd>(simd: S, keys: &mut Keys, moves: &mut MoveList) {
    let (first, count) = (moves.len(), keys.len());
    if count < 2 {
        return moves.extend(keys.first().map(|&key| Move::from_bits(key as u16)));
    }
    keys.try_extend_from_slice(&[0; LANES]).expect("room for padding");
    for _ in (0..count).step_by(LANES) {
        moves.try_extend_from_slice(&[Move::from_bits(0); LANES]).expect("room");
    }
    moves.truncate(first + count);
    for (chunk, real) in keys.as_chunks::<LANES>().0.iter().zip(keys[..count].chunks(LANES)) {
        let (own, mut places) =
            (i32x16::load_array_ref(simd, chunk), i32x16::splat(simd, first as i32));
        for &key in &keys[..count] {
            // A lane that is true is -1.
            places -= own.simd_lt(key).to_vector();
        }
        for (&key, place) in real.iter().zip(places.to_array()) {
            moves[place as usize] = Move::from_bits(key as u16);
        }
    }
}

#[cfg(test)]
mod tests {
    use fearless_simd::dispatch;

    use super::*;
    use crate::eval::nnue::simd_levels;

    #[test]
    fn any_number_of_moves_is_sorted_at_every_level() {
        let mut rng = fastrand::Rng::with_seed(7);
        for (level, count) in
            simd_levels().into_iter().flat_map(|level| (0..=270).map(move |count| (level, count)))
        {
            let mut keys = Keys::from_iter((0..count).map(|bits| rng.i32(-9..9) << 16 | bits));
            let (mut expected, earlier) = (keys.to_vec(), Move::from_bits(999));
            expected.sort_unstable_by(|a, b| b.cmp(a));
            let mut moves = MoveList::from_iter([earlier]);
            dispatch!(level, simd => append_sorted(simd, &mut keys, &mut moves));
            assert_eq!(moves[0], earlier);
            assert!(
                moves[1..].iter().map(|mv| mv.bits()).eq(expected.iter().map(|&key| key as u16))
            );
        }
    }
}
