//! Zobrist keys of a position and of its parts.

use shakmaty::{
    ByColor, Castles, CastlingSide, Color, Role, Square,
    zobrist::{Zobrist64, ZobristValue},
};

use super::Placed;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Keys {
    /// Equal for positions that count as repetitions of each other.
    pub full: u64,
    pub pawns: u64,
    pub non_pawns: ByColor<u64>,
}

impl Keys {
    #[inline]
    pub(super) fn toggle(&mut self, placed: Placed) {
        let key = piece(placed);
        // A mask, because the branch on the role is hard to predict.
        let pawn_part = key & u64::from(placed.piece.role == Role::Pawn).wrapping_neg();
        self.full ^= key;
        self.pawns ^= pawn_part;
        self.non_pawns[placed.piece.color] ^= key ^ pawn_part;
    }
}

#[inline]
pub(super) fn piece(placed: Placed) -> u64 {
    Zobrist64::zobrist_for_piece(placed.square, placed.piece).0
}

#[inline]
pub(super) fn turn() -> u64 {
    Zobrist64::zobrist_for_white_turn().0
}

/// What a move between the positions of two keys changed, apart from the turn.
#[inline]
pub fn move_key(before: u64, after: u64) -> u64 {
    before ^ after ^ turn()
}

#[inline]
pub(super) fn en_passant(square: Option<Square>) -> u64 {
    square.map_or(0, |square| Zobrist64::zobrist_for_en_passant_file(square.file()).0)
}

pub(super) fn castling(castles: &Castles) -> u64 {
    let mut key = 0;
    for color in Color::ALL {
        for side in CastlingSide::ALL {
            if castles.has(color, side) {
                key ^= Zobrist64::zobrist_for_castling_right(color, side).0;
            }
        }
    }
    key
}
