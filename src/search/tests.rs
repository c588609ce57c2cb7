use std::{
    sync::atomic::{AtomicU64, Ordering::Relaxed},
    time::Duration,
};

use super::*;
use crate::{
    chess::{
        Game, Move,
        testing::{KIWIPETE, START, game, random_placement, random_positions},
    },
    eval::{Evaluation, fortress, nnue::Network},
    game_tree,
};

/// Advances by a millisecond whenever it is read.
#[derive(Default)]
struct Ticks(AtomicU64);

impl Stopwatch for Ticks {
    fn elapsed(&self) -> Duration {
        Duration::from_millis(self.0.fetch_add(1, Relaxed))
    }
}

struct Rig {
    searcher: Searcher,
    table: TranspositionTable,
    signals: Signals,
    ticks: Ticks,
    lines: usize,
}

impl Rig {
    fn new(evaluation: &Evaluation) -> Self {
        let (searcher, table) =
            (Searcher::new(evaluation).unwrap(), TranspositionTable::new(1).unwrap());
        Self { searcher, table, signals: Signals::default(), ticks: Ticks::default(), lines: 1 }
    }

    fn search(&mut self, game: &Game, limits: Limits, observer: &mut dyn Observer) -> Outcome {
        self.with_task(game, limits, |searcher, task| searcher.search(task, observer))
    }

    fn with_task<T>(
        &mut self,
        game: &Game,
        limits: Limits,
        run: impl FnOnce(&mut Searcher, Task) -> T,
    ) -> T {
        let task = Task {
            game,
            root_moves: &RootMoves::new(game, &[]),
            lines: self.lines,
            limits,
            contempt: 0,
            table: &self.table,
            tablebases: None,
            signals: &self.signals,
            stopwatch: &self.ticks,
            totals: &Totals::default(),
        };
        run(&mut self.searcher, task)
    }
}

fn nodes(limit: u64) -> Limits {
    Limits { nodes: Some(limit), ..Limits::default() }
}

#[test]
fn a_search_allocates_nothing() {
    let game = game(KIWIPETE, "");
    for evaluation in [Evaluation::Heuristic, Evaluation::Network(Network::embedded())] {
        let mut rig = Rig { lines: 30, ..Rig::new(&evaluation) };
        let counted =
            allocation_counter::measure(|| drop(rig.search(&game, nodes(60_000), &mut ())));
        assert_eq!(counted.count_total, 0);
    }
}

#[test]
fn the_exact_mode_gives_the_value_of_the_game_tree() {
    let mut rig = Rig::new(&Evaluation::Heuristic);
    let games = random_positions(16, 12_000).into_iter().step_by(29).map(Game::new);
    let mut compared = 0;
    for game in games.filter(|game| game.outcome().is_none()) {
        // Unpruned quiescence explodes on a full board.
        let depth = match game.position().board().occupied().count() {
            ..=6 => 4,
            7..=12 => 3,
            13..=20 => 2,
            _ => continue,
        };
        let oracle =
            game.position().fen().parse::<game_tree::Chess>().unwrap().with_quiescence(true);
        let limits = Limits { depth: Some(depth), ..Limits::default() };
        let line =
            rig.with_task(&game, limits, |searcher, task| searcher.run(state::Exact, task, None));
        let for_white = game.position().turn().fold_wb(line.score, -line.score);
        assert_eq!(
            for_white,
            game_tree::alpha_beta(&game_tree::Ordered(oracle), depth).value,
            "{}",
            game.position().fen()
        );
        compared += 1;
    }
    assert!(compared > 150);
}

/// Checks each line against the rules.
struct Referee<'a>(&'a Game);

impl Observer for Referee<'_> {
    fn lines(&mut self, progress: &Progress) {
        for line in progress.lines {
            let mut game = self.0.clone();
            for &mv in &line.moves {
                assert!(game.outcome().is_none() && game.position().is_legal(mv), "{line:?}");
                game.play(mv);
            }
            assert!(line.moves.len() > 1 || game.outcome().is_some(), "no reply: {line:?}");
            if score::is_mate(line.score) {
                assert!(game.position().is_checkmate(), "{line:?} in {}", self.0.position().fen());
                assert_eq!(line.score.abs(), score::mate_in(line.moves.len()));
            }
        }
    }
}

#[test]
fn every_line_is_legal_ends_with_the_game_shows_its_mate_and_names_a_reply() {
    let mut rig = Rig::new(&Evaluation::Heuristic);
    let games = random_positions(12, 6000).into_iter().step_by(20).map(Game::new);
    for (index, game) in games.filter(|game| game.outcome().is_none()).enumerate() {
        rig.lines = 1 + index % 3;
        rig.search(&game, nodes(1 + 37 * index as u64), &mut Referee(&game));
    }
}

#[test]
fn move_time_ends_the_search_unless_it_ponders() {
    let limits = Limits { move_time: Some(Duration::from_millis(50)), ..nodes(100_000) };
    let mut rig = Rig::new(&Evaluation::Heuristic);
    assert!(rig.search(&game(START, ""), limits, &mut ()).nodes < 30_000);
    assert!((50..55).contains(&rig.ticks.elapsed().as_millis()));
    rig.signals = Signals::pondering();
    assert_eq!(rig.search(&game(START, ""), limits, &mut ()).nodes, 100_000);
}

