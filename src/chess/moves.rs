//! A move in sixteen bits.

use shakmaty::{CastlingMode, CastlingSide, Role, Square, uci::UciMove};

/// From the low bits up: origin (6), target (6), promoted role (2) and kind (2).
///
/// Castling is the king taking its own rook. Game files store these bits as they are.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Move(u16);

const KIND: u16 = 3 << 14;
const EN_PASSANT: u16 = 1 << 14;
const CASTLING: u16 = 2 << 14;
const PROMOTION: u16 = 3 << 14;

impl Move {
    pub const PROMOTION_ROLES: [Role; 4] = [Role::Knight, Role::Bishop, Role::Rook, Role::Queen];

    pub const fn normal(from: Square, to: Square) -> Self {
        Self(from as u16 | (to as u16) << 6)
    }

    pub const fn en_passant(from: Square, to: Square) -> Self {
        Self(Self::normal(from, to).0 | EN_PASSANT)
    }

    pub const fn castling(king: Square, rook: Square) -> Self {
        Self(Self::normal(king, rook).0 | CASTLING)
    }

    pub const fn promoting(from: Square, to: Square, role: Role) -> Self {
        Self(Self::normal(from, to).0 | PROMOTION | (role as u16 - Role::Knight as u16) << 12)
    }

    /// Any bits make a move, but only [`super::Position::is_legal`] says if it may be played.
    pub const fn from_bits(bits: u16) -> Self {
        Self(bits)
    }

    pub const fn bits(self) -> u16 {
        self.0
    }

    pub const fn from(self) -> Square {
        Square::new((self.0 & 63) as u32)
    }

    pub const fn to(self) -> Square {
        Square::new((self.0 >> 6 & 63) as u32)
    }

    /// Origin and target as one index below 4096, which keeps a man's moves in few cache lines.
    pub const fn squares_index(self) -> usize {
        64 * self.from().to_usize() + self.to().to_usize()
    }

    pub const fn is_normal(self) -> bool {
        self.0 >> 12 == 0
    }

    pub const fn is_en_passant(self) -> bool {
        self.0 & KIND == EN_PASSANT
    }

    pub const fn is_castling(self) -> bool {
        self.0 & KIND == CASTLING
    }

    pub const fn promotion(self) -> Option<Role> {
        if self.0 & KIND == PROMOTION {
            Some(Self::PROMOTION_ROLES[(self.0 >> 12 & 3) as usize])
        } else {
            None
        }
    }

    #[inline]
    pub fn is_underpromotion(self) -> bool {
        self.promotion().is_some_and(|role| role != Role::Queen)
    }

    /// The wing of a castling move.
    pub fn castling_side(self) -> CastlingSide {
        CastlingSide::from_queen_side(self.to() < self.from())
    }

    /// The square of the pawn that an en passant capture takes.
    pub const fn en_passant_victim(self) -> Square {
        Square::from_coords(self.to().file(), self.from().rank())
    }

    pub fn to_uci(self, mode: CastlingMode) -> UciMove {
        let to = if self.is_castling() && mode.is_standard() {
            Square::from_coords(self.castling_side().king_to_file(), self.from().rank())
        } else {
            self.to()
        };
        UciMove::Normal { from: self.from(), to, promotion: self.promotion() }
    }

    pub fn pack(unpacked: shakmaty::Move) -> Self {
        match unpacked {
            shakmaty::Move::Normal { from, to, promotion: None, .. } => Self::normal(from, to),
            shakmaty::Move::Normal { from, to, promotion: Some(role), .. } => {
                Self::promoting(from, to, role)
            }
            shakmaty::Move::EnPassant { from, to } => Self::en_passant(from, to),
            shakmaty::Move::Castle { king, rook } => Self::castling(king, rook),
            shakmaty::Move::Put { .. } => unreachable!("chess has no drops"),
        }
    }
}

impl std::fmt::Debug for Move {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "{}", self.to_uci(CastlingMode::Chess960))
    }
}
