//! Starts that are set up at random, of kinds that games from the opening seldom reach.

use fastrand::Rng;
use shakmaty::{
    Bitboard, Board, Color, File, Piece, Rank,
    Role::{self, *},
    Setup, Square,
};

use crate::chess::{Castling, Position};

const PIECES: [Role; 7] = [Knight, Knight, Bishop, Bishop, Rook, Rook, Queen];
/// How often both sides get the same pieces.
const SYMMETRIC_SHARE: f32 = 0.4;
/// How often the pawns of a file block each other in a closed structure.
const LOCKED_SHARE: f32 = 0.85;

/// Up to two pieces and five pawns a side, nearly anywhere. `None` if it came out illegal.
pub fn ending(rng: &mut Rng) -> Option<Position> {
    let (mut board, pawns) = (Board::empty(), rng.usize(..=4));
    let mut pieces = some_pieces(2, rng);
    for side in Color::ALL {
        if rng.f32() >= SYMMETRIC_SHARE {
            pieces = some_pieces(2, rng);
        }
        let room_for_pawns =
            !Bitboard::BACKRANKS & !Bitboard::from(side.relative_rank(Rank::Seventh));
        for _ in 0..pawns + rng.usize(..=1) {
            place(&mut board, side.pawn(), room_for_pawns, rng);
        }
        for role in pieces.iter().chain(&[King]) {
            place(&mut board, role.of(side), Bitboard::FULL, rng);
        }
    }
    finish(board, rng)
}

/// Chains of pawns that block each other, with each side's pieces behind its own.
pub fn closed_structure(rng: &mut Rng) -> Option<Position> {
    let (mut board, mut behind) = (Board::empty(), [Bitboard::EMPTY; 2]);
    // White's pawn. On the same rank as its neighbour, it could capture.
    let mut rank = rng.u32(2..=4);
    for file in File::ALL {
        rank = if rank == 3 { 2 + 2 * rng.u32(..2) } else { 3 };
        let (is_locked, is_open) = (rng.f32() < LOCKED_SHARE, rng.bool());
        for (side, rank) in [(Color::White, rank), (Color::Black, rank + 1)] {
            let rank = if is_locked { Rank::new(rank) } else { side.relative_rank(Rank::Second) };
            if is_locked || !is_open {
                board.set_piece_at(Square::from_coords(file, rank), side.pawn());
            }
            let is_behind = |other: &Rank| side.relative_rank(*other) < side.relative_rank(rank);
            let squares = Rank::ALL.into_iter().filter(is_behind);
            behind[side as usize].extend(squares.map(|rank| Square::from_coords(file, rank)));
        }
    }
    let mut pieces = some_pieces(PIECES.len(), rng);
    let mut sides = Color::ALL;
    rng.shuffle(&mut sides);
    for side in sides {
        for role in pieces.iter().chain(&[King]) {
            place(&mut board, role.of(side), behind[side as usize], rng);
        }
        // Extra material that cannot get through is what there is to learn here.
        if rng.f32() >= SYMMETRIC_SHARE {
            pieces.pop();
            pieces.extend(rng.choice([None, Some(Knight), Some(Bishop)]).flatten());
        }
    }
    finish(board, rng)
}

fn some_pieces(most: usize, rng: &mut Rng) -> Vec<Role> {
    let mut pieces = PIECES;
    rng.shuffle(&mut pieces);
    pieces[..rng.usize(..=most)].to_vec()
}

fn place(board: &mut Board, piece: Piece, room: Bitboard, rng: &mut Rng) {
    if let Some(square) = rng.choice(room & !board.occupied()) {
        board.set_piece_at(square, piece);
    }
}

fn finish(board: Board, rng: &mut Rng) -> Option<Position> {
    let setup = Setup { board, turn: Color::from_white(rng.bool()), ..Setup::empty() };
    Position::from_setup(setup, Castling::Standard).ok().filter(|position| !position.in_check())
}

#[cfg(test)]
mod tests {
    use super::*;

    fn drawn(compose: fn(&mut Rng) -> Option<Position>) -> Vec<Position> {
        let mut rng = Rng::with_seed(30);
        let positions: Vec<_> = (0..1000).filter_map(|_| compose(&mut rng)).collect();
        assert!(positions.len() > 300);
        positions
    }

    #[test]
    fn endings_are_sparse_and_some_have_no_pawns() {
        let endings = drawn(ending);
        assert!(endings.iter().all(|position| position.board().occupied().count() <= 16));
        assert!(endings.iter().any(|position| position.board().pawns().is_empty()));
    }

    #[test]
    fn closed_structures_have_blocked_pawns_and_some_have_no_others() {
        let blocked = |position: &Position| {
            let [white, black] = Color::ALL.map(|side| position.board().by_piece(side.pawn()));
            (white.shift(8) & black).count()
        };
        let counts: Vec<_> = drawn(closed_structure).iter().map(blocked).collect();
        assert!(counts.iter().sum::<usize>() > 6 * counts.len() && counts.contains(&8));
    }
}
