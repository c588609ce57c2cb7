//! The heuristic term by term, for both sides.

use std::fmt;

use shakmaty::{ByColor, Color};

use super::{OPENING_PHASE, Phased, Tally, Term, evaluate, mop_up_side, phase, tally};
use crate::{chess::Position, eval::Scale};

pub struct Breakdown<'a> {
    pub position: &'a Position,
    pub scale: Scale,
}

/// Each group of terms by its name, with both sides' sums.
type Groups = Vec<(&'static str, ByColor<Phased>)>;

impl Tally for Groups {
    fn add(&mut self, side: Color, term: Term, index: usize, count: usize) {
        for (_, sums) in self.iter_mut().filter(|(name, _)| *name == term.group()) {
            sums[side].add_weight(term, index, count as i32);
        }
    }
}

impl fmt::Display for Breakdown<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (position, phase) = (self.position, phase(self.position.board()));
        let for_white = position.turn().fold_wb(1, -1) * evaluate(position);
        let is_mop_up = mop_up_side(position.board()).is_some();
        let mut groups: Groups =
            Term::ALL.iter().map(|t| (t.group(), ByColor::default())).collect();
        groups.dedup();
        tally(position, &mut groups);
        writeln!(f, "{:<16}{:>14}{:>14}{:>10}", "Term", "White", "Black", "Balance")?;
        writeln!(f, "{:<16}{:>7}{:>7}{:>7}{:>7}", "", "mid", "end", "mid", "end")?;
        let (mut sum, shown) = (Phased::default(), |value| self.scale.centipawns(value));
        for (name, ByColor { white, black }) in groups {
            let balance = Phased(white.0 - black.0, white.1 - black.1);
            sum = Phased(sum.0 + balance.0, sum.1 + balance.1);
            let parts =
                [white.0, white.1, black.0, black.1].map(|part| format!("{:>7}", shown(part)));
            writeln!(f, "{name:<16}{}{:>+10}", parts.concat(), shown(balance.taper(phase)))?;
        }
        let endgame_rule = if is_mop_up { "Driving the king" } else { "Drawish ending" };
        writeln!(f, "{endgame_rule:<44}{:>+10}", shown(for_white - sum.taper(phase)))?;
        writeln!(f, "\nPhase: {phase} of {OPENING_PHASE}, where 0 is a pawn ending")?;
        write!(f, "Heuristic: {:+} for White", shown(for_white))
    }
}
