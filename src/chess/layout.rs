//! The few bitboards that attacks and move generation need, seen from the side to move.

use shakmaty::{Bitboard, Color, Square, attacks};

use super::{Move, Position, pawn_attacks};

/// Small enough to live in registers.
#[derive(Clone, Copy)]
pub struct Layout {
    pub turn: Color,
    pub us: Bitboard,
    pub them: Bitboard,
    pub pawns: Bitboard,
    pub knights: Bitboard,
    /// Bishops and queens.
    pub diagonal: Bitboard,
    /// Rooks and queens.
    pub straight: Bitboard,
    pub kings: Bitboard,
}

impl Position {
    #[inline(always)]
    pub fn layout(&self) -> Layout {
        let board = self.board();
        Layout {
            turn: self.turn(),
            us: self.us(),
            them: self.them(),
            pawns: board.pawns(),
            knights: board.knights(),
            diagonal: board.bishops() | board.queens(),
            straight: board.rooks() | board.queens(),
            kings: board.kings(),
        }
    }
}

impl Layout {
    #[inline(always)]
    pub fn occupied(&self) -> Bitboard {
        self.us | self.them
    }

    /// The king among one side's men.
    #[inline(always)]
    pub fn king(&self, men: Bitboard) -> Square {
        Square::new((self.kings & men).0.trailing_zeros() & 63)
    }

    /// The opponent's pieces that attack a square, if `occupied` were the blockers.
    #[inline(always)]
    pub fn attackers(&self, square: Square, occupied: Bitboard) -> Bitboard {
        self.them
            & (attacks::rook_attacks(square, occupied) & self.straight
                | attacks::bishop_attacks(square, occupied) & self.diagonal
                | attacks::knight_attacks(square) & self.knights
                | attacks::king_attacks(square) & self.kings
                | attacks::pawn_attacks(self.turn, square) & self.pawns)
    }

    #[inline(always)]
    pub fn checkers(&self) -> Bitboard {
        self.attackers(self.king(self.us), self.occupied())
    }

    /// Every square that the opponent attacks, looking through our king.
    #[inline(always)]
    pub fn threats(&self) -> Bitboard {
        let occupied = self.occupied() ^ (self.kings & self.us);
        let mut threats = pawn_attacks(!self.turn, self.pawns & self.them)
            | attacks::king_attacks(self.king(self.them));
        for from in self.knights & self.them {
            threats |= attacks::knight_attacks(from);
        }
        for from in self.diagonal & self.them {
            threats |= attacks::bishop_attacks(from, occupied);
        }
        for from in self.straight & self.them {
            threats |= attacks::rook_attacks(from, occupied);
        }
        threats
    }

    /// Our pawns that may legally capture en passant on `to`.
    #[inline(always)]
    pub fn en_passant_capturers(&self, to: Square) -> Bitboard {
        let mut capturers = attacks::pawn_attacks(!self.turn, to) & self.pawns & self.us;
        for from in capturers {
            let victim = Move::en_passant(from, to).en_passant_victim();
            let occupied = self.occupied() ^ from ^ victim | to;
            if self.attackers(self.king(self.us), occupied).without(victim).any() {
                capturers.discard(from);
            }
        }
        capturers
    }

    /// The layout after a move that is neither castling, en passant nor a promotion.
    #[inline(always)]
    pub fn after_normal(&self, mv: Move) -> Self {
        let (from, to) = (mv.from().to_u32(), mv.to().to_u32());
        let vacated = !(1 << from | 1 << to);
        let moved = |men: Bitboard| Bitboard(men.0 & vacated | (men.0 >> from & 1) << to);
        Self {
            turn: !self.turn,
            us: self.them & Bitboard(vacated),
            them: moved(self.us),
            pawns: moved(self.pawns),
            knights: moved(self.knights),
            diagonal: moved(self.diagonal),
            straight: moved(self.straight),
            kings: moved(self.kings),
        }
    }
}
