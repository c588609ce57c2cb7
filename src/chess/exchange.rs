//! Static exchange evaluation (SEE): what a move wins if both sides keep capturing on its target.

use shakmaty::{Bitboard, Color, Role, Square, attacks};

use super::{Move, Position, snipers};

/// Round material values, for exchanges and move ordering only. A king is never taken.
#[inline]
const fn exchange_value(role: Role) -> i32 {
    [0, 100, 320, 320, 500, 950, 0][role as usize]
}

impl Position {
    /// The material that a move wins at once, by capture and promotion.
    #[inline]
    pub fn gain(&self, mv: Move) -> i32 {
        let promoted = |role| exchange_value(role) - exchange_value(Role::Pawn);
        self.victim(mv).map_or(0, exchange_value) + mv.promotion().map_or(0, promoted)
    }

    /// Whether it is check, or the best move wins material. Then a static evaluation means little.
    pub fn is_tactical(&self, best: Move) -> bool {
        self.in_check() || self.exchange_reaches(best, 1)
    }

    /// Whether the exchange that `mv` starts wins at least `threshold`.
    pub fn exchange_reaches(&self, mv: Move, threshold: i32) -> bool {
        // The surplus over the threshold of the side that captured last, should it be recaptured.
        let mut surplus = self.gain(mv) - threshold;
        if surplus < 0 {
            return false;
        }
        surplus -= exchange_value(mv.promotion().unwrap_or(self.mover(mv).role));
        if surplus >= 0 {
            return true;
        }

        let (board, to) = (self.board(), mv.to());
        let mut occupied = board.occupied() ^ mv.from();
        if mv.is_en_passant() {
            occupied ^= mv.en_passant_victim();
        }
        let diagonal =
            |occupied| attacks::bishop_attacks(to, occupied) & board.bishops_and_queens();
        let straight = |occupied| attacks::rook_attacks(to, occupied) & board.rooks_and_queens();
        let mut attackers = attacks::knight_attacks(to) & board.knights()
            | attacks::king_attacks(to) & board.kings()
            | attacks::pawn_attacks(Color::White, to) & board.by_piece(Color::Black.pawn())
            | attacks::pawn_attacks(Color::Black, to) & board.by_piece(Color::White.pawn())
            | diagonal(occupied)
            | straight(occupied);
        let mut winner = self.turn();
        loop {
            attackers &= occupied;
            let recapturers = attackers & board.by_color(!winner);
            if recapturers.is_empty() {
                break;
            }
            let recapturers = recapturers & !self.pin_lines(!winner, occupied, to);
            if recapturers.is_empty() {
                break;
            }
            // Counted, not searched for, since a branch on the role is hard to predict.
            let (mut weaker, mut missing) = (Bitboard::EMPTY, 0);
            for role in &Role::ALL[..5] {
                weaker |= board.by_role(*role);
                missing += usize::from(recapturers.is_disjoint(weaker));
            }
            let role = Role::ALL[missing];
            if role == Role::King && attackers.intersects(board.by_color(winner)) {
                break;
            }
            winner = !winner;
            // The extra point gives ties to the side that made the first move.
            surplus = -surplus - 1 - exchange_value(role);
            if surplus >= 0 {
                break;
            }
            occupied ^= (recapturers & board.by_role(role)).isolate_first();
            attackers |= diagonal(occupied) | straight(occupied);
        }
        winner == self.turn()
    }

    /// The lines to `side`'s king that no man may leave in order to capture on `target`.
    #[inline(always)]
    fn pin_lines(&self, side: Color, occupied: Bitboard, target: Square) -> Bitboard {
        let (board, king) = (self.board(), self.king(side));
        let mut lines = Bitboard::EMPTY;
        for slider in snipers(board, king) & board.by_color(!side) & occupied.without(target) {
            let line = attacks::between(king, slider);
            if !(line & occupied.with(target)).more_than_one() {
                lines |= line;
            }
        }
        lines
    }
}

#[cfg(test)]
mod tests {
    use crate::chess::testing::position;

    #[test]
    fn exchanges_have_their_exact_values() {
        for (fen, text, value) in [
            ("4k3/8/8/3p4/8/8/8/3RK3 w - -", "d1d5", 100),
            ("4k3/8/4p3/3p4/8/8/8/3RK3 w - -", "d1d5", -400),
            ("3rk3/8/8/3p4/8/8/3R4/3RK3 w - -", "d2d5", 100),
            ("3rk3/3r4/8/3p4/8/8/3R4/3RK3 w - -", "d2d5", -400),
            ("8/8/4k3/3p4/8/8/3R4/3RK3 w - -", "d2d5", 100),
            ("8/8/4k3/3p4/8/8/3R4/4K3 w - -", "d2d5", -400),
            ("4k3/2p5/8/3pP3/8/8/8/4K3 w - d6", "e5d6", 0),
            ("r3k3/1P6/8/8/8/8/8/4K3 w - -", "b7b8q", -100),
            ("r3k3/1P6/8/8/8/8/8/4K3 w - -", "b7a8q", 1350),
            ("4k3/8/4p3/8/8/2N5/8/4K3 w - -", "c3d5", -320),
            ("4k3/8/8/8/8/8/8/4K2R w K -", "e1g1", 0),
            // A pinned defender, one that may take its pinner, and one whose pinner has moved on.
            ("4k3/4n3/8/3p4/8/8/8/K2RR3 w - -", "d1d5", 100),
            ("4k3/4r3/8/4p3/8/8/4R3/K7 w - -", "e2e5", -400),
            ("4k3/4n3/8/3pR3/8/8/8/K7 w - -", "e5d5", -400),
        ] {
            let position = position(fen);
            let mv = position.read_uci(text).unwrap();
            assert!(position.exchange_reaches(mv, value), "{fen} {text}");
            assert!(!position.exchange_reaches(mv, value + 1), "{fen} {text}");
        }
    }
}
