//! What changes slowly: the pawns, and the material.

use fearless_simd::Simd;
use shakmaty::Bitboard;

use super::{finder::Side, finder::*, tables::*};
use crate::chess::{ahead, beside, passed, pawn_pushes, whole_files};

const QUEEN_SIDE: Bitboard = Bitboard(0x0f0f_0f0f_0f0f_0f0f);

impl<S: Simd, F: FnMut(usize)> Finder<'_, S, F> {
    #[inline(always)]
    pub fn passed_pawns(&mut self, us: &Side, them: &Side) {
        let (held, accompanied) = (them.once | them.men, us.attacks.pawn | beside(us.pawns));
        for square in passed(us.color, us.pawns, them.pawns) {
            let (next, way) =
                (pawn_pushes(us.color, square.into()), ahead(us.color, square.into()));
            let [rank, from_edge] = us.place_of(square);
            let is_blocked = any(next & self.board.occupied());
            let hold = any(way & held) + any(next & held);
            self.add(
                us,
                PASSED_PAWN,
                [rank, from_edge, is_blocked, hold, has(accompanied, square)],
            );
            let next = next.first().unwrap_or(square);
            self.add(us, PASSER_TO_KING, [0, rank, us.king.distance(next) as usize]);
            self.add(us, PASSER_TO_KING, [1, rank, them.king.distance(next) as usize]);
        }
    }

    #[inline(always)]
    pub fn weak_pawns(&mut self, us: &Side, them: &Side) {
        let before = ahead(us.color, us.pawns);
        let isolated = us.pawns & !beside(whole_files(us.pawns));
        let exposed = us.pawns & !beside(before | us.pawns) & !ahead(them.color, them.pawns);
        self.add(us, WEAK_PAWNS, [isolated.count(), exposed.count(), (us.pawns & before).count()]);
    }

    #[inline(always)]
    pub fn counts(&mut self, us: &Side) {
        let (board, ours) = (self.board, |men: Bitboard| (men & us.men).count());
        let [knights, bishops] = [ours(board.knights()), ours(board.bishops())];
        self.add(us, PIECE_COUNTS, [knights, bishops, ours(board.rooks()), ours(board.queens())]);
        let light = (board.bishops() & Bitboard::LIGHT_SQUARES).count();
        let are_opposite = (bishops == 1) & (light == 1) & (board.bishops().count() == 2);
        let on_both_wings = any(us.pawns & QUEEN_SIDE) & any(us.pawns & !QUEEN_SIDE);
        self.add(us, PAWN_COUNT, [us.pawns.count(), on_both_wings, are_opposite.into()]);
    }
}
