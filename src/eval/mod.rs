//! Static evaluation: the handcrafted heuristic (HCE), the network (NNUE), and the choice between them.

pub mod desperado;
mod explanation;
pub mod fortress;
pub mod heuristic;
#[doc(hidden)]
pub mod nnue;
mod win_model;

pub use explanation::Explanation;
pub use win_model::{Material, Scale, WinModel, material};

use std::sync::Arc;

use crate::chess::{Changes, Position};
use nnue::{Accumulators, Network};

#[derive(Clone, PartialEq)]
pub enum Evaluation {
    Heuristic,
    Network(Arc<Network>),
}

impl Default for Evaluation {
    fn default() -> Self {
        Self::Network(Network::embedded())
    }
}

impl Evaluation {
    /// The value of a lone position, for the side to move.
    pub fn of(&self, position: &Position) -> i32 {
        let mut evaluator = Evaluator::new(self, 1);
        evaluator.set_root(position);
        evaluator.evaluate(0, position)
    }

    /// What its scores mean in a position.
    pub fn scale(&self, position: &Position) -> Scale {
        let model = match self {
            Self::Heuristic => WinModel::default(),
            Self::Network(network) => network.experience.win_model,
        };
        model.scale(Material::of(position))
    }
}

/// Evaluates the positions along one line of play, as a search walks up and down it.
pub struct Evaluator(Option<Accumulators>);

impl Evaluator {
    pub fn new(evaluation: &Evaluation, plies: usize) -> Self {
        Self(match evaluation {
            Evaluation::Heuristic => None,
            Evaluation::Network(network) => Some(Accumulators::new(network.clone(), plies)),
        })
    }

    pub fn set_root(&mut self, position: &Position) {
        if let Some(accumulators) = &mut self.0 {
            accumulators.set_root(position.board());
        }
    }

    /// Notes the move that leads from `ply` to the next, or with `None` a null move.
    #[inline(always)]
    pub fn record(&mut self, ply: usize, changes: Option<Changes>) {
        if let Some(accumulators) = &mut self.0 {
            accumulators.record(ply, changes);
        }
    }

    /// The value for the side to move of the position that the recorded moves reach at `ply`.
    #[inline(always)]
    pub fn evaluate(&mut self, ply: usize, position: &Position) -> i32 {
        let (board, turn) = (position.board(), position.turn());
        match &mut self.0 {
            // To a network all positions of a mop-up look alike, so it would not drive the king back.
            Some(accumulators) if heuristic::mop_up_side(board).is_none() => {
                let value = accumulators.evaluate(ply, board, turn);
                let leader = turn ^ (value < 0);
                if fortress::holds_against(position, leader) { 0 } else { value }
            }
            _ => heuristic::evaluate(position),
        }
    }
}
