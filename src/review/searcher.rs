//! The engines of a review. Each job starts from an empty hash, so their order does not matter.

use std::time::Duration;

use crate::{
    Bound, Engine, Error, Handle, Limits, Report, Score,
    chess::{Game, Move},
    search::MAX_DEPTH,
};

/// For each position.
pub const DEFAULT_LIMITS: Limits = Limits::new().nodes(60_000);
const NODES_PER_MEBIBYTE: u64 = 20_000;
const MOST_MEBIBYTES: u64 = 64;
/// Twice the nodes reach about this much deeper.
const PLIES_PER_DOUBLING: f64 = 1.5;
const LEAST_PLIES: u32 = 5;
const LEAST_NODES: u64 = 500;
const LEAST_TIME: Duration = Duration::from_millis(2);

/// Runs jobs, in any order or side by side.
pub trait Searchers {
    /// The results in the order of the jobs, or `None` if the review has been stopped.
    fn run_all<Job: Send, Found: Send>(
        &self,
        jobs: Vec<Job>,
        work: impl Fn(&mut Searcher, Job) -> Option<Found> + Sync,
    ) -> Option<Vec<Found>>;
}

pub struct Searcher<'a> {
    pub engine: &'a mut Engine,
    pub handle: &'a Handle,
    pub on_search: &'a dyn Fn(&Report),
}

/// The transposition table is cleared for each job, so it is no larger than a deep search can use.
pub fn engine(limits: Limits) -> Result<Engine, Error> {
    let mut engine = Engine::new()?;
    if let Some(nodes) = limits.nodes {
        let mebibytes = nodes.div_ceil(NODES_PER_MEBIBYTE).min(MOST_MEBIBYTES);
        engine.set_option("Hash", &mebibytes.to_string())?;
    }
    Ok(engine)
}

/// The limits of a search with `factor` times the work. None is cut to less than it takes to see a
/// short mate.
pub fn scaled(limits: Limits, factor: f64) -> Limits {
    let more_plies = (PLIES_PER_DOUBLING * factor.log2()).round() as i32;
    let depth = |plies: u32| plies.saturating_add_signed(more_plies).max(plies.min(LEAST_PLIES));
    Limits {
        depth: limits.depth.map(|plies| depth(plies).min(MAX_DEPTH as u32)),
        nodes: limits
            .nodes
            .map(|nodes| ((nodes as f64 * factor) as u64).max(nodes.min(LEAST_NODES))),
        time: limits.time.map(|time| time.mul_f64(factor).max(time.min(LEAST_TIME))),
        ..limits
    }
}

impl Searcher<'_> {
    pub(super) fn begin(&mut self, game: Game) {
        self.engine.new_game();
        self.engine.game = game;
    }

    /// The score and the line of the best of some legal moves. `None` if the handle has stopped it.
    pub(super) fn best_of(&mut self, moves: &[Move], limits: Limits) -> Option<(Score, Vec<Move>)> {
        let moves: Vec<_> =
            moves.iter().map(|&mv| self.engine.game.position().unpack(mv)).collect();
        // An iteration that is cut short may have only a stub of a line, so the last whole one stands in.
        let mut whole = Vec::new();
        let keep = |report: &Report| {
            if report.best().bound == Bound::Exact {
                whole.clone_from(&report.best().pv);
            }
        };
        let search = self.engine.think(limits).root_moves(&moves).expect("the moves are legal");
        let report = search.handle(self.handle).lines(1).on_progress(keep).analyse();
        (self.on_search)(&report);
        let best = report.best();
        let is_stub = best.bound != Bound::Exact && whole.first() == best.pv.first();
        let line = if is_stub { whole } else { best.pv.clone() };
        (!self.handle.is_stopped()).then_some((best.score, line))
    }
}
