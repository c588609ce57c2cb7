//! Search scores in the forms that people and GUIs read.

use std::fmt;

use crate::search::{Score, score};

/// A tablebase win is shown as this many centipawns, less the plies to reach it.
const TABLEBASE_CENTIPAWNS: i32 = 20_000;

/// The score at which half of all games are won, and how quickly that share changes.
const EVEN_CHANCE_SCORE: f64 = 150.0;
const SPREAD: f64 = 70.0;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ReportedScore {
    Centipawns(i32),
    /// In moves; negative when the side to move is the one mated.
    Mate(i32),
}

impl ReportedScore {
    pub fn new(score: Score) -> Self {
        if let Some(moves) = score::mate_moves(score) {
            Self::Mate(moves)
        } else if score::is_decisive(score) {
            let plies = score::TABLEBASE_WIN - score.abs();
            Self::Centipawns(score.signum() * (TABLEBASE_CENTIPAWNS - plies))
        } else {
            Self::Centipawns(score)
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
    pub fn new(score: Score) -> Self {
        let winning = |score: Score| {
            (1000.0 / (1.0 + ((EVEN_CHANCE_SCORE - f64::from(score)) / SPREAD).exp())).round()
                as u32
        };
        let (win, loss) = (winning(score), winning(-score));
        Self { win, draw: 1000 - win - loss, loss }
    }
}
