//! The legality of single moves that come from tables or files.

use shakmaty::{Bitboard, Rank, Role, Square, attacks};

use super::{Move, Position};

impl Position {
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
        reach.contains(to)
            && self.layout().attackers(king, occupied ^ from | to).without(to).is_empty()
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
