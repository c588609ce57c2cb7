//! Endings that a sum of weights misjudges. These rules are fixed, not fitted.

use shakmaty::{Bitboard, Board, Color, Square};

use crate::{
    chess::Position,
    eval::{fortress, material},
};

/// Puts a bare-king win above the unclear advantages from which it may be reached.
const KNOWN_WIN: i32 = 900;
const PER_STEP_TO_THE_EDGE: i32 = 30;
const PER_STEP_BETWEEN_KINGS: i32 = 20;
const MOST_STEPS: i32 = 14;
const PER_STEP_ASTRAY: i32 = 30;
const PER_STEP_OF_PRESSURE: i32 = 7;
/// A rook that has made no headway is still better kept than given up for a dead draw.
const LEAST_PRESSURE: i32 = 5;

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

/// The side that has only the mop-up left, which is to drive the king to the edge: against a bare
/// king, or with a queen or rook against one lesser piece.
#[inline(always)]
pub fn mop_up_side(board: &Board) -> Option<Color> {
    let has_few = |men: Bitboard| !men.without_first().more_than_one();
    if has_few(board.white()) | has_few(board.black()) { mop_up_side_of_few(board) } else { None }
}

#[cold]
fn mop_up_side_of_few(board: &Board) -> Option<Color> {
    let is_duel = board.pawns().is_empty() && board.occupied().count() == 4;
    let best = if board.queens().any() { board.queens() } else { board.rooks() };
    mating_side(board).or_else(|| board.color_at(best.single_square().filter(|_| is_duel)?))
}

/// The winner's value, where the sum of weights gives it `material`.
pub fn mop_up(position: &Position, winner: Color, material: i32) -> i32 {
    let board = position.board();
    let (king, prey) = (position.king(winner), position.king(!winner));
    let mop_up = KNOWN_WIN
        + PER_STEP_TO_THE_EDGE * cornering(board, winner, prey)
        + PER_STEP_BETWEEN_KINGS * (MOST_STEPS - steps(king, prey));
    // A rook against a minor piece is a draw, unless the search sees that piece fall.
    let pressure = PER_STEP_OF_PRESSURE * off_centre(prey);
    match (board.by_color(!winner) ^ prey).first() {
        None => material + mop_up,
        Some(_) if board.queens().any() => mop_up,
        Some(knight) if board.knights().any() => {
            (pressure + peril(board, knight, king, prey)).max(LEAST_PRESSURE)
        }
        Some(_) => pressure.max(LEAST_PRESSURE),
    }
}

/// How near a knight is to being trapped: away from its own king, at the edge, with few moves.
fn peril(board: &Board, knight: Square, king: Square, own_king: Square) -> i32 {
    let guarded: Bitboard =
        (board.rooks() | king).into_iter().flat_map(|from| board.attacks_from(from)).collect();
    let free = (board.attacks_from(knight) & !guarded).count() as i32;
    let confinement = off_centre(knight) - free - steps(king, knight);
    PER_STEP_ASTRAY * knight.distance(own_king) as i32 + PER_STEP_OF_PRESSURE * confinement
}

/// How far the king is on its way to where it can be mated.
fn cornering(board: &Board, winner: Color, prey: Square) -> i32 {
    match (board.bishops() & board.by_color(winner)).single_square() {
        // Bishop and knight mate only in a corner of the bishop's colour.
        Some(bishop) if board.rooks_and_queens().is_empty() => {
            let colour =
                if bishop.is_light() { Bitboard::LIGHT_SQUARES } else { Bitboard::DARK_SQUARES };
            off_centre(prey) + 3 * (7 - nearest(prey, Bitboard::CORNERS & colour))
        }
        _ => off_centre(prey),
    }
}

fn off_centre(square: Square) -> i32 {
    nearest(square, Bitboard::CENTER)
}

fn nearest(from: Square, targets: Bitboard) -> i32 {
    targets.into_iter().map(|to| steps(from, to)).min().unwrap_or(0)
}

fn steps(a: Square, b: Square) -> i32 {
    (a.file().distance(b.file()) + a.rank().distance(b.rank())) as i32
}

pub const FULL_SCALE: i32 = 16;

/// How much of the leader's advantage counts, out of [`FULL_SCALE`].
#[inline(always)]
pub fn winnable_share(position: &Position, leader: Color) -> i32 {
    if fortress::holds_against(position, leader) {
        return 0;
    }
    let board = position.board();
    let (ours, theirs) = (board.by_color(leader), board.by_color(!leader));
    let bishops = board.bishops();
    if ours.is_disjoint(board.pawns()) {
        let force = |men: Bitboard| material(board, men & !board.pawns()) as i32;
        let only_knights = (ours & !board.kings()).is_subset(board.knights());
        if only_knights && force(ours) == 6 {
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
