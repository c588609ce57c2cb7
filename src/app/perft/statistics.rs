//! What kinds of move lead to the leaves.

use rayon::prelude::*;

use crate::chess::{Move, Position};

/// Every leaf is visited to count these, so none can reach 64 bits in a lifetime.
#[derive(Clone, Copy, Default)]
pub struct Statistics(pub [u64; Self::NAMES.len()]);

impl Statistics {
    pub const NAMES: [&str; 7] =
        ["nodes", "captures", "en-passants", "castles", "promotions", "checks", "checkmates"];

    /// Of the leaves `depth` plies down whose path starts with `mv`.
    pub fn below(position: &Position, mv: Move, depth: u32) -> Self {
        let after = position.after(mv);
        let below = |&reply: &Move| Self::below(&after, reply, depth - 1);
        match depth {
            0 | 1 => Self(
                [
                    true,
                    position.victim(mv).is_some(),
                    mv.is_en_passant(),
                    mv.is_castling(),
                    mv.promotion().is_some(),
                    after.in_check(),
                    after.is_checkmate(),
                ]
                .map(u64::from),
            ),
            2 | 3 => after.legal_moves().iter().map(below).sum(),
            _ => after.legal_moves().par_iter().map(below).sum(),
        }
    }
}

impl std::iter::Sum for Statistics {
    fn sum<I: Iterator<Item = Self>>(parts: I) -> Self {
        parts.fold(Self::default(), |sum, part| Self(std::array::from_fn(|i| sum.0[i] + part.0[i])))
    }
}
