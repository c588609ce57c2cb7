//! The rules of thumb by which people open a game: take the centre, develop, castle, and leave the king
//! and the rooks alone until then. They only tilt a level's choice among moves that look alike to it.

use shakmaty::{Bitboard, File, Rank, Role, attacks};

use crate::chess::{Move, Position};

/// The opening lasts until this move, if this many men are still on the board.
const LAST_MOVE: u32 = 10;
const FEWEST_MEN: usize = 22;

// Each is the logarithm of how many times likelier it makes a move.
const KINGS_PAWN: f64 = 3.5;
const QUEENS_PAWN: f64 = 3.3;
const CASTLING: f64 = 2.5;
const DEVELOPMENT: f64 = 1.0;
const INNER_PAWN: f64 = 0.7;
const WING_PAWN: f64 = -1.0;
const KNIGHT_ON_THE_RIM: f64 = -1.5;
const IDLE_KING_OR_ROOK: f64 = -4.0;

/// How much likelier habit makes a move, as a logarithm.
pub fn inclination(position: &Position, mv: Move) -> f64 {
    let is_opening = position.fullmoves().get() <= LAST_MOVE
        && position.board().occupied().count() >= FEWEST_MEN;
    if !is_opening || position.in_check() || position.is_noisy(mv) {
        return 0.0;
    }
    let (file, is_from_home) =
        (mv.to().file(), position.turn().relative_rank(mv.from().rank()) == Rank::First);
    let pawns = position.board().pawns();
    let is_first_in_centre = (pawns & position.us()).is_disjoint(Bitboard::CENTER);
    let is_offered =
        (attacks::pawn_attacks(position.turn(), mv.to()) & pawns & position.them()).any();
    let takes_centre = Bitboard::CENTER.contains(mv.to()) && is_first_in_centre && !is_offered;
    match position.mover(mv).role {
        _ if position.unpack(mv).is_castle() => CASTLING,
        Role::Pawn if takes_centre && file == File::E => KINGS_PAWN,
        Role::Pawn if takes_centre => QUEENS_PAWN,
        Role::Pawn if (File::C..=File::E).contains(&file) => INNER_PAWN,
        Role::Pawn => WING_PAWN,
        Role::Knight if matches!(file, File::A | File::H) => KNIGHT_ON_THE_RIM,
        Role::Knight | Role::Bishop if is_from_home => DEVELOPMENT,
        Role::King | Role::Rook => IDLE_KING_OR_ROOK,
        _ => 0.0,
    }
}
