//! Runs the searches of a review. Each starts from nothing, so their order does not matter.

use super::{
    Review, Verdict,
    assessment::{Assessment, Care, back_up, doubts},
};
use crate::{
    Bound, Engine, Error, Handle, Limits, Report, Score,
    chess::{FIFTY_MOVE_PLIES, Game, Move, Position},
    formats::pgn::{self, PgnGame},
    search::MAX_DEPTH,
};

/// For each position.
pub const DEFAULT_LIMITS: Limits = Limits::new().nodes(100_000);
const NODES_PER_MEBIBYTE: u64 = 20_000;
const MOST_MEBIBYTES: u64 = 64;
/// A deep search has this many times the nodes or the time.
const DEEPER: u32 = 4;
/// That is about as many more plies.
const DEEPER_PLIES: u32 = 3;
/// Where the fifty-move rule is set aside, a search gets a clock and a history of this many plies.
const UNCLAIMED_PLIES: u32 = 16;

/// One search that a review needs.
pub struct Probe<'a> {
    course: &'a Course,
    index: usize,
    care: Care,
    limits: Limits,
}

/// A game's main line. There is one more position than there are moves.
struct Course {
    positions: Vec<Position>,
    moves: Vec<Option<Move>>,
    /// Whether the game's end may be a draw that was claimed there.
    may_end_in_claim: bool,
}

/// The transposition table is cleared for each search, so it is no larger than the deep ones can use.
pub fn engine(limits: Limits) -> Result<Engine, Error> {
    let mut engine = Engine::new()?;
    if let Some(nodes) = limits.nodes {
        let mebibytes = nodes.div_ceil(NODES_PER_MEBIBYTE).min(MOST_MEBIBYTES);
        engine.set_option("Hash", &mebibytes.to_string())?;
    }
    Ok(engine)
}

/// `search_all` runs the probes, in any order or side by side. It gives the review up with `None`.
pub fn review(
    game: PgnGame,
    limits: Limits,
    mut search_all: impl FnMut(Vec<Probe>) -> Option<Vec<Assessment>>,
) -> Option<Review> {
    let moves = game.main_line.plies.iter().map(|ply| ply.mv).collect();
    let may_end_in_claim = game.outcome.winner().is_none();
    let course = &Course { positions: game.positions().collect(), moves, may_end_in_claim };
    let probe = |(index, care)| Probe { course, index, care, limits };
    let mut found =
        search_all((0..course.positions.len()).map(|it| probe((it, Care::Quick))).collect())?;
    loop {
        let values = back_up(&found, &course.moves);
        let doubts = doubts(&values, &course.moves);
        if doubts.is_empty() {
            return Some(conclude(game, course, &values));
        }
        for value in search_all(doubts.into_iter().map(probe).collect())? {
            let index = value.source;
            found[index] = value;
        }
    }
}

impl Probe<'_> {
    /// `None` if the handle has stopped it.
    pub fn run(
        self,
        engine: &mut Engine,
        handle: &Handle,
        on_search: impl Fn(&Report),
    ) -> Option<Assessment> {
        let Self { course, index, care, limits } = self;
        engine.new_game();
        let (start, moves) = course.history(index);
        engine.game = Game::after(&start, &moves);

        let (position, played) = (&course.positions[index], course.moves.get(index));
        let is_left_out = |mv| care == Care::Alternatives && played == Some(&Some(mv));
        let root_moves = position.legal_moves().into_iter().filter(|&mv| !is_left_out(mv));
        let root_moves: Vec<_> = root_moves.map(|mv| position.unpack(mv)).collect();
        let is_claimed = course.may_be_claimed(index) && engine.outcome().is_some();
        if root_moves.is_empty() || is_claimed {
            let score = if position.is_checkmate() { Score::Mate(0) } else { Score::Centipawns(0) };
            return Some(Assessment::new(score, Vec::new(), index, care));
        }
        let limits = if care == Care::Quick { limits } else { deeper(limits) };
        // An iteration that is cut short may have only a stub of a line, so the last whole one stands in.
        let mut whole = Vec::new();
        let keep = |report: &Report| {
            if report.best().bound == Bound::Exact {
                whole.clone_from(&report.best().pv);
            }
        };
        let search = engine.think(limits).root_moves(&root_moves).expect("the moves are legal");
        let report = search.handle(handle).lines(1).on_progress(keep).analyse();
        on_search(&report);
        let best = report.best();
        let is_stub = best.bound != Bound::Exact && whole.first() == best.pv.first();
        let line = if is_stub { whole } else { best.pv.clone() };
        (!handle.is_stopped()).then(|| Assessment::new(best.score, line, index, care))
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

fn conclude(game: PgnGame, Course { positions, .. }: &Course, values: &[Assessment]) -> Review {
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
