//! Quick signs that a man is in danger, or that stalemate is near.

use shakmaty::{Bitboard, ByRole, Role, Square, attacks};

use super::{Move, Position, pawn_attacks, pawn_pushes};

impl Position {
    /// For each of our roles, the squares where a cheaper man could take it, defended or not.
    #[inline(always)]
    pub fn losing_squares(&self) -> ByRole<Bitboard> {
        let (board, them) = (self.board(), self.them());
        let by_pawns = pawn_attacks(!self.turn(), board.pawns() & them);
        let mut by_minors = by_pawns;
        for from in board.knights() & them {
            by_minors |= attacks::knight_attacks(from);
        }
        for from in board.bishops() & them {
            by_minors |= attacks::bishop_attacks(from, board.occupied());
        }
        let mut by_rooks = by_minors;
        for from in board.rooks() & them {
            by_rooks |= attacks::rook_attacks(from, board.occupied());
        }
        ByRole {
            pawn: Bitboard::EMPTY,
            knight: by_pawns,
            bishop: by_pawns,
            rook: by_minors,
            queen: by_rooks,
            king: Bitboard::EMPTY,
        }
    }

    /// Whether one of our men stands on a losing square.
    pub fn has_man_in_danger(&self) -> bool {
        let (board, losing) = (self.board(), self.losing_squares());
        let endangered = losing.knight & (board.knights() | board.bishops())
            | losing.rook & board.rooks()
            | losing.queen & board.queens();
        endangered.intersects(self.us())
    }

    /// Whether it is stalemate, or would be if our last piece were taken after a check.
    #[inline(always)]
    pub fn is_near_stalemate(&self) -> bool {
        let board = self.board();
        let pushes = pawn_pushes(self.turn(), board.pawns() & self.us());
        let pieces = self.us() & !board.pawns() & !board.kings();
        pushes.is_subset(board.occupied())
            && !pieces.more_than_one()
            && pieces.first().map_or_else(|| self.is_stalemate(), |from| self.is_desperado(from))
    }

    #[cold]
    fn is_desperado(&self, from: Square) -> bool {
        let board = self.board();
        if !board.rooks_and_queens().contains(from) {
            return false;
        }
        let checks = self.checking_squares()[self.role_at(from).unwrap_or(Role::Rook)];
        let offers = board.attacks_from(from) & checks & self.layout().threats() & !self.us();
        offers.into_iter().map(|to| Move::normal(from, to)).filter(|&mv| self.is_legal(mv)).any(
            |mv| {
                let after = self.after(mv);
                let mut captures = after.legal_moves();
                captures.retain(|reply| reply.to() == mv.to());
                !captures.is_empty()
                    && captures.iter().all(|&reply| after.after(reply).is_stalemate())
            },
        )
    }
}

#[cfg(test)]
mod tests {
    use crate::chess::testing::position;

    #[test]
    fn a_desperado_needs_a_check_and_a_stalemate() {
        assert!(position("k2K4/P5R1/8/4r3/8/6P1/8/8 b").is_near_stalemate());
        assert!(!position("k2K4/P5R1/8/4r2p/8/6P1/8/8 b").is_near_stalemate());
        assert!(!position("k2K4/P7/6R1/4r3/8/6P1/8/8 b").is_near_stalemate());
    }

    #[test]
    fn only_a_cheaper_attacker_is_a_danger() {
        for (fen, is_in_danger) in [
            ("4k3/8/4p3/3B4/8/8/8/4K3 w - -", true),
            ("4k3/8/5n2/3B4/8/8/8/4K3 w - -", false),
            ("4k3/8/5n2/3R4/8/8/8/4K3 w - -", true),
            ("3rk3/8/8/3R4/8/8/8/4K3 w - -", false),
            ("3rk3/8/8/3Q4/8/8/8/4K3 w - -", true),
            ("3rk3/8/8/3Q4/8/8/8/4K3 b - -", false),
        ] {
            assert_eq!(position(fen).has_man_in_danger(), is_in_danger, "{fen}");
        }
    }
}
