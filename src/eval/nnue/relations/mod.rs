//! Inputs that state how the men stand to each other: threats, checks, pins, mobility, passed pawns.
//!
//! From the men's squares alone a network would need far more games to learn these. One move can
//! change any of them, so they are found afresh for each board, and only a few neurons see them.

mod finder;
mod structure;
mod tables;
mod tactics;

use fearless_simd::Simd;
use shakmaty::{Board, Color, Role};

use finder::{Finder, Side};

pub use tables::RELATIONS;

/// More than sixteen men a side can have.
pub const MAX_ACTIVE_RELATIONS: usize = 256;

/// Tells `found` the active inputs, as White sees them. For Black, the lowest bit of each is inverted.
#[inline(always)]
pub fn find_relations(simd: impl Simd, board: &Board, found: impl FnMut(usize)) {
    let mut finder = Finder::new(simd, board, found);
    let sides = &mut [Side::new(board, Color::White), Side::new(board, Color::Black)];
    // The cheapest first, since a piece's mobility depends on their attacks.
    finder.pieces(Role::Knight, sides);
    finder.pieces(Role::Bishop, sides);
    finder.pieces(Role::Rook, sides);
    finder.pieces(Role::Queen, sides);
    finder.all_else(&sides[0], &sides[1]);
    finder.all_else(&sides[1], &sides[0]);
}

impl<S: Simd, F: FnMut(usize)> Finder<'_, S, F> {
    #[inline(always)]
    fn pieces(&mut self, role: Role, [white, black]: &mut [Side; 2]) {
        self.mobility(role, white, black);
        self.mobility(role, black, white);
    }

    /// What needs all of both sides' attacks.
    #[inline(always)]
    fn all_else(&mut self, us: &Side, them: &Side) {
        self.threats(us, them);
        self.en_prise_and_loose(us, them);
        self.next_threats(us, them);
        self.checks_and_king_ring(us, them);
        self.king_zone(us, them);
        self.pins(us.king, false, us, them);
        if let Some(queen) = (self.board.queens() & us.men).single_square() {
            self.pins(queen, true, us, them);
        }
        self.passed_pawns(us, them);
        self.weak_pawns(us, them);
        self.counts(us);
    }
}

#[cfg(test)]
mod tests;
