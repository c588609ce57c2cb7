//! A game's main line, and the history that a search of each of its positions may know.

use crate::{
    chess::{FIFTY_MOVE_PLIES, Game, Move, Position},
    formats::pgn::PgnGame,
};

/// Where the fifty-move rule is set aside, a search gets a clock and a history of this many plies.
const UNCLAIMED_PLIES: u32 = 16;

/// There is one more position than there are moves.
pub struct Course {
    pub positions: Vec<Position>,
    pub moves: Vec<Option<Move>>,
    /// Whether the game's end may be a draw that was claimed there.
    may_end_in_claim: bool,
}

impl Course {
    pub fn of(game: &PgnGame) -> Self {
        Self {
            positions: game.positions().collect(),
            moves: game.main_line.plies.iter().map(|ply| ply.mv).collect(),
            may_end_in_claim: game.outcome.winner().is_none(),
        }
    }

    /// Only at the game's end can a draw have been claimed.
    pub fn may_be_claimed(&self, index: usize) -> bool {
        index == self.moves.len() && self.may_end_in_claim
    }

    /// Whether play went on past the fifty-move limit, in the run of moves that a position is part of.
    fn outlasts_fifty_moves(&self, index: usize) -> bool {
        let clock = |at: usize| self.positions[at].halfmoves();
        let later = (index + 1..self.positions.len()).take_while(|&at| clock(at) > 0);
        let mut run = [index].into_iter().chain(later);
        run.any(|at| {
            clock(at) > FIFTY_MOVE_PLIES
                || clock(at) == FIFTY_MOVE_PLIES && !self.may_be_claimed(at)
        })
    }

    /// The game from the earliest position that could repeat at this one. A fifty-move limit
    /// that the players ignored decided nothing, so the search must not see it either.
    pub fn history(&self, index: usize) -> Game {
        let is_ignored = self.outlasts_fifty_moves(index);
        let most = if is_ignored { UNCLAIMED_PLIES } else { FIFTY_MOVE_PLIES };
        let reversible = self.positions[index].halfmoves().min(most) as usize;
        let latest = self.moves[..index].iter().rev().take(reversible).map_while(|&mv| mv);
        let mut moves: Vec<Move> = latest.collect();
        moves.reverse();
        let start = &self.positions[index - moves.len()];
        Game::after(&if is_ignored { start.with_fresh_clock() } else { start.clone() }, &moves)
    }
}
