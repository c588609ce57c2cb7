//! Playing levels. A weak level errs as people do: it sees less, wavers between moves that look
//! alike, and now and then moves at a glance.

use super::{Engine, Manner, Request, glance::Glance};
use crate::{
    chess::{Move, Position},
    eval::heuristic,
    search::{Limits, Line, Observer, Outcome, Progress, RootMoves, Score, score},
};

pub const WEAKEST: i32 = LADDER[0].0;
pub const STRONGEST: i32 = LADDER[LADDER.len() - 1].0;

/// The moves that a level chooses among.
const CANDIDATES: usize = 4;
/// No new iteration starts after a level's nodes, and none goes on past this many times as many.
const HARD_NODES_FACTOR: u64 = 8;
/// Enough to mate a bare king, which every level does.
const FINISHING_NODES: f64 = 30_000.0;
/// Against king and pawns there are no tactics to miss, so a level plays as one this many times as
/// far up the ladder.
const TECHNIQUE_FACTOR: i32 = 2;

#[derive(Clone, Copy, Debug, PartialEq)]
struct Level {
    nodes: f64,
    /// A move that scores this much less than the best is e times less likely.
    wavering: f64,
    /// The share of moves that are made at a glance.
    carelessness: f64,
    /// Scales the chance that a glance overlooks a capture.
    blindness: f64,
}

/// Ratings between the rungs are interpolated. `docs/playing.md` says how they were measured.
///
/// Much of a level's weakness is in rare lapses. With many small errors instead, games would be so
/// alike that a level 400 below another would hardly ever score against it.
#[rustfmt::skip]
const LADDER: [(i32, Level); 8] = [
    (500, Level { nodes: 13.0, wavering: 140.0, carelessness: 0.83, blindness: 4.7 }),
    (700, Level { nodes: 40.0, wavering: 110.0, carelessness: 0.75, blindness: 4.0 }),
    (1100, Level { nodes: 260.0, wavering: 55.0, carelessness: 0.5, blindness: 2.0 }),
    (1500, Level { nodes: 900.0, wavering: 32.0, carelessness: 0.35, blindness: 1.3 }),
    (2000, Level { nodes: 6500.0, wavering: 10.0, carelessness: 0.12, blindness: 0.8 }),
    (2500, Level { nodes: 35_000.0, wavering: 3.0, carelessness: 0.02, blindness: 0.5 }),
    (2900, Level { nodes: 220_000.0, wavering: 1.5, carelessness: 0.0, blindness: 0.0 }),
    (3200, Level { nodes: 1_000_000.0, wavering: 0.5, carelessness: 0.0, blindness: 0.0 }),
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
            blindness: between(low.blindness, high.blindness),
        }
    }

    fn in_position(elo: i32, position: &Position) -> Self {
        let board = position.board();
        let faces_pieces = (position.them() & !board.pawns()).more_than_one();
        let skilled = (WEAKEST + (elo - WEAKEST) * TECHNIQUE_FACTOR).min(STRONGEST);
        let level = Self::at(if faces_pieces { elo } else { skilled });
        if heuristic::mating_side(board) != Some(position.turn()) {
            return level;
        }
        Self { nodes: level.nodes.max(FINISHING_NODES), wavering: 0.0, carelessness: 0.0, ..level }
    }

    /// More lines than the level chooses among bring their own nodes, so that they cost no strength.
    fn limit<'a>(self, request: Request<'a>, lines: usize) -> Request<'a> {
        let soft = self.nodes as u64 * lines.max(CANDIDATES) as u64 / CANDIDATES as u64;
        let hard = (soft * HARD_NODES_FACTOR).min(request.limits.nodes.unwrap_or(u64::MAX));
        let limits = Limits { soft_nodes: Some(soft), nodes: Some(hard), ..request.limits };
        Request { limits, ..request }
    }

    /// Adding Gumbel noise and taking the highest is the same as drawing by softmax.
    fn choose<T>(self, scored: impl Iterator<Item = (T, Score)>, rng: &mut fastrand::Rng) -> T {
        let mut noisy = |score| match score {
            // A mate that it has seen, it plays.
            score if score::is_win(score) => f64::from(score),
            score => f64::from(score) - self.wavering * (-rng.f64().ln()).ln(),
        };
        let drawn = scored.map(|(choice, score)| (choice, noisy(score)));
        drawn.max_by(|a, b| a.1.total_cmp(&b.1)).expect("there is a legal move").0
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
    /// The line that it plays comes first, since a GUI expects the two to agree.
    pub(super) fn play_at_level(
        &mut self,
        request: Request,
        observer: &mut dyn Observer,
    ) -> Outcome {
        let (level, manner) =
            (Level::in_position(self.settings.elo, request.game.position()), self.manner(request));
        if self.rng.f64() < level.carelessness {
            let chosen = Some(self.move_at_a_glance(request, level));
            return self.run(
                level.limit(request, manner.lines),
                Manner { chosen, ..manner },
                observer,
            );
        }
        let candidates = if level.wavering > 0.0 { CANDIDATES } else { 1 };
        let (wanted, mut last) = (manner.lines.max(candidates), LastLines(Vec::new()));
        let nodes = self
            .run(level.limit(request, wanted), Manner { lines: wanted, ..manner }, &mut last)
            .nodes;
        let LastLines(mut lines) = last;
        let scored = lines.iter().map(|line| line.score).enumerate().take(candidates);
        let chosen = level.choose(scored, &mut self.rng);
        lines[..=chosen].rotate_right(1);
        lines.truncate(manner.lines);
        let (table, elapsed) = (&self.table, request.stopwatch.elapsed());
        observer.lines(&Progress { lines: &lines, nodes, tablebase_hits: 0, table, elapsed });
        Outcome { best: lines.swap_remove(0), nodes }
    }

    fn move_at_a_glance(&mut self, request: Request, level: Level) -> Move {
        let glance = Glance::new(level.blindness, self.rng.u64(..));
        let moves = RootMoves::new(request.game, request.root_moves);
        let scored = moves.all().map(|mv| (mv, glance.judge(request.game.position(), mv)));
        level.choose(scored, &mut self.rng)
    }
}

#[cfg(test)]
mod tests {
    use std::time::Instant;

    use super::*;
    use crate::{
        chess::{Game, testing::random_positions},
        search::Signals,
    };

    #[test]
    fn a_glance_sees_no_more_with_a_network() {
        let glances = |evaluation: &[u8]| {
            let (signals, start) = (Signals::default(), Instant::now());
            let mut engine = Engine { rng: fastrand::Rng::with_seed(1), ..Engine::new().unwrap() };
            engine.set_option("Evaluation", evaluation).unwrap();
            let playable = random_positions(1, 50).into_iter().filter(|p| p.count_moves() > 0);
            let moves = playable.map(Game::new).map(|game| {
                let request = Request::new(&game, Limits::default(), &signals, &start);
                engine.move_at_a_glance(request, Level::at(WEAKEST))
            });
            moves.collect::<Vec<_>>()
        };
        assert_eq!(glances(b"Network"), glances(b"Heuristic"));
    }

    #[test]
    fn every_step_up_sees_more_and_errs_less() {
        for elo in WEAKEST..STRONGEST {
            let (low, high) = (Level::at(elo), Level::at(elo + 1));
            assert!(
                low.nodes < high.nodes
                    && low.wavering >= high.wavering
                    && low.carelessness >= high.carelessness
                    && low.blindness >= high.blindness
            );
        }
    }
}
