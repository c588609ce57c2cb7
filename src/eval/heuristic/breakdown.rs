//! The heuristic term by term, for both sides.

use super::Term;
use std::fmt;

use shakmaty::{ByColor, Color};

use super::{OPENING_PHASE, Phased, Tally, evaluate, mop_up_side, phase, tally};
use crate::{chess::Position, eval::Scale};

pub struct Breakdown {
    groups: Vec<(&'static str, ByColor<Phased>)>,
    phase: i32,
    is_mop_up: bool,
    for_white: i32,
    scale: Scale,
}

impl Breakdown {
    pub fn of(position: &Position, scale: Scale) -> Self {
        let mut groups: Vec<_> =
            Term::ALL.iter().map(|t| (t.group(), ByColor::default())).collect();
        groups.dedup();
        let mut breakdown = Self {
            groups,
            phase: phase(position.board()),
            is_mop_up: mop_up_side(position.board()).is_some(),
            for_white: position.turn().fold_wb(1, -1) * evaluate(position),
            scale,
        };
        tally(position, &mut breakdown);
        breakdown
    }
}

impl Tally for Breakdown {
    fn add(&mut self, side: Color, term: Term, index: usize, count: usize) {
        for (_, sums) in self.groups.iter_mut().filter(|(name, _)| *name == term.group()) {
            sums[side].add_weight(term, index, count as i32);
        }
    }
}

impl fmt::Display for Breakdown {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(f, "{:<16}{:>14}{:>14}{:>10}", "Term", "White", "Black", "Balance")?;
        writeln!(f, "{:<16}{:>7}{:>7}{:>7}{:>7}", "", "mid", "end", "mid", "end")?;
        let (mut sum, shown) = (Phased::default(), |value| self.scale.centipawns(value));
        for (name, ByColor { white, black }) in &self.groups {
            let balance = Phased(white.0 - black.0, white.1 - black.1);
            sum = Phased(sum.0 + balance.0, sum.1 + balance.1);
            let parts =
                [white.0, white.1, black.0, black.1].map(|part| format!("{:>7}", shown(part)));
            writeln!(f, "{name:<16}{}{:>+10}", parts.concat(), shown(balance.taper(self.phase)))?;
        }
        let endgame_rule = if self.is_mop_up { "Driving the king" } else { "Drawish ending" };
        writeln!(f, "{endgame_rule:<44}{:>+10}", shown(self.for_white - sum.taper(self.phase)))?;
        writeln!(f, "\nPhase: {} of {OPENING_PHASE}, where 0 is a pawn ending", self.phase)?;
        write!(f, "Heuristic: {:+} for White", shown(self.for_white))
    }
}
