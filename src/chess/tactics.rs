//! What can be told without making a move: checks, men in danger, and that stalemate is near.

use shakmaty::{Bitboard, Board, ByRole, Role, Square, attacks};

use super::{Move, Position, pawn_attacks, pawn_pushes};

/// Both sides' sliders that would attack `target` if no man stood between.
#[inline(always)]
pub fn snipers(board: &Board, target: Square) -> Bitboard {
    attacks::bishop_attacks(target, Bitboard::EMPTY) & board.bishops_and_queens()
        | attacks::rook_attacks(target, Bitboard::EMPTY) & board.rooks_and_queens()
}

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

    /// Whether one of our pieces stands on a losing square.
    pub fn has_piece_in_danger(&self) -> bool {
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

pub struct Checks<'a> {
    position: &'a Position,
    direct: ByRole<Bitboard>,
    /// The men that alone stand between one of our sliders and the opposing king.
    uncovering: Bitboard,
}

impl Position {
    #[inline(always)]
    pub fn checks(&self) -> Checks<'_> {
        let layout = self.layout();
        let king = layout.king(layout.them);
        let blockers = (snipers(self.board(), king) & layout.us)
            .into_iter()
            .map(|slider| attacks::between(king, slider) & layout.occupied());
        Checks {
            position: self,
            direct: self.checking_squares(),
            uncovering: blockers.filter_map(Bitboard::single_square).collect(),
        }
    }

    /// For each of our roles, the squares from which it would attack the opponent's king.
    #[inline(always)]
    pub fn checking_squares(&self) -> ByRole<Bitboard> {
        let layout = self.layout();
        let king = layout.king(layout.them);
        let bishop = attacks::bishop_attacks(king, layout.occupied());
        let rook = attacks::rook_attacks(king, layout.occupied());
        ByRole {
            pawn: attacks::pawn_attacks(!layout.turn, king),
            knight: attacks::knight_attacks(king),
            bishop,
            rook,
            queen: bishop | rook,
            king: Bitboard::EMPTY,
        }
    }
}

impl Checks<'_> {
    /// Exact for all moves but castling, en passant and promotions.
    #[inline(always)]
    pub fn include(&self, mv: Move) -> bool {
        let (position, from) = (self.position, mv.from());
        let stays_in_line = || attacks::aligned(from, mv.to(), position.king(!position.turn()));
        self.direct[position.mover(mv).role].contains(mv.to())
            || (self.uncovering.contains(from) && !stays_in_line())
    }

    /// Overlooks no check.
    pub fn may_include(&self, mv: Move) -> bool {
        !mv.is_normal() || self.include(mv)
    }
}

#[cfg(test)]
mod tests {
    use crate::chess::testing::{position, random_positions};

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
            assert_eq!(position(fen).has_piece_in_danger(), is_in_danger, "{fen}");
        }
    }

    #[test]
    fn checks_are_told_as_making_the_move_tells_them() {
        for position in random_positions(20, 10_000) {
            let checks = position.checks();
            for mv in position.legal_moves() {
                let checkers = position.after(mv).checkers();
                assert!(checks.may_include(mv) || checkers.is_empty());
                if mv.is_normal() {
                    assert_eq!(checks.include(mv), checkers.any(), "{mv:?} in {}", position.fen());
                }
            }
        }
    }
}
