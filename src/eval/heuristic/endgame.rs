//! Endings that a sum of weights misjudges. These rules are fixed, not fitted.

use shakmaty::{Bitboard, Board, Color, Square};

use crate::chess::Position;

/// Puts a bare-king win above the unclear advantages from which it may be reached.
const KNOWN_WIN: i32 = 900;
const PER_STEP_TO_THE_EDGE: i32 = 30;
const PER_STEP_BETWEEN_KINGS: i32 = 20;

/// The side that can force mate against a bare king.
#[inline]
pub fn mating_side(board: &Board) -> Option<Color> {
    let strong = Color::ALL.into_iter().find(|&side| !board.by_color(!side).more_than_one())?;
    let bishops = board.bishops();
    let has_both_bishops =
        bishops.intersects(Bitboard::LIGHT_SQUARES) && bishops.intersects(Bitboard::DARK_SQUARES);
    let has_bishop_and_knight = bishops.any() && board.knights().any();
    (board.rooks_and_queens().any() || has_both_bishops || has_bishop_and_knight).then_some(strong)
}

/// The strong side's bonus for cornering a bare king and closing in on it.
pub fn mop_up(position: &Position, strong: Color) -> i32 {
    let board = position.board();
    let (hunter, prey) = (position.king(strong), position.king(!strong));
    let steps = |a: Square, b: Square| a.file().distance(b.file()) + a.rank().distance(b.rank());
    let nearest = |targets: Bitboard| {
        targets.into_iter().map(|target| steps(prey, target)).min().unwrap_or(0) as i32
    };
    let cornered = match board.bishops().single_square() {
        // Bishop and knight mate only in a corner of the bishop's colour.
        Some(bishop) if board.rooks_and_queens().is_empty() => {
            let colour =
                if bishop.is_light() { Bitboard::LIGHT_SQUARES } else { Bitboard::DARK_SQUARES };
            nearest(Bitboard::CENTER) + 3 * (7 - nearest(Bitboard::CORNERS & colour))
        }
        _ => nearest(Bitboard::CENTER),
    };
    let closeness = 14 - steps(hunter, prey) as i32;
    KNOWN_WIN + PER_STEP_TO_THE_EDGE * cornered + PER_STEP_BETWEEN_KINGS * closeness
}

pub const FULL_SCALE: i32 = 16;

/// How much of the leader's advantage counts, out of [`FULL_SCALE`].
#[inline(always)]
pub fn winnable_share(board: &Board, leader: Color) -> i32 {
    let (ours, theirs) = (board.by_color(leader), board.by_color(!leader));
    let (minors, bishops) = (board.knights() | board.bishops(), board.bishops());
    if ours.is_disjoint(board.pawns()) {
        let force = |men: Bitboard| {
            let count = |role: Bitboard| (role & men).count() as i32;
            3 * count(minors) + 5 * count(board.rooks()) + 9 * count(board.queens())
        };
        let only_knights = (ours & !board.kings()).is_subset(board.knights());
        if force(ours) <= 3 || (only_knights && force(ours) == 6) {
            return 1;
        }
        if force(ours) - force(theirs) <= 3 {
            return 4;
        }
    }
    let only_opposite_bishops = (board.knights() | board.rooks_and_queens()).is_empty()
        && (bishops & ours).count() == 1
        && (bishops & theirs).count() == 1
        && (bishops & Bitboard::LIGHT_SQUARES).count() == 1;
    if only_opposite_bishops { 8 } else { FULL_SCALE }
}
