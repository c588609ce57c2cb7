//! Both evaluations of a position, laid out for a person.

use std::{fmt, sync::Arc};

use shakmaty::{Board, Color, Role};

use super::{
    Evaluation, fortress,
    heuristic::{self, Breakdown},
    nnue::{Accumulators, Network},
};
use crate::chess::{Diagram, Position};

pub struct Explanation<'a> {
    pub position: &'a Position,
    pub network: &'a Arc<Network>,
}

impl fmt::Display for Explanation<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (position, turn) = (self.position, self.position.turn());
        let mut accumulators = Accumulators::new(self.network.clone(), 1);
        let scale = Evaluation::Network(self.network.clone()).scale(position);
        let mut for_white = |board: &Board| {
            accumulators.set_root(board);
            turn.fold_wb(1, -1) * accumulators.evaluate(0, board, turn)
        };
        let whole = for_white(position.board());
        let worths = Diagram::labelled(|square| {
            let mut without = position.board().clone();
            match without.remove_piece_at(square) {
                None => ".".to_owned(),
                Some(king) if king.role == Role::King => king.char().to_string(),
                Some(piece) => {
                    format!("{}{:+}", piece.char(), scale.centipawns(whole - for_white(&without)))
                }
            }
        });

        writeln!(f, "{}\n", Breakdown { position, scale: Evaluation::Heuristic.scale(position) })?;
        writeln!(f, "What each piece adds to the network's score for White:\n\n{worths}\n")?;
        writeln!(f, "This is {}.", self.network)?;
        writeln!(f, "Network: {:+} for White\n", scale.centipawns(whole))?;
        write!(f, "All scores are in centipawns, of which 100 give an even chance of winning.")?;
        if position.in_check() {
            write!(f, "\nThe side to move is in check, so a search would use neither value.")?;
        } else if heuristic::mop_up_side(position.board()).is_some() {
            write!(f, "\nIn this ending, a search always uses the heuristic.")?;
        } else if fortress::holds_against(position, Color::from_white(whole > 0)) {
            write!(f, "\nThat side cannot win, so a search would use 0.")?;
        }
        Ok(())
    }
}
