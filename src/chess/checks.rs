//! Which moves give check, told without making them.

use shakmaty::{Bitboard, ByRole, attacks};

use super::{Move, Position};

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
        let sliders = attacks::bishop_attacks(king, Bitboard::EMPTY) & layout.diagonal
            | attacks::rook_attacks(king, Bitboard::EMPTY) & layout.straight;
        let blockers = (sliders & layout.us)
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
        self.direct[self.position.mover(mv).role].contains(mv.to()) || self.is_discovered(mv)
    }

    /// Overlooks no check.
    pub fn may_include(&self, mv: Move) -> bool {
        !mv.is_normal() || self.include(mv)
    }

    #[inline(always)]
    pub fn is_discovered(&self, mv: Move) -> bool {
        self.uncovering.contains(mv.from())
            && !attacks::aligned(mv.from(), mv.to(), self.position.king(!self.position.turn()))
    }
}

#[cfg(test)]
mod tests {
    use crate::chess::testing::random_positions;

    #[test]
    fn checks_are_told_as_making_the_move_tells_them() {
        for position in random_positions(20, 10_000) {
            let checks = position.checks();
            for mv in position.legal_moves() {
                let checkers = position.after(mv).checkers();
                assert!(checks.may_include(mv) || checkers.is_empty());
                if mv.is_normal() {
                    let told = (checks.include(mv), checks.is_discovered(mv));
                    let made = (checkers.any(), checkers.without(mv.to()).any());
                    assert_eq!(told, made, "{mv:?} in {}", position.fen());
                }
            }
        }
    }
}
