//! Attacked squares, and the legality of single moves that come from tables or files.

use shakmaty::{Bitboard, Rank, Role, Square, attacks};

use super::{Move, Position, pawn_attacks};

impl Position {
    /// The opponent's pieces that attack a square, if `occupied` were the blockers.
    #[inline(always)]
    pub fn attackers(&self, square: Square, occupied: Bitboard) -> Bitboard {
        let board = self.board();
        self.them()
            & (attacks::rook_attacks(square, occupied) & board.rooks_and_queens()
                | attacks::bishop_attacks(square, occupied) & board.bishops_and_queens()
                | attacks::knight_attacks(square) & board.knights()
                | attacks::king_attacks(square) & board.kings()
                | attacks::pawn_attacks(self.turn(), square) & board.pawns())
    }

    /// Every square that the opponent attacks, looking through our king.
    #[inline(always)]
    pub fn threats(&self) -> Bitboard {
        let (board, them) = (self.board(), self.them());
        let occupied = board.occupied() ^ (board.kings() & self.us());
        let mut threats = pawn_attacks(!self.turn(), board.pawns() & them)
            | attacks::king_attacks(self.king(!self.turn()));
        for from in board.knights() & them {
            threats |= attacks::knight_attacks(from);
        }
        for from in board.bishops_and_queens() & them {
            threats |= attacks::bishop_attacks(from, occupied);
        }
        for from in board.rooks_and_queens() & them {
            threats |= attacks::rook_attacks(from, occupied);
        }
        threats
    }

    /// Our pawns that may legally capture en passant on `to`.
    #[inline]
    pub(super) fn en_passant_capturers(&self, to: Square) -> Bitboard {
        let board = self.board();
        let mut capturers = attacks::pawn_attacks(!self.turn(), to) & board.pawns() & self.us();
        for from in capturers {
            let victim = Move::en_passant(from, to).en_passant_victim();
            let occupied = board.occupied() ^ from ^ victim | to;
            if self.attackers(self.king(self.turn()), occupied).without(victim).any() {
                capturers.discard(from);
            }
        }
        capturers
    }

    /// Whether any sixteen bits are a legal move here.
    #[inline]
    pub fn is_legal(&self, mv: Move) -> bool {
        if !mv.is_normal() {
            return self.is_legal_special(mv);
        }
        let (from, to) = (mv.from(), mv.to());
        if !self.us().contains(from) || self.us().contains(to) {
            return false;
        }
        let (piece, occupied) = (self.mover(mv), self.board().occupied());
        let reach = match piece.role {
            Role::Pawn => self.pawn_reach(from) & !Bitboard::BACKRANKS,
            _ => attacks::attacks(from, piece, occupied),
        };
        let king = if piece.role == Role::King { to } else { self.king(piece.color) };
        reach.contains(to) && self.attackers(king, occupied ^ from | to).without(to).is_empty()
    }

    #[cold]
    fn is_legal_special(&self, mv: Move) -> bool {
        self.legal_moves().contains(&mv)
    }

    fn pawn_reach(&self, from: Square) -> Bitboard {
        let (us, empty) = (self.turn(), !self.board().occupied());
        let forward = us.fold_wb(8, -8);
        let single = Bitboard::from(from).shift(forward) & empty;
        let double = single.shift(forward) & empty & us.relative_rank(Rank::Fourth);
        single | double | attacks::pawn_attacks(us, from) & self.them()
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::chess::testing::random_positions;

    #[test]
    fn exactly_the_generated_moves_are_legal() {
        let mut rng = fastrand::Rng::with_seed(2);
        for position in random_positions(2, 600) {
            let legal = position.legal_moves();
            let any_bits = std::iter::repeat_with(|| rng.u16(..)).take(50);
            for mv in (0..4096).chain(any_bits).map(Move::from_bits).chain(legal.clone()) {
                assert_eq!(position.is_legal(mv), legal.contains(&mv), "{mv:?} {}", position.fen());
            }
        }
    }
}
