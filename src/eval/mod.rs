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

    /// Follows a move from `ply` to `child`.
    #[inline(always)]
    pub fn advance(&mut self, ply: usize, changes: &Changes, child: &Position) {
        if let Some(accumulators) = &mut self.0 {
            accumulators.advance(ply, changes, child.board());
        }
    }

    /// Follows a null move.
    pub fn pass(&mut self, ply: usize) {
        if let Some(accumulators) = &mut self.0 {
            accumulators.pass(ply);
        }
    }

    /// The value for the side to move of the position that has been reached at `ply`.
    #[inline(always)]
    pub fn evaluate(&self, ply: usize, position: &Position) -> i32 {
        let (board, turn) = (position.board(), position.turn());
        match &self.0 {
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
