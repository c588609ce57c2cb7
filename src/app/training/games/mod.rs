//! Scored games, and the viriformat files that hold them. `docs/formats.md` has the layout.

mod header;
mod reader;
#[cfg(test)]
pub mod testing;
mod writer;

pub use reader::{GameReader, ReadError};
pub use writer::{Count, GameWriter, Untouched};

use shakmaty::KnownOutcome;

use crate::{
    chess::{Move, Position},
    search::{Value, value},
};

/// Marks a move that has no score. It reads as a mate, so no trainer uses its position.
pub const NO_SCORE: i16 = i16::MAX;
/// Ends a game where its next move would stand.
const TERMINATOR: [u8; 4] = [0; 4];

#[derive(Clone, Debug)]
pub struct ScoredGame {
    pub start: Position,
    /// Each move, with White's score in the position where it was played.
    pub moves: Vec<(Move, i16)>,
    pub outcome: KnownOutcome,
}

impl ScoredGame {
    pub fn to_bytes(&self) -> Vec<u8> {
        let mut bytes = header::encode(&self.start, self.half_points()).to_vec();
        for (mv, score) in &self.moves {
            bytes.extend(mv.bits().to_le_bytes());
            bytes.extend(score.to_le_bytes());
        }
        bytes.extend(TERMINATOR);
        bytes
    }

    pub fn stored_bytes(&self) -> usize {
        header::BYTES + (self.moves.len() + 1) * TERMINATOR.len()
    }

    /// Tells games apart, and never changes. It leaves out the values of the scores, since those of
    /// an imported game depend on the build that imported it.
    pub fn fingerprint(&self) -> u64 {
        const ODD_MULTIPLIER: u64 = 0x9e37_79b9_7f4a_7c15;
        let moves = (self.moves.iter())
            .map(|&(mv, score)| u64::from(mv.bits()) << 1 | u64::from(score == NO_SCORE));
        let mix = |hash: u64, part: u64| (hash ^ part).wrapping_mul(ODD_MULTIPLIER).rotate_left(32);
        moves.chain([self.half_points().into()]).fold(self.start.key(), mix)
    }

    /// Visits the positions that a static evaluation can be asked to judge, with their ply and
    /// White's score: those not in check, with no proven result, whose best move wins no material.
    /// Quiescence settles a winning capture, but the worth of a trade or a sacrifice must be learnt.
    pub fn for_each_trainable(&self, mut visit: impl FnMut(usize, &Position, Value)) {
        let mut position = self.start.clone();
        for (ply, &(mv, for_white)) in self.moves.iter().enumerate() {
            let for_white = Value::from(for_white);
            if !(position.is_tactical(mv) || value::is_decisive(for_white)) {
                visit(ply, &position, for_white);
            }
            position = position.after(mv);
        }
    }

    pub fn trainable_count(&self) -> u64 {
        let mut count = 0;
        self.for_each_trainable(|_, _, _| count += 1);
        count
    }

    /// White's points, doubled: 0, 1 or 2.
    pub fn half_points(&self) -> u8 {
        self.outcome.winner().map_or(1, |winner| winner.fold_wb(2, 0))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::chess::testing::position;

    #[test]
    fn trades_and_sacrifices_are_trainable_but_winning_captures_are_not() {
        let start = position("r4rk1/1P3ppp/4p3/3p1n2/2P4N/3B4/8/R5K1 w - - 0 1");
        let is_trainable = |uci: &str| {
            let is_meant =
                |mv: &Move| mv.to_uci(shakmaty::CastlingMode::Standard).to_string() == uci;
            let moves =
                Vec::from_iter(start.legal_moves().into_iter().find(is_meant).map(|mv| (mv, 0)));
            assert_eq!(moves.len(), 1, "{uci}");
            ScoredGame { start: start.clone(), moves, outcome: KnownOutcome::Draw }
                .trainable_count()
                == 1
        };
        assert_eq!(["g1g2", "c4d5", "b7b8q"].map(is_trainable), [true; 3]);
        assert_eq!(["h4f5", "b7a8q"].map(is_trainable), [false; 2]);
    }
}
