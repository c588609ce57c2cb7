//! What the men attack and could attack next, and the danger to a king.

use fearless_simd::Simd;
use shakmaty::{Bitboard, Role, Square, attacks};

use super::{
    finder::{Side, *},
    tables::*,
};
use crate::chess::{pawn_attacks, pawn_pushes, snipers};

impl<S: Simd, F: FnMut(usize)> Finder<'_, S, F> {
    /// Also adds these pieces' attacks to `us`.
    #[inline(always)]
    pub fn mobility(&mut self, role: Role, us: &mut Side, them: &Side) {
        let (piece, losing) = (role as usize - Role::Knight as usize, them.cheaper_than(role));
        for square in self.board.by_role(role) & us.men {
            let reach = attacks::attacks(square, role.of(us.color), self.board.occupied());
            us.add_attacks(role, reach);
            let moves = (reach & !losing & !us.men).count();
            self.add(us, MOBILITY, [piece, has(losing, square), moves]);
        }
    }

    #[inline(always)]
    pub fn threats(&mut self, us: &Side, them: &Side) {
        let (by, by_pawn) = (&them.attacks, us.attacks.pawn);
        // The defence counts from 0 to 3, and these are its two bits.
        let [odd, strong] = [us.once & !us.twice | by_pawn, us.twice | by_pawn];
        let facts =
            [odd, strong, them.twice, by.pawn, them.by_minors(), by.rook, by.queen, by.king];
        let facts = Sets::new(self.simd, facts);
        for square in us.men.without(us.king) & them.once {
            let (role, [rank, from_edge]) = (self.role_at(square), us.place_of(square));
            let facts = facts.meeting(square.into());
            self.add(us, THREAT, [role, facts >> 3, facts >> 2 & 1, facts & 3]);
            self.add(us, THREAT_SQUARE, [role, has(us.once, square), rank, from_edge]);
        }
    }

    #[inline(always)]
    pub fn en_prise_and_loose(&mut self, us: &Side, them: &Side) {
        let (board, men) = (self.board, us.men.without(us.king));
        let by_cheaper = men
            & ((board.knights() | board.bishops()) & them.cheaper_than(Role::Knight)
                | board.rooks() & them.cheaper_than(Role::Rook)
                | board.queens() & them.cheaper_than(Role::Queen));
        let outnumbered = men & (them.once & !us.once | them.twice & !us.twice & !us.attacks.pawn);
        let are_several = ((by_cheaper | outnumbered) & !us.pawns).more_than_one();
        let pieces = self.roles_on(by_cheaper) >> 1;
        self.add(us, EN_PRISE, [pieces, self.roles_on(outnumbered), are_several.into()]);

        let loose = men & !us.once & !them.once;
        self.add(us, LOOSE, [self.roles_on(loose), (loose & us.pawns).count()]);
    }

    #[inline(always)]
    pub fn next_threats(&mut self, us: &Side, them: &Side) {
        let (board, occupied) = (self.board, self.board.occupied());
        let tenable = !us.men & !them.attacks.pawn;
        let pushes = pawn_pushes(us.color, us.pawns) & tenable & !them.men & (us.once | !them.once);
        let by_push = pawn_attacks(us.color, pushes) & them.men & !them.pawns;

        let (mut threatening, mut forking) = (attacks::knight_attacks(them.king), Bitboard::EMPTY);
        for target in board.rooks_and_queens() & them.men {
            forking |= threatening & attacks::knight_attacks(target);
            threatening |= attacks::knight_attacks(target);
        }
        let hops = us.attacks.knight & tenable & (us.twice | !them.once);

        let mut at_queen = Bitboard::EMPTY;
        if let Some(queen) = (board.queens() & them.men).single_square() {
            at_queen = attacks::bishop_attacks(queen, occupied) & us.attacks.bishop
                | attacks::rook_attacks(queen, occupied) & us.attacks.rook;
        }
        let [by_push, by_knight, at_queen] = [
            by_push.count(),
            (hops & threatening).count(),
            (at_queen & tenable & us.twice).count(),
        ];
        self.add(us, NEXT_THREATS, [by_push, by_knight, at_queen, any(hops & forking)]);
    }

    /// A man of theirs in the way is no pin, but threatens a discovered attack.
    #[inline(always)]
    pub fn pins(&mut self, target: Square, is_queen: bool, us: &Side, them: &Side) {
        let board = self.board;
        for slider in snipers(board, target) & them.men {
            if let Some(man) = (attacks::between(target, slider) & board.occupied()).single_square()
            {
                let slider = self.role_at(slider) - (Role::Bishop as usize - Role::Pawn as usize);
                let (is_ours, is_pressed) =
                    (has(us.men, man), has(them.twice | them.attacks.pawn, man));
                self.add(
                    us,
                    PIN,
                    [is_queen.into(), slider, self.role_at(man), is_ours, is_pressed],
                );
            }
        }
    }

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
