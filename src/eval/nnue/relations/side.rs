//! One side's men, and the squares that they attack.

use shakmaty::{Bitboard, Board, ByRole, Color, Role, Square, attacks};

use crate::chess::advance;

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
