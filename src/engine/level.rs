//! Playing levels. A weak level errs as people do: it sees less, wavers between moves that look
//! alike, and now and then moves at a glance.

use super::{Engine, Report, Search, glance::Glance, habit};
use crate::{
    Limits,
    chess::{Move, Position},
    eval::heuristic,
    search::{Progress, RootMoves, SoftNodes, Value, value},
};

pub const WEAKEST: i32 = LADDER[0].0;
pub const STRONGEST: i32 = LADDER[LADDER.len() - 1].0;

/// The `Skill Level` that is no level.
pub const FULL_SKILL: i32 = 20;

/// Skill levels are spread evenly over the ladder.
pub fn of_skill(skill: i32) -> Option<i32> {
    (skill < FULL_SKILL).then_some(WEAKEST + (STRONGEST - WEAKEST) * skill / FULL_SKILL)
}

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
    fn limit(self, limits: Limits, lines: usize) -> Limits {
        let soft = self.nodes as u64 * lines.max(CANDIDATES) as u64 / CANDIDATES as u64;
        let hard = (soft * HARD_NODES_FACTOR).min(limits.nodes.unwrap_or(u64::MAX));
        Limits { soft_nodes: Some(SoftNodes::Fixed(soft)), nodes: Some(hard), ..limits }
    }
}

/// Draws one of the `scored` moves by softmax, which is to add Gumbel noise and take the highest.
fn choose(
    wavering: f64,
    position: &Position,
    scored: impl Iterator<Item = (Move, Value)>,
    rng: &mut fastrand::Rng,
) -> Move {
    let mut whim = |mv, score| match score {
        // A mate that it has seen, it plays.
        score if value::is_win(score) => 0.0,
        _ => habit::inclination(position, mv) - (-rng.f64().ln()).ln(),
    };
    let drawn = scored.map(|(mv, score)| (mv, f64::from(score) + wavering * whim(mv, score)));
    drawn.max_by(|a, b| a.1.total_cmp(&b.1)).expect("there is a legal move").0
}

/// Any move that a person might play in a hurry without dropping a man. There must be a legal one.
#[cfg(feature = "cli")]
pub fn offhand_move(position: &Position, rng: &mut fastrand::Rng) -> Move {
    const WAVERING: f64 = 20.0;
    let glance = Glance { blindness: 0.0, seed: 0 };
    let scored = position.legal_moves().into_iter().map(|mv| (mv, glance.judge(position, mv)));
    choose(WAVERING, position, scored, rng)
}

impl Search<'_> {
    /// The line that it plays comes first, since a GUI expects the two to agree.
    pub(super) fn play_at_level(mut self, elo: i32) -> Report {
        let level = Level::in_position(elo, self.engine.game.position());
        if self.engine.rng.f64() < level.carelessness {
            self.first = Some(self.move_at_a_glance(level));
            self.limits = level.limit(self.limits, self.lines);
            return self.run();
        }
        let candidates = if level.wavering > 0.0 { CANDIDATES } else { 1 };
        let (wanted, observer) = (self.lines, self.observer.take());
        self.lines = wanted.max(candidates);
        self.limits = level.limit(self.limits, self.lines);
        let mut report = self.run();
        let scored = report.lines.iter().map(|line| (line.pv[0], line.value)).take(candidates);
        let mv = choose(level.wavering, self.engine.game.position(), scored, &mut self.engine.rng);
        let chosen = report.lines.iter().take_while(|line| line.pv[0] != mv).count();
        report.lines[..=chosen].rotate_right(1);
        report.lines.truncate(wanted);
        report.hashfull = self.engine.tt.permille_full();
        self.observer = observer;
        self.tell(Progress::Iteration(&report));
        report
    }

    fn move_at_a_glance(&mut self, level: Level) -> Move {
        let Engine { game, rng, .. } = self.engine;
        let glance = Glance { blindness: level.blindness, seed: rng.u64(..) };
        let moves = RootMoves::new(game, &self.root_moves);
        let scored = moves.all().map(|mv| (mv, glance.judge(game.position(), mv)));
        choose(level.wavering, game.position(), scored, rng)
    }
}

#[cfg(test)]
mod tests {
    use shakmaty::{Bitboard, Role};

    use super::*;
    use crate::chess::{Game, testing::random_positions};

    #[test]
    fn a_glance_sees_no_more_with_a_network() {
        let glances = |evaluation| {
            let mut engine = Engine { rng: fastrand::Rng::with_seed(1), ..Engine::new().unwrap() };
            engine.set_option("Evaluation", evaluation).unwrap();
            let playable = random_positions(1, 50).into_iter().filter(|p| p.count_moves() > 0);
            Vec::from_iter(playable.map(|position| {
                engine.game = Game::new(position);
                engine.think(Limits::new()).move_at_a_glance(Level::at(WEAKEST))
            }))
        };
        assert_eq!(glances("Network"), glances("Heuristic"));
    }

    #[test]
    fn a_club_level_opens_as_people_do() {
        let mut engine = Engine { rng: fastrand::Rng::with_seed(1), ..Engine::new().unwrap() };
        engine.set_option("Hash", "1").and_then(|()| engine.set_level(Some(1500))).unwrap();
        let (mut central, mut idle) = (0, 0);
        for _ in 0..100 {
            engine.new_game();
            let mut has_idled = false;
            for ply in 0..16 {
                let Some(mv) = engine.think(Limits::new()).play().best_move() else { break };
                let is_forced = mv.is_capture() || engine.game.position().in_check();
                let is_pawn_to_centre =
                    mv.role() == Role::Pawn && Bitboard::CENTER.contains(mv.to());
                central += i32::from(ply == 0 && is_pawn_to_centre);
                has_idled |=
                    matches!(mv.role(), Role::King | Role::Rook) && !mv.is_castle() && !is_forced;
                engine.make_move(mv).unwrap();
            }
            idle += i32::from(has_idled);
        }
        assert!((70..100).contains(&central) && idle <= 8, "{central} {idle}");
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
