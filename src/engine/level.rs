//! Playing levels. A weak level errs as people do: it sees less, wavers between moves that look
//! alike, and now and then forgets to ask what the opponent can reply.

use super::{Engine, Request};
use crate::{
    chess::Move,
    eval::{Evaluator, heuristic},
    search::{
        Bound, Limits, Line, Observer, Outcome, Progress, RootMoves, Score, Variation, score,
    },
};

pub const WEAKEST: i32 = LADDER[0].0;
pub const STRONGEST: i32 = LADDER[LADDER.len() - 1].0;

/// The moves that a level chooses among.
const CANDIDATES: usize = 4;
/// No new iteration starts after a level's nodes, and none goes on past this many times as many.
const HARD_NODES_FACTOR: u64 = 8;
/// Enough to mate a bare king, which every level does.
const FINISHING_NODES: f64 = 30_000.0;

#[derive(Clone, Copy, Debug, PartialEq)]
struct Level {
    nodes: f64,
    /// A move that scores this much less than the best is e times less likely.
    wavering: f64,
    /// The share of moves that are made at a glance.
    carelessness: f64,
}

/// Ratings between the rungs are interpolated. `docs/playing.md` says how they were measured.
///
/// Much of a level's weakness is in rare lapses. With many small errors instead, games would be so
/// alike that a level 400 below another would hardly ever score against it.
const LADDER: [(i32, Level); 8] = [
    (500, Level { nodes: 10.0, wavering: 160.0, carelessness: 0.62 }),
    (700, Level { nodes: 40.0, wavering: 110.0, carelessness: 0.45 }),
    (1100, Level { nodes: 420.0, wavering: 55.0, carelessness: 0.215 }),
    (1500, Level { nodes: 1400.0, wavering: 29.0, carelessness: 0.115 }),
    (2000, Level { nodes: 12_000.0, wavering: 9.0, carelessness: 0.028 }),
    (2500, Level { nodes: 110_000.0, wavering: 3.0, carelessness: 0.004 }),
    (2900, Level { nodes: 600_000.0, wavering: 1.5, carelessness: 0.0 }),
    (3200, Level { nodes: 2_000_000.0, wavering: 0.5, carelessness: 0.0 }),
];

impl Level {
    fn at(elo: i32) -> Self {
        let above = LADDER.partition_point(|&(rung, _)| rung < elo).clamp(1, LADDER.len() - 1);
        let ((from, low), (to, high)) = (LADDER[above - 1], LADDER[above]);
        let share = f64::from(elo - from) / f64::from(to - from);
        let between = |low: f64, high: f64| low + (high - low) * share;
        Self {
            nodes: between(low.nodes.ln(), high.nodes.ln()).exp(),
            wavering: between(low.wavering, high.wavering),
            carelessness: between(low.carelessness, high.carelessness),
        }
    }

    /// Adding Gumbel noise and taking the highest is the same as drawing by softmax.
    fn choose(self, lines: Vec<Line>, rng: &mut fastrand::Rng) -> Line {
        let mut noisy = |line: &Line| match line.score {
            // A mate that it has seen, it plays.
            score if score::is_win(score) => f64::from(score),
            score => f64::from(score) - self.wavering * (-rng.f64().ln()).ln(),
        };
        let drawn = lines.into_iter().map(|line| (noisy(&line), line));
        drawn.max_by(|a, b| a.0.total_cmp(&b.0)).expect("there is a legal move").1
    }
}

/// Keeps the last lines that it was shown.
struct LastLines(Vec<Line>);

impl Observer for LastLines {
    fn lines(&mut self, progress: &Progress) {
        progress.lines.clone_into(&mut self.0);
    }
}

impl Engine {
    /// Reports only the line that it plays, since a GUI expects the two to agree.
    pub(super) fn play_at_level(
        &mut self,
        request: Request,
        elo: i32,
        observer: &mut dyn Observer,
    ) -> Outcome {
        let (position, mut level) = (request.game.position(), Level::at(elo));
        let mut candidates = CANDIDATES;
        if heuristic::mating_side(position.board()) == Some(position.turn()) {
            level =
                Level { nodes: level.nodes.max(FINISHING_NODES), wavering: 0.0, carelessness: 0.0 };
            candidates = 1;
        }
        let (lines, nodes) = if self.rng.f64() < level.carelessness {
            let moves = RootMoves::new(request.game, request.root_moves, None);
            (self.glance(request, moves.candidates()), moves.len() as u64)
        } else {
            let soft = level.nodes as u64;
            let hard = (soft * HARD_NODES_FACTOR).min(request.limits.nodes.unwrap_or(u64::MAX));
            let limits = Limits { soft_nodes: Some(soft), nodes: Some(hard), ..request.limits };
            let mut last = LastLines(Vec::new());
            let nodes = self.run(Request { limits, ..request }, candidates, &mut last).nodes;
            (last.0, nodes)
        };
        let outcome = Outcome { best: level.choose(lines, &mut self.rng), nodes };
        self.report(&outcome, request, observer);
        outcome
    }

    /// Judges each move by the position that it leaves, as if the opponent had no reply.
    fn glance(&self, request: Request, moves: impl Iterator<Item = Move>) -> Vec<Line> {
        let mut evaluator = Evaluator::new(&self.settings.evaluation(), 1);
        let mut score = |mv| -> Score {
            let after = request.game.position().after(mv);
            evaluator.set_root(&after);
            let bounded =
                evaluator.evaluate(0, &after).clamp(-score::MAX_EVALUATION, score::MAX_EVALUATION);
            if after.is_checkmate() { score::mate_in(1) } else { -bounded }
        };
        let line = |mv| Line {
            moves: Variation::from_iter([mv]),
            score: score(mv),
            bound: Bound::Exact,
            depth: 1,
            selective_depth: 1,
        };
        moves.map(line).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_step_up_sees_more_and_errs_less() {
        for elo in WEAKEST..STRONGEST {
            let (low, high) = (Level::at(elo), Level::at(elo + 1));
            assert!(
                low.nodes < high.nodes
                    && low.wavering >= high.wavering
                    && low.carelessness >= high.carelessness
            );
        }
    }
}
