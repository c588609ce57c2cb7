//! What every kind of relation is found from: each side's attacks, and sets of squares as counts.

use shakmaty::{Bitboard, Board, ByRole, Color, Role, Square, attacks};

use super::tables::Table;
use crate::chess::advance;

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

pub struct Side {
    pub color: Color,
    pub men: Bitboard,
    pub pawns: Bitboard,
    pub king: Square,
    pub attacks: ByRole<Bitboard>,
    pub once: Bitboard,
    pub twice: Bitboard,
}

impl Side {
    /// With the attacks of its pawns and king. Those of the pieces are still to be added.
    #[inline(always)]
    pub fn new(board: &Board, color: Color) -> Self {
        let men = board.by_color(color);
        let (pawns, king) = (board.pawns() & men, board.kings() & men);
        let (king, none) = (king.first().expect("a king"), Bitboard::EMPTY);
        let mut side =
            Self { color, men, pawns, king, attacks: ByRole::default(), once: none, twice: none };
        side.add_attacks(Role::Pawn, advance(color, pawns, -1));
        side.add_attacks(Role::Pawn, advance(color, pawns, 1));
        side.add_attacks(Role::King, attacks::king_attacks(king));
        side
    }

    #[inline(always)]
    pub fn add_attacks(&mut self, role: Role, reach: Bitboard) {
        self.attacks[role] |= reach;
        self.twice |= self.once & reach;
        self.once |= reach;
    }

    #[inline(always)]
    pub fn by_minors(&self) -> Bitboard {
        self.attacks.knight | self.attacks.bishop
    }

    /// A square's rank as this side counts it, and its distance from the nearer edge file.
    #[inline(always)]
    pub fn place_of(&self, square: Square) -> [usize; 2] {
        let file = square.file().min(square.file().flip_horizontal());
        [self.color.relative_rank(square.rank()).to_usize(), file.to_usize()]
    }

    /// The attacks of the men that are worth less than a piece of this role.
    #[inline(always)]
    pub fn cheaper_than(&self, role: Role) -> Bitboard {
        match role {
            Role::Queen => self.attacks.pawn | self.by_minors() | self.attacks.rook,
            Role::Rook => self.attacks.pawn | self.by_minors(),
            _ => self.attacks.pawn,
        }
    }
}
