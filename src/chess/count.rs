//! Counts moves from attack sets, without listing them.

use fearless_simd::{Level, dispatch};
use shakmaty::{Bitboard, ByRole, Castles, CastlingSide, Rank, Square, attacks};

use super::{Generator, Move, MoveSink, Position, layout::Layout, pawn_attacks};

struct Counter(usize);

impl MoveSink for Counter {
    #[inline(always)]
    fn push_move(&mut self, _: Move) {
        self.0 += 1;
    }

    #[inline(always)]
    fn push_piece_moves(&mut self, _: Square, targets: Bitboard) {
        self.0 += targets.count();
    }

    #[inline(always)]
    fn push_pawn_moves(&mut self, _: i32, targets: Bitboard) {
        self.0 += targets.count();
    }

    #[inline(always)]
    fn push_promotions(&mut self, _: i32, targets: Bitboard) {
        self.0 += Move::PROMOTION_ROLES.len() * targets.count();
    }
}

#[inline(always)]
fn count(generator: Generator) -> usize {
    let mut counter = Counter(0);
    generator.all(&mut counter);
    counter.0
}

impl Position {
    pub fn count_moves(&self) -> usize {
        // Dispatched for the population count instruction, which baseline x86-64 lacks.
        dispatch!(Level::new(), _ => count(Generator::new(self)))
    }

    /// The number of ways to play two plies.
    #[inline(always)]
    pub fn count_move_pairs(&self) -> usize {
        let (layout, castles) = (self.layout(), self.castles());
        let passed = Layout { turn: !layout.turn, us: layout.them, them: layout.us, ..layout };
        let replies_to_a_pass = count(Generator::without_en_passant(passed, castles));
        let sensitive = sensitive_squares(&passed, castles);
        let their_pawn_attacks = pawn_attacks(passed.turn, layout.pawns & layout.them);

        let mut pairs = 0;
        for &mv in &self.legal_moves() {
            let (from, to) = (mv.from(), mv.to());
            let invites_en_passant = layout.pawns.contains(from)
                && from.abs_diff(to) == 16
                && their_pawn_attacks.intersects(attacks::between(from, to));
            pairs += if !mv.is_normal() || invites_en_passant {
                self.after(mv).count_moves()
            } else if sensitive[self.mover(mv).role].is_disjoint(Bitboard::from(from) | to) {
                replies_to_a_pass
            } else {
                count(Generator::without_en_passant(layout.after_normal(mv), castles))
            };
        }
        pairs
    }
}

/// The squares on which an opposing piece could change the side to move's legal moves, by coming
/// or by going. A move that touches none of them has as many replies as a pass.
#[inline(always)]
fn sensitive_squares(layout: &Layout, castles: &Castles) -> ByRole<Bitboard> {
    let Layout { turn, us, them, .. } = *layout;
    let (king, occupied, pawns) = (layout.king(us), layout.occupied(), layout.pawns & us);

    // Our men can be captured, and our pawns and sliders can be blocked or given a capture.
    let forward = turn.fold_wb(8, -8);
    let steps = pawns.shift(forward);
    let double_steps = (steps & turn.relative_rank(Rank::Third)).shift(forward);
    let mut to_any = us | steps | double_steps | pawn_attacks(turn, pawns);
    for from in layout.diagonal & us {
        to_any |= attacks::bishop_attacks(from, occupied);
    }
    for from in layout.straight & us {
        to_any |= attacks::rook_attacks(from, occupied);
    }

    // Checks and pins come along the king's lines, and attacks can close the squares it may enter.
    let mut entries = attacks::king_attacks(king) & !us;
    for side in CastlingSide::ALL {
        if castles.has(turn, side) && castles.path(turn, side).is_disjoint(us) {
            to_any |= castles.path(turn, side);
            entries |= attacks::between(king, side.king_to(turn)) | side.king_to(turn);
        }
    }
    let mut diagonal = attacks::bishop_attacks(king, Bitboard::EMPTY);
    let mut straight = attacks::rook_attacks(king, Bitboard::EMPTY);
    let (mut knight, mut near) = (attacks::knight_attacks(king), Bitboard::EMPTY);
    for sniper in them & (diagonal & layout.diagonal | straight & layout.straight) {
        to_any |= attacks::between(king, sniper);
    }
    for entry in entries {
        let blockers = us ^ king;
        let (slants, lines) =
            (attacks::bishop_attacks(entry, blockers), attacks::rook_attacks(entry, blockers));
        for sniper in them & (slants & layout.diagonal | lines & layout.straight) {
            to_any |= attacks::between(entry, sniper);
        }
        (diagonal, straight) = (diagonal | slants, straight | lines);
        knight |= attacks::knight_attacks(entry);
        near |= attacks::king_attacks(entry);
    }
    to_any |= entries;
    ByRole {
        pawn: to_any | near | attacks::king_attacks(king),
        knight: to_any | knight,
        bishop: to_any | diagonal,
        rook: to_any | straight,
        queen: to_any | diagonal | straight,
        king: to_any | near,
    }
}

#[cfg(test)]
mod tests {
    use crate::chess::testing::{position, random_positions};

    #[test]
    fn move_pairs_agree_with_shakmaty() {
        let castling_over_the_rook =
            position("r1kq1n1r/ppNpp1pp/3b1p1B/2p5/PP1P3P/1bP5/4PPPQ/N2RKBR1 b KQkq -");
        for position in random_positions(15, 40_000).into_iter().chain([castling_over_the_rook]) {
            let expected = shakmaty::perft(&position.chess(), 2) as usize;
            assert_eq!(position.count_move_pairs(), expected, "{}", position.fen());
        }
    }
}
