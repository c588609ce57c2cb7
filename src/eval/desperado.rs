//! The desperado: a last rook or queen that checks for ever, because to take it is stalemate.
//!
//! The checked king may wander until the fifty-move rule, so no search reaches the end. But only
//! two men move, which leaves few enough positions to try them all.

use shakmaty::{Bitboard, Board, Color, Piece, Square, attacks};

use crate::chess::{Position, pawn_attacks, pawn_pushes};

/// Each pawn that the king takes on its way multiplies the work.
const MOST_PAWNS_TAKEN: u32 = 2;

/// For each square of the checked king, some squares of the checking piece.
type Placements = [Bitboard; 64];

/// Whether the side to move is stalemated, or can check until it is or the moves repeat.
#[cold]
pub fn is_saved(position: &Position) -> bool {
    if !position.is_near_stalemate() {
        return false;
    }
    let mut board = position.board().clone();
    let king = position.king(!position.turn());
    let Some(from) = (position.us() & board.rooks_and_queens()).first() else { return true };
    let piece = board.remove_piece_at(from).expect("it stands there");
    board.discard_piece_at(king);
    let own_king = position.king(position.turn());
    Bystanders { board, piece, own_king }.draws(MOST_PAWNS_TAKEN)[king.to_usize()].contains(from)
}

/// All men but the checking piece and the checked king. In doubt, a check is taken to fail.
#[derive(Clone)]
struct Bystanders {
    board: Board,
    piece: Piece,
    own_king: Square,
}

impl Bystanders {
    /// From where the piece can begin checks without end. It starts from all sound checks, and
    /// strikes out those after which the king has a square where none is left.
    fn draws(&self, pawns_to_spare: u32) -> Placements {
        let (occupied, guarded) = (self.board.occupied(), self.guarded());
        let (free, prey) = (!occupied & !guarded, self.pawns(self.piece.color) & !guarded);
        let reach = |from, blockers| attacks::attacks(from, self.piece, occupied | blockers);

        let [mut checks, mut draws]: [Placements; 2] = [[Bitboard::EMPTY; 64]; 2];
        for king in free {
            let squares = (reach(king, Bitboard::EMPTY) & !occupied).into_iter();
            checks[king.to_usize()] = squares.filter(|&to| self.is_sound(to, king)).collect();
        }
        for pawn in prey.into_iter().filter(|_| pawns_to_spare > 0) {
            let mut rest = self.clone();
            rest.board.discard_piece_at(pawn);
            draws[pawn.to_usize()] = rest.draws(pawns_to_spare - 1)[pawn.to_usize()];
        }
        let mut changed = free;
        while changed.any() {
            for king in changed {
                let origins = checks[king.to_usize()].into_iter().map(|to| reach(to, king.into()));
                draws[king.to_usize()] = origins.fold(Bitboard::EMPTY, |all, more| all | more);
            }
            changed = Bitboard::EMPTY;
            for king in free {
                let before = checks[king.to_usize()];
                for flight in attacks::king_attacks(king) & (free | prey) {
                    let barred_from = reach(flight, Bitboard::EMPTY) | flight;
                    checks[king.to_usize()] &= draws[flight.to_usize()] | barred_from;
                }
                changed.set(king, checks[king.to_usize()] != before);
            }
        }
        draws
    }

    /// Whether a check from `to` is legal, cannot be blocked, and can be taken only with stalemate.
    fn is_sound(&self, to: Square, king: Square) -> bool {
        let (them, occupied) = (!self.piece.color, self.board.occupied() | to | king);
        let attackers = |square| self.board.attacks_to(square, them, occupied);
        let (line, step) = (attacks::between(to, king), pawn_pushes(them, self.pawns(them)));
        let can_be_blocked = || {
            line.intersects(step | pawn_pushes(them, step))
                || line.into_iter().any(|square| (attackers(square) & !self.board.pawns()).any())
        };
        let mut takers = attackers(to);
        takers.set(king, king.distance(to) == 1 && !self.guarded().contains(to));
        let is_stalemate = |taker| {
            let mut board = self.board.clone();
            board.set_piece_at(king, them.king());
            let taker = board.remove_piece_at(taker).expect("it stands there");
            board.set_piece_at(to, taker);
            self.is_stalemate(&board)
        };
        attackers(self.own_king).is_empty()
            && !can_be_blocked()
            && takers.into_iter().all(is_stalemate)
    }

    fn is_stalemate(&self, board: &Board) -> bool {
        let (us, occupied) = (self.piece.color, board.occupied());
        let is_attacked = |square| board.attacks_to(square, !us, occupied).any();
        let mut flights = (attacks::king_attacks(self.own_king) & !board.by_color(us)).into_iter();
        // A pawn that takes on the last rank would choose its piece.
        board.pawns().is_disjoint(Bitboard::BACKRANKS)
            && pawn_pushes(us, self.pawns(us)).is_subset(occupied)
            && pawn_attacks(us, self.pawns(us)).is_disjoint(board.by_color(!us))
            && !is_attacked(self.own_king)
            && flights.all(is_attacked)
    }

    /// The squares that the checked king can never step on.
    fn guarded(&self) -> Bitboard {
        let us = self.piece.color;
        attacks::king_attacks(self.own_king) | pawn_attacks(us, self.pawns(us))
    }

    fn pawns(&self, side: Color) -> Bitboard {
        self.board.by_piece(side.pawn())
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::chess::testing::{can_hold, position, random_placement};

    #[test]
    fn one_stalemating_check_is_not_enough() {
        for (fen, is_endless) in [
            ("k2K4/P5R1/8/4r3/8/6P1/8/8 b", true),
            ("5k2/6R1/8/1p2p2p/1P3n1P/6q1/4r3/7K w", true),
            ("7k/R5R1/7P/1K6/4R3/8/6r1/8 b", false),
            ("7k/5Q2/8/3P4/8/4K3/1r6/8 b", false),
        ] {
            assert!(position(fen).is_near_stalemate(), "{fen}");
            assert_eq!(is_saved(&position(fen)), is_endless, "{fen}");
        }
    }

    /// Only the checked king may move, or else the positions would be too many.
    fn has_perpetual_check(root: &Position) -> bool {
        can_hold(
            root,
            |at, after| after.in_check() && after.us() == at.them(),
            |at, after| after.king(at.turn()) != at.king(at.turn()) || after.is_stalemate(),
        )
    }

    #[test]
    fn every_desperado_has_checks_without_end_and_few_are_overlooked() {
        let (mut rng, mut found, mut overlooked) = (fastrand::Rng::with_seed(35), 0, 0);
        for men in ["KRkq", "KRkrrp", "KRPkqp", "KQkqr", "KRPPkqppn", "KRkqbp"] {
            let positions = std::iter::repeat_with(|| random_placement(men, &mut rng));
            let near = positions.filter(|at| at.turn().is_white() && !at.in_check());
            for position in near.filter(Position::is_near_stalemate).take(20) {
                let (told, truth) = (is_saved(&position), has_perpetual_check(&position));
                assert!(truth || !told, "{}", position.fen());
                found += usize::from(told);
                overlooked += usize::from(truth && !told);
            }
        }
        assert!(found >= 10 && 10 * overlooked <= found, "{found} and {overlooked}");
    }
}
