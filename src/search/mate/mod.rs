//! Mates that are known apart from alpha-beta, whose pruning can hide a quiet move or a zugzwang.
//!
//! The prover takes a turn after each iteration, and the last search's mate is carried over.

mod prover;

pub use prover::Proofs;

use super::{
    Bound, PvMoves, RootLine, Value, value,
    worker::{Aborted, Mode, Searched, Worker},
};
use crate::chess::Game;
use prover::{LONGEST_MATE, Paused, Prover};

/// The prover's nodes for each thousand of the search's, in a level game. Enough for a mate in 2.
const LEAST_SHARE: u64 = 4;
/// Above this score a mate is likely and the nodes are hardly missed, so the share grows.
const WINNING_SCORE: Value = 400;
const SCORE_PER_SHARE: Value = 4;
const GREATEST_SHARE: u64 = 250;
/// Under `go mate`, where the ordinary search only finds long mates sooner and supplies a move.
const SOLVING_SHARE: u64 = 4000;
/// A shorter turn would be spent on finding the place where the last one ended.
const SHORTEST_TURN: u64 = 64;

/// The rest of an announced mate, for when the opponent has answered as expected.
pub struct CarriedMate {
    key: u64,
    halfmoves: u32,
    moves: PvMoves,
}

impl CarriedMate {
    pub fn of(game: &Game, line: &RootLine) -> Option<Self> {
        let (played, rest) = line.moves.split_at_checked(2).filter(|_| line.gives_mate())?;
        let position = game.position().after_line(played);
        let moves = rest.iter().copied().collect();
        Some(Self { key: position.key(), halfmoves: position.halfmoves(), moves })
    }

    pub fn moves_in(&self, game: &Game) -> Option<PvMoves> {
        let mut position = game.position().clone();
        let applies = (position.key(), position.halfmoves()) == (self.key, self.halfmoves)
            && self.moves.iter().all(|&mv| {
                position = position.after(mv);
                !game.is_drawn_at(&position)
            });
        applies.then(|| self.moves.clone())
    }
}

impl<M: Mode> Worker<'_, M> {
    /// Puts a mate that `moves` show among the lines, unless they are all better.
    pub fn adopt_mate(&self, lines: &mut Vec<RootLine>, moves: PvMoves) {
        let (mv, score) = (moves[0], value::mate_in(moves.len()));
        let is_known =
            |line: &RootLine| line.moves[0] == mv && line.gives_mate() && line.score >= score;
        if self.root_moves.contains(mv) && !lines.iter().any(is_known) {
            let (depth, selective_depth) = (lines[0].depth, moves.len());
            lines.retain(|line| line.moves[0] != mv);
            lines.push(RootLine {
                moves,
                score,
                bound: Bound::Exact,
                depth,
                selective_depth,
                draw: None,
            });
            self.sort(lines);
            lines.truncate(self.wanted_lines());
        }
    }

    /// Looks for a mate that is faster than any in `lines`.
    pub fn take_provers_turn(&mut self, lines: &mut Vec<RootLine>, is_last: bool) -> Searched<()> {
        let (longest, turn) = (self.longest_to_prove(lines), self.turn_nodes(&lines[0], is_last));
        if self.proving.ruled_out >= longest || turn < SHORTEST_TURN {
            return Ok(());
        }
        let (task, deadline, nodes_left) = (self.task, self.deadline(), self.nodes_left());
        let must_pause = || task.timer.is_interrupted(deadline);
        if self.proving.nodes == 0 {
            self.proofs.reset(task.limits.mate.is_some());
        }
        let mut prover = Prover::new(task.game, self.proofs, turn.min(nodes_left), &must_pause);
        let is_allowed = |mv| self.root_moves.contains(mv);
        let mut found = Ok(None);
        while matches!(found, Ok(None)) && self.proving.ruled_out < longest {
            found = prover.prove(self.proving.ruled_out + 1, is_allowed);
            self.proving.ruled_out += u32::from(matches!(found, Ok(None)));
        }
        self.nodes += prover.nodes;
        self.proving.nodes += prover.nodes;
        match found {
            Ok(Some(moves)) => self.adopt_mate(lines, moves),
            Err(Paused) if turn >= nodes_left || must_pause() => return Err(Aborted),
            _ => {}
        }
        Ok(())
    }

    fn longest_to_prove(&self, lines: &[RootLine]) -> u32 {
        let limits = self.task.limits;
        let found = lines.iter().filter(|line| line.gives_mate()).map(|line| line.moves.len());
        match (found.min().map(|plies| plies.div_ceil(2) as u32), limits.mate) {
            // Self-play and the levels have no nodes to spare.
            _ if !(M::IS_SELECTIVE && self.is_main) || limits.soft_nodes.is_some() => 0,
            (Some(found), Some(wanted)) if found <= wanted => 0,
            (_, Some(wanted)) => wanted.min(limits.depth.unwrap_or(u32::MAX).div_ceil(2)),
            (found, None) => found.map_or(u32::MAX, |moves| moves - 1),
        }
        .min(LONGEST_MATE)
    }

    fn turn_nodes(&self, best: &RootLine, is_last: bool) -> u64 {
        let share = match self.task.limits.mate {
            Some(_) if is_last => return u64::MAX,
            Some(_) => SOLVING_SHARE,
            None => {
                let lead = (best.score - WINNING_SCORE).max(0) / SCORE_PER_SHARE;
                (LEAST_SHARE + lead as u64).min(GREATEST_SHARE)
            }
        };
        // With few men, even a deep search has too few nodes to share.
        let for_depth = self.root_depth.pow(2) as u64;
        let earned = (self.nodes - self.proving.nodes).saturating_mul(share) / 1000 + for_depth;
        earned.saturating_sub(self.proving.nodes)
    }
}

/// How far the prover has come in one search.
#[derive(Default)]
pub struct Proving {
    pub nodes: u64,
    /// There is no mate in this many moves.
    pub ruled_out: u32,
}
