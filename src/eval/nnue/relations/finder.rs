//! What every kind of relation is found from: each side's attacks, and sets of squares as counts.

use fearless_simd::{prelude::*, u64x8};
use shakmaty::{Bitboard, Board, ByRole, Color, Role, Square, attacks};

use super::tables::Table;
use crate::chess::advance;

/// The other files give it a function for each kind of relation, which looks at the men of `us`.
pub struct Finder<'a, S: Simd, F> {
    pub simd: S,
    pub board: &'a Board,
    /// The men from pawn to king.
    roles: Sets<S>,
    found: F,
}

impl<'a, S: Simd, F: FnMut(usize)> Finder<'a, S, F> {
    #[inline(always)]
    pub fn new(simd: S, board: &'a Board, found: F) -> Self {
        let men = |index| Role::ALL.get(index).map_or(Bitboard::EMPTY, |&role| board.by_role(role));
        Self { simd, board, roles: Sets::new(simd, std::array::from_fn(men)), found }
    }

    #[inline(always)]
    pub fn add<const AXES: usize>(&mut self, us: &Side, table: Table<AXES>, counts: [usize; AXES]) {
        (self.found)(2 * table.at(counts) + usize::from(us.color.is_black()));
    }

    /// From 0 for a pawn. Unlike [`Board::role_at`] it has no branch to mispredict.
    #[inline(always)]
    pub fn role_at(&self, square: Square) -> usize {
        self.roles_on(square.into()).trailing_zeros() as usize
    }

    #[inline(always)]
    pub fn roles_on(&self, squares: Bitboard) -> usize {
        self.roles.meeting(squares)
    }
}

/// Eight sets of squares, which SIMD tests all at once.
pub struct Sets<S: Simd>(u64x8<S>);

impl<S: Simd> Sets<S> {
    #[inline(always)]
    pub fn new(simd: S, sets: [Bitboard; 8]) -> Self {
        Self(u64x8::load_array(simd, sets.map(|set| set.0)))
    }

    /// Those that hold any of `squares`, with the first in the lowest bit.
    #[inline(always)]
    pub fn meeting(&self, squares: Bitboard) -> usize {
        (self.0 & squares.0).simd_ne(0).to_bitmask() as usize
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
