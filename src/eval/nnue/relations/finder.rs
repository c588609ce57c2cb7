//! Lists a board's relations, and turns sets of squares into the counts that the tables take.

use shakmaty::{Bitboard, Board, Color, Square};

use super::{side::Side, tables::Table};

/// The other files give it a function for each kind of relation, which looks at the men of `us`.
pub struct Finder<'a, F> {
    pub board: &'a Board,
    pub turn: Color,
    pub found: F,
}

impl<F: FnMut(usize)> Finder<'_, F> {
    #[inline(always)]
    pub fn add<const AXES: usize>(&mut self, us: &Side, table: Table<AXES>, counts: [usize; AXES]) {
        (self.found)(2 * table.at(counts) + usize::from(us.color != self.turn));
    }

    /// From 0 for a pawn. Unlike [`Board::role_at`] it has no branch to mispredict.
    #[inline(always)]
    pub fn role_at(&self, square: Square) -> usize {
        let (board, has) = (self.board, |set| has(set, square));
        bits([
            has(board.knights() | board.rooks() | board.kings()),
            has(board.bishops() | board.rooks()),
            has(board.queens() | board.kings()),
        ])
    }

    #[inline(always)]
    pub fn roles_on(&self, squares: Bitboard) -> usize {
        let (board, any) = (self.board, |men| any(squares & men));
        bits([
            any(board.pawns()),
            any(board.knights()),
            any(board.bishops()),
            any(board.rooks()),
            any(board.queens()),
        ])
    }
}

#[inline(always)]
pub fn has(set: Bitboard, square: Square) -> usize {
    set.contains(square).into()
}

#[inline(always)]
pub fn any(set: Bitboard) -> usize {
    set.any().into()
}

/// A set as a number, with its first member in the lowest bit.
#[inline(always)]
pub fn bits<const N: usize>(members: [usize; N]) -> usize {
    members.into_iter().rfold(0, |set, member| set << 1 | member)
}