fn on_clock(seconds: u64) -> (Limits, [u128; 2]) {
    let clock = GameClock { remaining: Duration::from_secs(seconds), ..GameClock::default() };
    let time::Budget { soft, hard } = time::Budget::new(clock);
    (Limits { clock: Some(clock), ..Limits::default() }, [soft.as_millis(), hard.as_millis()])
}

#[test]
fn the_soft_limit_ends_a_search_between_iterations() {
    let (limits, [soft, hard]) = on_clock(3);
    let mut rig = Rig::new(&Evaluation::Heuristic);
    let timed = rig.search(&game(START, ""), limits, &mut ());
    assert!((soft / 3..hard).contains(&rig.ticks.elapsed().as_millis()));
    let limits = Limits { depth: Some(timed.best.depth as u32), ..Limits::default() };
    let whole = Rig::new(&Evaluation::Heuristic).search(&game(START, ""), limits, &mut ());
    assert_eq!(timed.nodes, whole.nodes);
}

#[test]
fn the_time_pondered_counts_once_the_hit_comes() {
    /// Hits as an iteration begins, and keeps the count of nodes until then.
    struct Opponent<'a>(&'a Signals, u64);
    impl Observer for Opponent<'_> {
        fn lines(&mut self, progress: &Progress) {
            if self.0.is_pondering() {
                self.1 = progress.nodes;
            }
        }

        fn current_move(&mut self, _: i32, _: Move, number: i32) {
            if number == 1 {
                self.0.ponder_hit();
            }
        }
    }
    let (limits, [soft, hard]) = on_clock(3600);
    let nodes_after_hit = |pondered: u128| {
        let (signals, ticks) = (&Signals::pondering(), Ticks((pondered as u64).into()));
        let opponent = &mut Opponent(signals, 0);
        let search = |searcher: &mut Searcher, task: Task| {
            searcher.search(Task { signals, ..task }, opponent).nodes
        };
        let limits = Limits { nodes: Some(250_000), ..limits };
        let mut rig = Rig { ticks, ..Rig::new(&Evaluation::Heuristic) };
        let nodes = rig.with_task(&game(START, ""), limits, search);
        assert!(!signals.is_pondering());
        nodes - opponent.1
    };
    assert!(nodes_after_hit(soft / 10) > 10_000);
    assert!(nodes_after_hit(hard - soft / 10) < 1000 && nodes_after_hit(2 * hard) < 1000);
}

#[test]
fn corrections_are_learnt_by_one_search_and_move_the_scores_of_the_next() {
    let (game, shallow) = (game(KIWIPETE, ""), Limits { depth: Some(1), ..Limits::default() });
    let evaluation = &Evaluation::Heuristic;
    let mut taught = Rig::new(evaluation);
    // It shares the corrections, but neither table nor history.
    let mut helper =
        Rig { searcher: taught.searcher.helper(evaluation).unwrap(), ..Rig::new(evaluation) };
    taught.search(&game, nodes(50_000), &mut ());
    let plain = Rig::new(evaluation).search(&game, shallow, &mut ()).best.score;
    assert_ne!(helper.search(&game, shallow, &mut ()).best.score, plain);
}

#[test]
fn a_helper_obeys_every_limit_without_its_leader() {
    let short = Duration::from_millis(20);
    let clock = GameClock { remaining: short, ..GameClock::default() };
    let none = Limits::default();
    for limits in [
        nodes(5000),
        Limits { depth: Some(4), ..none },
        Limits { move_time: Some(short), ..none },
        Limits { clock: Some(clock), ..none },
    ] {
        let searched = Rig::new(&Evaluation::Heuristic).with_task(
            &game(START, ""),
            limits,
            |searcher, task| {
                searcher.help(task);
                task.totals.nodes()
            },
        );
        assert!((1..20_000).contains(&searched), "{limits:?}");
    }
}

#[test]
fn an_only_move_is_played_at_once_under_a_clock() {
    let clock = GameClock { remaining: Duration::from_secs(3600), ..GameClock::default() };
    let limits = Limits { clock: Some(clock), ..Limits::default() };
    let game = game("r5k1/5ppp/8/8/8/7P/5PP1/1r4K1 w - -", "");
    assert!(Rig::new(&Evaluation::Heuristic).search(&game, limits, &mut ()).best.depth <= 5);
}

#[test]
fn only_a_long_search_reports_its_current_move() {
    struct Count(usize);
    impl Observer for Count {
        fn current_move(&mut self, _: i32, _: Move, _: i32) {
            self.0 += 1;
        }
    }
    let reports = |milliseconds: u64| {
        let mut rig = Rig { ticks: Ticks(milliseconds.into()), ..Rig::new(&Evaluation::Heuristic) };
        let mut count = Count(0);
        rig.search(&game(START, ""), nodes(250_000), &mut count);
        count.0
    };
    assert!(reports(0) == 0 && reports(3000) > 0);
}

#[test]
fn no_search_wins_against_a_fortress_beyond_the_tables() {
    let (mut rig, mut rng) = (Rig::new(&Evaluation::Heuristic), fastrand::Rng::with_seed(37));
    for men in ["KBPPk", "KBPkp", "KPPkp", "KBPkpp", "KNkpp", "KBkpp", "KBknp"] {
        let positions = std::iter::repeat_with(|| random_placement(men, &mut rng));
        let held =
            positions.filter(|at| at.turn().is_white() && fortress::holds_against(at, at.turn()));
        for position in held.take(25) {
            let best = rig.search(&Game::new(position.clone()), nodes(10_000), &mut ()).best;
            assert!(best.score <= 0, "{}: {}", position.fen(), best.score);
        }
    }
}
