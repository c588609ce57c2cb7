//! The material and positional heuristic: a weighted sum that tapers from middlegame to endgame.

mod breakdown;
mod endgame;
mod features;
#[doc(hidden)]
mod terms;
#[rustfmt::skip]
mod weights;

pub use breakdown::Breakdown;
pub use endgame::{FULL_SCALE, mating_side, mop_up_side, winnable_share};
pub use features::{Tally, tally};
pub use terms::{Term, WEIGHT_COUNT};
pub use weights::WEIGHTS;

use fearless_simd::{Level, dispatch};
use shakmaty::{Board, Color};

use crate::chess::Position;

/// The phase of the start position. Zero is an ending with only kings and pawns.
pub const OPENING_PHASE: i32 = 24;

/// A value in the middlegame and in the endgame.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Phased(pub i32, pub i32);

impl Phased {
    #[inline(always)]
    fn add_weight(&mut self, term: Term, index: usize, count: i32) {
        let Self(middlegame, endgame) = WEIGHTS[term.offset() + index];
        self.0 += middlegame * count;
        self.1 += endgame * count;
    }

    #[inline(always)]
    pub fn taper(self, phase: i32) -> i32 {
        (self.0 * phase + self.1 * (OPENING_PHASE - phase)) / OPENING_PHASE
    }
}

/// Sums White's weights less Black's.
impl Tally for Phased {
    #[inline(always)]
    fn add(&mut self, side: Color, term: Term, index: usize, count: usize) {
        self.add_weight(term, index, side.fold_wb(1, -1) * count as i32);
    }
}

#[inline(always)]
pub fn phase(board: &Board) -> i32 {
    let minors = board.knights() | board.bishops();
    let phase = minors.count() + 2 * board.rooks().count() + 4 * board.queens().count();
    (phase as i32).min(OPENING_PHASE)
}

/// The value for the side to move, with a pawn worth about 100.
#[inline(never)]
pub fn evaluate(position: &Position) -> i32 {
    // Dispatched for the population count instruction, which baseline x86-64 lacks.
    let for_white = dispatch!(Level::new(), _ => evaluate_for_white(position));
    position.turn().fold_wb(for_white, -for_white)
}

#[inline(always)]
fn evaluate_for_white(position: &Position) -> i32 {
    let board = position.board();
    let mut sum = Phased::default();
    tally(position, &mut sum);
    let value = sum.taper(phase(board));
    match mop_up_side(board) {
        Some(winner) => {
            let sign = winner.fold_wb(1, -1);
            sign * endgame::mop_up(position, winner, sign * value)
        }
        None => value * winnable_share(position, Color::from_white(value > 0)) / FULL_SCALE,
    }
}

#[cfg(test)]
mod tests {
    use shakmaty::{EnPassantMode, Position as _};

    use super::*;
    use crate::chess::{
        Castling,
        testing::{position, random_positions},
    };

    #[test]
    fn swapping_the_colours_changes_nothing() {
        for position in random_positions(4, 10_000) {
            let setup = position.chess().to_setup(EnPassantMode::Legal).into_mirrored();
            let mirrored = Position::from_setup(setup, Castling::Chess960).unwrap();
            assert_eq!(evaluate(&position), evaluate(&mirrored), "{}", position.fen());
        }
    }

    #[test]
    fn a_bare_king_is_worse_off_in_the_corner() {
        let cornered = evaluate(&position("k7/8/2K5/8/8/8/8/7R w - -"));
        assert!(cornered > evaluate(&position("8/8/2K5/8/4k3/8/8/7R w - -")) + 100);
    }

    #[test]
    fn material_that_cannot_win_counts_for_little() {
        for fen in ["8/8/4k3/8/8/2NN4/4K3/8 w - -", "8/8/4k3/4b3/8/3R4/4K3/8 w - -"] {
            assert!(evaluate(&position(fen)).abs() < 100, "{fen}");
        }
    }
}
