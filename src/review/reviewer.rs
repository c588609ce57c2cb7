//! Runs the searches of a review. Each starts from nothing, so their order does not matter.

use std::sync::{Mutex, PoisonError};

use rayon::prelude::*;

use super::{
    Review, Verdict,
    values::{Care, Value, back_up, doubts},
};
use crate::{
    Bound, Engine, Handle, Limits, Report, Score, Search,
    chess::{FIFTY_MOVE_PLIES, Move, Position},
    files::pgn,
    search::MAX_DEPTH,
};

/// A deep search has this many times the nodes or the time.
const DEEPER: u32 = 4;
/// That is about as many more plies.
const DEEPER_PLIES: u32 = 3;
/// Where the fifty-move rule is set aside, a search gets a clock and a history of this many plies.
const UNCLAIMED_PLIES: u32 = 16;

pub struct Reviewer<'a> {
    /// One for each thread of the pool in which the reviews run.
    pub engines: Vec<Mutex<Engine>>,
    pub limits: Limits,
    pub handle: &'a Handle,
    pub on_search: &'a (dyn Fn(&Report) + Sync),
}

/// A game's main line. There is one more position than there are moves.
struct Course {
    positions: Vec<Position>,
    moves: Vec<Option<Move>>,
    /// Whether the game's end may be a draw that was claimed there.
    may_end_in_claim: bool,
}

impl Reviewer<'_> {
    /// `None` if the handle has stopped it.
    pub fn review(&self, game: pgn::Game) -> Option<Review> {
        let moves = game.main_line.plies.iter().map(|ply| ply.mv).collect();
        let may_end_in_claim = game.outcome.winner().is_none();
        let course = Course { positions: game.positions().collect(), moves, may_end_in_claim };
        let indices = (0..course.positions.len()).into_par_iter().with_max_len(1);
        let first = indices.map(|index| self.search(&course, index, Care::Quick));
        let mut found = first.collect::<Option<Vec<_>>>()?;
        loop {
            let values = back_up(&found, &course.moves);
            let doubts = Vec::from_iter(doubts(&values, &course.moves));
            if doubts.is_empty() {
                return Some(conclude(game, &course, &values));
            }
            let doubts = doubts.into_par_iter().with_max_len(1);
            let again = doubts.map(|(index, care)| self.search(&course, index, care));
            for value in again.collect::<Option<Vec<_>>>()? {
                let index = value.source;
                found[index] = value;
            }
        }
    }

    fn search(&self, course: &Course, index: usize, care: Care) -> Option<Value> {
        let engine = &self.engines[rayon::current_thread_index().unwrap_or(0)];
        let mut engine = engine.lock().unwrap_or_else(PoisonError::into_inner);
        engine.new_game();
        let (start, moves) = course.history(index);
        engine.set_game(&start.chess(), &start.unpack_line(&moves)).expect("the game is legal");

        let (position, played) = (&course.positions[index], course.moves.get(index));
        let is_left_out = |mv| care == Care::Alternatives && played == Some(&Some(mv));
        let root_moves = position.legal_moves().into_iter().filter(|&mv| !is_left_out(mv));
        let root_moves: Vec<_> = root_moves.map(|mv| position.unpack(mv)).collect();
        let is_claimed = course.may_be_claimed(index) && engine.outcome().is_some();
        if root_moves.is_empty() || is_claimed {
            let score = if position.is_checkmate() { Score::Mate(0) } else { Score::Centipawns(0) };
            return Some(Value::new(score, Vec::new(), index, care));
        }
        let limits = if care == Care::Quick { self.limits } else { deeper(self.limits) };
        let search = engine.think(limits).root_moves(&root_moves).expect("the moves are legal");
        let (score, line) = self.run(search);
        (!self.handle.is_stopped()).then(|| Value::new(score, line, index, care))
    }

    /// An iteration that is cut short may have only a stub of a line, so the last whole one stands in.
    fn run(&self, search: Search) -> (Score, Vec<Move>) {
        let mut whole = Vec::new();
        let keep = |report: &Report| {
            if report.best().bound == Bound::Exact {
                whole = report.best().moves();
            }
        };
        let report = search.lines(1).handle(self.handle).on_progress(keep).analyse();
        (self.on_search)(&report);
        let last = report.best().moves();
        let is_stub = report.best().bound != Bound::Exact && whole.first() == last.first();
        let line = if is_stub { whole } else { last };
        (report.best().score, line.into_iter().map(Move::pack).collect())
    }
}

fn deeper(limits: Limits) -> Limits {
    Limits {
        depth: limits.depth.map(|plies| (plies + DEEPER_PLIES).min(MAX_DEPTH as u32)),
        nodes: limits.nodes.map(|nodes| nodes.saturating_mul(DEEPER.into())),
        time: limits.time.map(|time| time * DEEPER),
        ..limits
    }
}

impl Course {
    /// Only at the game's end can a draw have been claimed.
    fn may_be_claimed(&self, index: usize) -> bool {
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

    /// The earliest position that could repeat at this one, and the moves since. A fifty-move limit
    /// that the players ignored decided nothing, so the search must not see it either.
    fn history(&self, index: usize) -> (Position, Vec<Move>) {
        let is_ignored = self.outlasts_fifty_moves(index);
        let most = if is_ignored { UNCLAIMED_PLIES } else { FIFTY_MOVE_PLIES };
        let reversible = self.positions[index].halfmoves().min(most) as usize;
        let latest = self.moves[..index].iter().rev().take(reversible).map_while(|&mv| mv);
        let mut moves: Vec<Move> = latest.collect();
        moves.reverse();
        let start = &self.positions[index - moves.len()];
        (if is_ignored { start.with_fresh_clock() } else { start.clone() }, moves)
    }
}

fn conclude(game: pgn::Game, Course { positions, .. }: &Course, values: &[Value]) -> Review {
    let verdict = |(index, ply): (usize, &pgn::Ply)| {
        let (best, played) = (values[index].clone(), values[index + 1].of_move(ply.mv));
        Verdict {
            before: positions[index].clone(),
            after: positions[index + 1].clone(),
            played: ply.mv,
            san: ply.san(&positions[index]),
            best_score: best.score,
            score: played.score,
            best_line: best.line,
            played_line: played.line,
        }
    };
    let moves = game.main_line.plies.iter().enumerate().map(verdict).collect();
    Review { start_score: values[0].score.for_white(game.start.turn()), moves, game }
}
