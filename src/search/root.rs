//! The root's moves, and the lines found for them.

use arrayvec::ArrayVec;

use super::{Line, Score, Tablebases, score};
use crate::chess::{Game, MAX_MOVES, Move};

/// What the tablebases say of a root move.
#[derive(Clone, Copy, Debug)]
pub struct Verdict {
    /// A move is searched only when no move of higher rank is left.
    pub rank: i32,
    pub score: Score,
}

#[derive(Clone, Copy, Debug)]
pub struct RootMove {
    pub mv: Move,
    pub verdict: Option<Verdict>,
    pub nodes: u64,
    /// Whether it already heads a line of this iteration.
    is_taken: bool,
    /// Whether it may head the next line.
    is_candidate: bool,
}

impl RootMove {
    fn rank(&self) -> i32 {
        self.verdict.map_or(0, |verdict| verdict.rank)
    }
}

#[derive(Clone, Debug)]
pub struct RootMoves {
    moves: ArrayVec<RootMove, MAX_MOVES>,
    /// Whether the ranks alone win every won position, so that the tree needs no probes.
    pub are_decisive: bool,
}

impl RootMoves {
    /// The legal moves among `wanted`, or all of them if it has none.
    pub fn new(game: &Game, wanted: &[Move], tablebases: Option<&Tablebases>) -> Self {
        let mut legal = game.position().legal_moves();
        if legal.iter().any(|mv| wanted.contains(mv)) {
            legal.retain(|mv| wanted.contains(mv));
        }
        let fresh =
            |mv| RootMove { mv, verdict: None, nodes: 0, is_taken: false, is_candidate: true };
        let mut moves: ArrayVec<_, _> = legal.into_iter().map(fresh).collect();
        let are_decisive = tablebases.is_some_and(|tables| tables.judge_root(game, &mut moves));
        let mut root_moves = Self { moves, are_decisive };
        root_moves.choose_candidates();
        root_moves
    }

    pub fn len(&self) -> usize {
        self.moves.len()
    }

    pub fn tablebase_hits(&self) -> u64 {
        self.moves.iter().filter(|root_move| root_move.verdict.is_some()).count() as u64
    }

    fn find(&self, mv: Move) -> Option<&RootMove> {
        self.moves.iter().find(|root_move| root_move.mv == mv)
    }

    fn update(&mut self, mv: Move, change: impl FnOnce(&mut RootMove)) {
        self.moves.iter_mut().find(|root_move| root_move.mv == mv).map(change);
    }

    /// The moves that may head the next line.
    pub fn candidates(&self) -> impl Iterator<Item = Move> {
        self.moves.iter().filter(|root_move| root_move.is_candidate).map(|root_move| root_move.mv)
    }

    pub(super) fn is_candidate(&self, mv: Move) -> bool {
        self.find(mv).is_some_and(|root_move| root_move.is_candidate)
    }

    fn choose_candidates(&mut self) {
        let free = self.moves.iter().filter(|root_move| !root_move.is_taken);
        let best_rank = free.map(RootMove::rank).max();
        for root_move in &mut self.moves {
            root_move.is_candidate = !root_move.is_taken && Some(root_move.rank()) == best_rank;
        }
    }

    pub(super) fn take(&mut self, mv: Move) {
        self.update(mv, |root_move| root_move.is_taken = true);
        self.choose_candidates();
    }

    pub(super) fn release_all(&mut self) {
        self.moves.iter_mut().for_each(|root_move| root_move.is_taken = false);
        self.choose_candidates();
    }

    pub(super) fn add_nodes(&mut self, mv: Move, nodes: u64) {
        self.update(mv, |root_move| root_move.nodes += nodes);
    }

    pub(super) fn nodes(&self, mv: Move) -> u64 {
        self.find(mv).map_or(0, |root_move| root_move.nodes)
    }

    pub(super) fn rank(&self, line: &Line) -> i32 {
        self.find(line.moves[0]).map_or(0, RootMove::rank)
    }

    /// The line as it is reported: the tablebases know better than any score but a mate.
    pub(super) fn judged(&self, line: &Line) -> Line {
        match self.find(line.moves[0]).and_then(|root_move| root_move.verdict) {
            Some(Verdict { score, .. }) if score::mate_moves(line.score).is_none() => {
                Line { score, bound: super::Bound::Exact, ..line.clone() }
            }
            _ => line.clone(),
        }
    }
}
