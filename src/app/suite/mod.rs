//! Test suites: how deep an engine must look to solve each position.

mod problem;

pub use problem::Problem;

use std::{collections::BTreeMap, time::Duration};

use super::{
    client::ClientError,
    player::{Iteration, Player},
};
use crate::{Handle, Limits, chess::Move};

/// Shallower iterations are too small for their growth to mean anything.
const FIRST_MEASURED_DEPTH: u32 = 3;

pub struct Attempt<'a> {
    pub problem: &'a Problem,
    /// `None` if the engine gave no legal move.
    pub mv: Option<Move>,
    pub iterations: Vec<Iteration>,
}

impl<'a> Attempt<'a> {
    /// Searches from a clean state.
    pub fn make(
        problem: &'a Problem,
        player: &mut Player,
        limits: Limits,
        handle: &Handle,
    ) -> Result<Self, ClientError> {
        let limits =
            Limits { mate: problem.mate.and_then(|moves| moves.try_into().ok()), ..limits };
        let (line, mut iterations) = ((&problem.position, &[][..]), Vec::new());
        player.new_game(fastrand::u64(..));
        let mv = match player.think(line, (limits, limits.time), handle, |it| iterations.push(it)) {
            Err(ClientError::IllegalMove { .. }) => None,
            choice => Some(choice?.mv),
        };
        Ok(Self { problem, mv, iterations })
    }

    pub fn is_solved(&self) -> bool {
        let score = self.iterations.last().and_then(|last| last.score);
        self.mv.is_some_and(|mv| self.problem.is_solved_by(mv, score))
    }

    /// The iteration from which every later one was right too.
    pub fn solved_from(&self) -> Option<&Iteration> {
        let is_right =
            |iteration: &&Iteration| self.problem.is_solved_by(iteration.mv, iteration.score);
        let earliest = self.iterations.iter().rev().take_while(is_right).last();
        // An engine may change its mind after its last report.
        earliest.or(self.iterations.last()).filter(|_| self.is_solved())
    }

    pub fn points(&self) -> u32 {
        let scored = self.problem.points.iter().find(|&&(mv, _)| Some(mv) == self.mv);
        scored.map_or(0, |&(_, points)| points)
    }

    /// The logarithm of how much the node count grew, and over how many plies.
    fn growth(&self, depth_limit: Option<u32>) -> Option<(f64, u32)> {
        let deepest = self.iterations.last()?.depth;
        // Unless the depth limit ended it, the last iteration was probably cut short.
        let is_whole = |depth| depth < deepest || Some(depth) == depth_limit;
        let mut nodes_by_depth = BTreeMap::new();
        for iteration in self.iterations.iter().filter(|i| i.is_exact && i.nodes > 0) {
            // Once a mate is proved, deeper iterations have nothing left to search.
            if matches!(iteration.score, Some(crate::Score::Mate(_))) {
                break;
            }
            if iteration.depth >= FIRST_MEASURED_DEPTH && is_whole(iteration.depth) {
                nodes_by_depth.entry(iteration.depth).or_insert(iteration.nodes as f64);
            }
        }
        let (first, last) = (nodes_by_depth.pop_first()?, nodes_by_depth.pop_last()?);
        Some(((last.1 / first.1).ln(), last.0 - first.0))
    }
}

pub struct Summary {
    pub solved: usize,
    pub total: usize,
    /// Scored and possible; `None` if the suite gives no points.
    pub points: Option<(u64, u64)>,
    /// How many positions stayed solved from each depth.
    pub solved_at_depth: BTreeMap<u32, usize>,
    /// The geometric mean of how much the node count grows with each ply.
    pub branching_factor: Option<f64>,
    pub nodes: u64,
    pub elapsed: Duration,
}

impl Summary {
    pub fn new(attempts: &[Attempt], depth_limit: Option<u32>) -> Self {
        let mut solved_at_depth = BTreeMap::new();
        for iteration in attempts.iter().filter_map(Attempt::solved_from) {
            *solved_at_depth.entry(iteration.depth).or_default() += 1;
        }
        let sum = |value: fn(&Attempt) -> u32| attempts.iter().map(|a| u64::from(value(a))).sum();
        let points =
            (sum(|attempt| attempt.points()), sum(|attempt| attempt.problem.most_points()));
        let growths = attempts.iter().filter_map(|attempt| attempt.growth(depth_limit));
        let (growth, plies) =
            growths.fold((0.0, 0.0), |sum, one| (sum.0 + one.0, sum.1 + f64::from(one.1)));
        let lasts = || attempts.iter().filter_map(|attempt| attempt.iterations.last());
        Self {
            solved: attempts.iter().filter(|attempt| attempt.is_solved()).count(),
            total: attempts.len(),
            points: Some(points).filter(|&(_, possible)| possible > 0),
            solved_at_depth,
            branching_factor: (plies > 0.0).then(|| (growth / plies).exp()),
            nodes: lasts().map(|last| last.nodes).fold(0, u64::saturating_add),
            elapsed: lasts()
                .map(|last| last.elapsed)
                .fold(Duration::ZERO, Duration::saturating_add),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::formats::TextLine;

    #[test]
    fn a_position_is_solved_from_where_it_stayed_solved() {
        let text = "4k3/8/8/8/8/8/8/4K2R w - - bm Rh7;".to_owned();
        let problem = Problem::parse(&TextLine { number: 1, text }).unwrap();
        let iteration = |(depth, text): (u32, &str)| Iteration {
            depth,
            nodes: 3_u64.pow(depth),
            elapsed: Duration::ZERO,
            mv: problem.position.read_move(text).unwrap(),
            score: None,
            is_exact: true,
        };
        let iterations =
            (1..).zip(["Rh7", "Rh7", "Kd1", "Rh7", "Rh7", "Rh7"]).map(iteration).collect();
        let attempt = Attempt { problem: &problem, mv: Some(problem.best[0]), iterations };
        let summary = Summary::new(&[attempt], Some(6));
        assert_eq!((summary.solved, summary.solved_at_depth), (1, BTreeMap::from([(4, 1)])));
        assert!((summary.branching_factor.unwrap() - 3.0).abs() < 1e-9);
    }
}
