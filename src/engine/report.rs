//! What a search has found.

use std::time::Duration;

use shakmaty::Move;

use super::{Chances, Score};
use crate::{
    Bound,
    chess::{self, Position},
    eval::Scale,
    search::{RootLine, Value},
};

/// The state of a search: after an iteration, or at its end.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Report {
    /// The line to play, and then the others from best to worst. There is always one.
    pub lines: Vec<Line>,
    /// The line of the move that [`Search::analyse_beside`](super::Search::analyse_beside) was given.
    pub tried: Option<Line>,
    /// The nodes searched.
    pub nodes: u64,
    /// The time since the search began.
    pub elapsed: Duration,
    /// How often the tablebases answered.
    pub tablebase_hits: u64,
    /// Whether the book chose the move.
    pub is_from_book: bool,
    /// What failed, so that the search did without it: a damaged book or tablebase, or a thread.
    pub faults: Vec<String>,
    /// How much of the transposition table the search has filled, in thousandths.
    pub(crate) hashfull: usize,
}

impl Report {
    /// Before the first iteration.
    pub(super) const EMPTY: Self = Self {
        lines: Vec::new(),
        tried: None,
        nodes: 0,
        elapsed: Duration::ZERO,
        tablebase_hits: 0,
        is_from_book: false,
        faults: Vec::new(),
        hashfull: 0,
    };

    /// The search puts a tried move's line first. This gives it its due place among `count` lines.
    pub(super) fn set_tried_apart(&mut self, count: usize) {
        let tried = self.lines.remove(0);
        let better = self.lines.iter().filter(|line| line.value > tried.value).count();
        self.lines.insert(better, tried.clone());
        self.lines.truncate(count);
        self.tried = Some(tried);
    }

    /// The first line.
    pub fn best(&self) -> &Line {
        &self.lines[0]
    }

    /// `None` only if there is no legal move.
    pub fn best_move(&self) -> Option<Move> {
        self.best().moves().first().copied()
    }

    /// The expected reply, unless the best move ends the game.
    pub fn ponder_move(&self) -> Option<Move> {
        self.best().moves().get(1).copied()
    }
}

/// A principal variation, and its value for the side that begins it.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Line {
    /// With no legal move, it is `Mate(0)` or a draw's.
    pub score: Score,
    /// Whether the score is the value, or only a bound on it.
    pub bound: Bound,
    /// What the score means for the result.
    pub chances: Chances,
    /// The depth reached, in plies.
    pub depth: u32,
    /// The furthest ply that was looked at.
    pub selective_depth: u32,
    /// The score in the search's own units.
    pub(crate) value: Value,
    pub(crate) pv: Vec<chess::Move>,
    root: Position,
}

impl Line {
    pub(super) fn new(line: &RootLine, root: &Position, scale: Scale) -> Self {
        Self {
            score: Score::new(line.score, scale),
            bound: line.bound,
            chances: Chances::of(line, root, scale),
            depth: line.depth as u32,
            selective_depth: line.selective_depth as u32,
            value: line.score,
            pv: line.moves.to_vec(),
            root: root.clone(),
        }
    }

    /// The moves. There are none only if the position has none.
    pub fn moves(&self) -> Vec<Move> {
        self.root.unpack_line(&self.pv)
    }

    /// The moves in UCI notation. In Chess960, or with `UCI_Chess960`, the king castles onto its rook.
    pub fn uci(&self) -> Vec<String> {
        self.pv.iter().map(|&mv| self.root.uci(mv)).collect()
    }

    /// The moves in SAN.
    pub fn san(&self) -> Vec<String> {
        self.root.along(&self.pv).map(|(position, mv)| position.san(mv)).collect()
    }

    /// The moves as a book prints them: `12... Nf6 13. e5`.
    pub fn numbered_san(&self) -> String {
        self.root.numbered_san(&self.pv)
    }
}
