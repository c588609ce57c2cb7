//! What an evaluation's scores mean as chances of winning.

#[rustfmt::skip]
mod fallback;



use std::ops::RangeInclusive;

use shakmaty::{Bitboard, Board};

use crate::chess::Position;

/// The chance of winning as a logistic curve of the score. Each pair is for a bare ending and for a
/// full board, and positions between get a blend by their material.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct WinModel {
    /// The score at which half of all games are won.
    pub even_chance: [f64; 2],
    /// How much more multiplies the odds by e.
    pub spread: [f64; 2],
}

/// For an evaluation that carries no model: the heuristic, and networks of format 1.
impl Default for WinModel {
    fn default() -> Self {
        fallback::MODEL
    }
}

impl WinModel {
    /// Each number lies in this range, which keeps a fit to very few games usable.
    pub const RANGE: RangeInclusive<f64> = 10.0..=1000.0;

    pub fn from_numbers([a, b, c, d]: [f64; 4]) -> Self {
        Self { even_chance: [a, b], spread: [c, d] }
    }

    pub fn numbers(self) -> [f64; 4] {
        let Self { even_chance: [a, b], spread: [c, d] } = self;
        [a, b, c, d]
    }

    pub fn scale(&self, material: Material) -> Scale {
        Scale { even_chance: material.blend(self.even_chance), spread: material.blend(self.spread) }
    }
}

/// The worth in pawns of the men on some squares.
#[inline(always)]
pub fn material(board: &Board, squares: Bitboard) -> usize {
    let count = |men: Bitboard| (men & squares).count();
    let minors = board.knights() | board.bishops();
    count(board.pawns()) + 3 * count(minors) + 5 * count(board.rooks()) + 9 * count(board.queens())
}

/// Both sides' men, in pawns.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Material(usize);

impl Material {
    const RANGE: (usize, usize) = (10, 78);

    pub fn of(position: &Position) -> Self {
        let sum = material(position.board(), Bitboard::FULL);
        Self(sum.clamp(Self::RANGE.0, Self::RANGE.1))
    }

    #[cfg(test)]
    pub fn all() -> impl Iterator<Item = Self> {
        (Self::RANGE.0..=Self::RANGE.1).map(Self)
    }

    fn blend(self, [bare, full]: [f64; 2]) -> f64 {
        bare + (full - bare) * (self.0 - Self::RANGE.0) as f64
            / (Self::RANGE.1 - Self::RANGE.0) as f64
    }
}

/// A model's curve at one amount of material.
#[derive(Clone, Copy, Debug)]
pub struct Scale {
    even_chance: f64,
    spread: f64,
}

impl Scale {
    pub fn win_chance(self, score: i32) -> f64 {
        1.0 / (1.0 + ((self.even_chance - f64::from(score)) / self.spread).exp())
    }

    /// 100 is an even chance of winning.
    pub fn centipawns(self, score: i32) -> i32 {
        (100.0 * f64::from(score) / self.even_chance).round() as i32
    }

    /// The search's value for some centipawns.
    pub fn to_value(self, centipawns: i32) -> i32 {
        (f64::from(centipawns) * self.even_chance / 100.0).round() as i32
    }
}
