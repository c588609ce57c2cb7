//! The danger to a king.

use shakmaty::{Bitboard, attacks};

use super::{finder::*, side::Side, tables::*};

impl<F: FnMut(usize)> Finder<'_, F> {
    #[inline(always)]
    pub fn checks_and_king_ring(&mut self, us: &Side, them: &Side) {
        let (ring, occupied) = (us.attacks.king, self.board.occupied());
        let weak = ring & them.once & !us.twice;
        let diagonal = attacks::bishop_attacks(us.king, occupied);
        let straight = attacks::rook_attacks(us.king, occupied);
        let knight = attacks::knight_attacks(us.king) & them.attacks.knight;
        let (bishop, rook) = (diagonal & them.attacks.bishop, straight & them.attacks.rook);
        let queen = (diagonal | straight) & them.attacks.queen;
        let checkers = |on: Bitboard| {
            bits([any(knight & on), any(bishop & on), any(rook & on), any(queen & on)])
        };
        let safe = !them.men & (!us.once | weak & them.twice);
        self.add(us, CHECKS, [checkers(!them.men), checkers(safe), any(queen & safe & ring)]);

        let (flights, queens) = (ring & !us.men & !them.once, self.board.queens() & them.men);
        let doubly = (ring & them.twice).count();
        self.add(us, KING_RING, [weak.count(), doubly, flights.count(), any(queens)]);
    }

    #[inline(always)]
    pub fn king_zone(&mut self, us: &Side, them: &Side) {
        let zone = us.attacks.king | us.attacks.king.shift(us.color.fold_wb(8, -8));
        let (by, reaches) = (&them.attacks, |attacks| any(zone & attacks));
        let attackers = bits([
            reaches(by.pawn),
            reaches(by.knight),
            reaches(by.bishop),
            reaches(by.rook),
            reaches(by.queen),
        ]);
        self.add(us, KING_ZONE, [attackers, (zone & them.once & !us.attacks.pawn).count()]);
    }
}
