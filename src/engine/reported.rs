//! Search scores in the forms that people and GUIs read.
//!
//! A score of 100 centipawns is an even chance of winning, whatever the evaluation's own scale.

use std::fmt;

use super::win_model::MODEL;
use crate::{
    chess::Position,
    search::{Score, score},
};

/// A tablebase win is shown as this many centipawns, less the plies to reach it.
const TABLEBASE_CENTIPAWNS: i32 = 20_000;
/// Anything else stays well below that.
const MOST_CENTIPAWNS: i32 = 15_000;

/// The chance of winning as a logistic curve of the score. Each pair is for a bare ending and for a
/// full board, and positions between get a blend by their material.
#[derive(Clone, Copy, Debug)]
pub struct WinModel {
    /// The score at which half of all games are won.
    pub even_chance: [f64; 2],
    /// How much more multiplies the odds by e.
    pub spread: [f64; 2],
}

/// Both sides' men, in pawns.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Material(usize);

impl Material {
    const RANGE: (usize, usize) = (10, 78);

    pub fn of(position: &Position) -> Self {
        let board = position.board();
        let minors = (board.knights() | board.bishops()).count();
        let sum = board.pawns().count()
            + 3 * minors
            + 5 * board.rooks().count()
            + 9 * board.queens().count();
        Self(sum.clamp(Self::RANGE.0, Self::RANGE.1))
    }

    fn blend(self, [bare, full]: [f64; 2]) -> f64 {
        bare + (full - bare) * (self.0 - Self::RANGE.0) as f64
            / (Self::RANGE.1 - Self::RANGE.0) as f64
    }

    /// The search's score for some centipawns.
    pub fn score(self, centipawns: i32) -> Score {
        (f64::from(centipawns) * self.blend(MODEL.even_chance) / 100.0).round() as Score
    }
}

impl WinModel {
    pub fn win_chance(&self, score: Score, material: Material) -> f64 {
        1.0 / (1.0
            + ((material.blend(self.even_chance) - f64::from(score)) / material.blend(self.spread))
                .exp())
    }
}

/// A position's value for the side to move.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ReportedScore {
    /// 100 is an even chance of winning.
    Centipawns(i32),
    /// In moves; negative when the side to move is the one mated.
    Mate(i32),
}

impl ReportedScore {
    pub(crate) fn new(score: Score, material: Material) -> Self {
        if let Some(moves) = score::mate_moves(score) {
            Self::Mate(moves)
        } else if score::is_decisive(score) {
            let plies = score::TABLEBASE_WIN - score.abs();
            Self::Centipawns(score.signum() * (TABLEBASE_CENTIPAWNS - plies))
        } else {
            let centipawns = (100.0 * f64::from(score) / material.blend(MODEL.even_chance)).round();
            Self::Centipawns((centipawns as i32).clamp(-MOST_CENTIPAWNS, MOST_CENTIPAWNS))
        }
    }

    /// The inverse of [`Self::new`], but for rounding.
    pub(crate) fn to_score(self, material: Material) -> Score {
        match self {
            Self::Mate(moves @ 1..) => score::mate_in(2 * moves.min(100) as usize - 1),
            Self::Mate(moves) => score::mated_in(2 * moves.unsigned_abs().min(100) as usize),
            Self::Centipawns(value) if value.unsigned_abs() > MOST_CENTIPAWNS as u32 => {
                value.signum() * score::TABLEBASE_WIN
            }
            Self::Centipawns(value) => {
                material.score(value).clamp(-score::MAX_EVALUATION, score::MAX_EVALUATION)
            }
        }
    }
}

/// As UCI writes it after `score`.
impl fmt::Display for ReportedScore {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Centipawns(value) => write!(f, "cp {value}"),
            Self::Mate(moves) => write!(f, "mate {moves}"),
        }
    }
}

/// The side to move's chances, in thousandths.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Chances {
    pub win: u32,
    pub draw: u32,
    pub loss: u32,
}

impl Chances {
    pub fn new(score: Score, material: Material) -> Self {
        let [win, loss] = [score, -score]
            .map(|score| (1000.0 * MODEL.win_chance(score, material)).round() as u32);
        Self { win, draw: 1000 - win - loss, loss }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_hundred_centipawns_is_an_even_chance_and_a_draw_is_zero() {
        for material in (10..=78).map(Material) {
            let score = ReportedScore::Centipawns(100).to_score(material);
            assert!((495..=505).contains(&Chances::new(score, material).win));
            assert!(matches!(
                ReportedScore::new(score, material),
                ReportedScore::Centipawns(99..=101)
            ));
            assert_eq!(ReportedScore::new(score::DRAW, material), ReportedScore::Centipawns(0));
        }
    }

    #[test]
    fn proven_results_are_certain_and_read_back() {
        let material = Material(40);
        for score in [score::mate_in(5), score::mated_in(4), score::TABLEBASE_WIN] {
            assert_eq!(ReportedScore::new(score, material).to_score(material), score);
            assert_eq!(
                Chances::new(score.abs(), material),
                Chances { win: 1000, draw: 0, loss: 0 }
            );
        }
    }
}
