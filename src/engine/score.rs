//! Search scores in the forms that people and GUIs read.
//!
//! A score of 100 centipawns is an even chance of winning, whatever the evaluation's own scale.

use std::fmt;

use serde::Serialize;
use shakmaty::Color;

use crate::{
    chess::Position,
    eval::{Scale, fortress},
    search::{Draw, RootLine, Value, value},
};

/// A tablebase win is shown as this many centipawns, less the plies to reach it.
const TABLEBASE_CENTIPAWNS: i32 = 20_000;
/// Anything else stays well below that.
const MOST_CENTIPAWNS: i32 = 15_000;

/// Of the model's wins, for a line that forces a draw. It is chosen to be small, and not fitted.
const SHARE_AFTER_DRAWN_LINE: f64 = 0.1;

/// A position's value for the side to move.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Score {
    /// 100 is an even chance of winning.
    #[serde(rename = "cp")]
    Centipawns(i32),
    /// In moves; negative when the side to move is the one mated.
    Mate(i32),
}

impl Score {
    pub(crate) fn new(score: Value, scale: Scale) -> Self {
        if let Some(moves) = value::mate_moves(score) {
            Self::Mate(moves)
        } else if value::is_decisive(score) {
            let plies = value::TABLEBASE_WIN - score.abs();
            Self::Centipawns(score.signum() * (TABLEBASE_CENTIPAWNS - plies))
        } else {
            Self::Centipawns(scale.centipawns(score).clamp(-MOST_CENTIPAWNS, MOST_CENTIPAWNS))
        }
    }

    /// The score of a position in which it is `turn`'s move, from White's side.
    pub(crate) fn for_white(self, turn: Color) -> Self {
        match self {
            Self::Centipawns(value) => Self::Centipawns(turn.fold_wb(value, -value)),
            Self::Mate(moves) => Self::Mate(turn.fold_wb(moves, -moves)),
        }
    }

    /// `+0.31`, `0.00` or `#-3`.
    pub(crate) fn in_pawns(self) -> String {
        match self {
            Self::Centipawns(0) => "0.00".to_owned(),
            Self::Centipawns(value) => format!("{:+.2}", f64::from(value) / 100.0),
            Self::Mate(moves) => format!("#{moves}"),
        }
    }

    /// The inverse of [`Self::new`], but for rounding.
    #[doc(hidden)]
    pub fn to_value(self, scale: Scale) -> Value {
        match self {
            Self::Mate(moves @ 1..) => value::mate_in(2 * moves.min(100) as usize - 1),
            Self::Mate(moves) => value::mated_in(2 * moves.unsigned_abs().min(100) as usize),
            Self::Centipawns(value) if value.unsigned_abs() > MOST_CENTIPAWNS as u32 => {
                value.signum() * value::TABLEBASE_WIN
            }
            Self::Centipawns(value) => {
                scale.to_value(value).clamp(-value::MAX_EVALUATION, value::MAX_EVALUATION)
            }
        }
    }
}

/// As UCI writes it after `score`.
impl fmt::Display for Score {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Centipawns(value) => write!(f, "cp {value}"),
            Self::Mate(moves) => write!(f, "mate {moves}"),
        }
    }
}

/// The side to move's chances in thousandths, between players as strong as the engine.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Chances {
    /// Of a win.
    pub win: u32,
    /// Of a draw.
    pub draw: u32,
    /// Of a loss.
    pub loss: u32,
}

impl Chances {
    /// Of a line from `root`.
    pub(crate) fn of(line: &RootLine, root: &Position, scale: Scale) -> Self {
        let share = |side| match line.draw {
            Some(Draw::Certain) => 0.0,
            _ if value::is_decisive(line.score) => 1.0,
            _ if fortress::holds_against(root, side) => 0.0,
            Some(Draw::Likely) => SHARE_AFTER_DRAWN_LINE,
            None => 1.0,
        };
        Self::new(line.score, scale, [root.turn(), !root.turn()].map(share))
    }

    /// Each side keeps a share of the wins that the model gives it.
    fn new(score: Value, scale: Scale, shares: [f64; 2]) -> Self {
        let wins = |score, share: f64| (1000.0 * share * scale.win_chance(score)).round() as u32;
        let (win, loss) = (wins(score, shares[0]), wins(-score, shares[1]));
        Self { win, draw: 1000 - win - loss, loss }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::eval::{Evaluation, Material, WinModel};

    #[test]
    fn a_hundred_centipawns_is_an_even_chance_and_a_draw_is_zero() {
        for scale in Material::all().map(|material| WinModel::default().scale(material)) {
            let score = Score::Centipawns(100).to_value(scale);
            assert!((495..=505).contains(&Chances::new(score, scale, [1.0; 2]).win));
            assert!(matches!(Score::new(score, scale), Score::Centipawns(99..=101)));
            assert_eq!(Score::new(value::DRAW, scale), Score::Centipawns(0));
        }
    }

    #[test]
    fn proven_results_are_certain_and_read_back() {
        let scale = Evaluation::Heuristic.scale(&Position::default());
        for score in [value::mate_in(5), value::mated_in(4), value::TABLEBASE_WIN] {
            assert_eq!(Score::new(score, scale).to_value(scale), score);
            assert_eq!(
                Chances::new(score.abs(), scale, [1.0; 2]),
                Chances { win: 1000, draw: 0, loss: 0 }
            );
        }
    }
}
