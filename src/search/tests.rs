use std::{
    sync::atomic::{AtomicU64, Ordering::Relaxed},
    time::Duration,
};

use super::{
    searcher::Searcher,
    worker::{Mode, Selective},
    *,
};
use crate::{
    Engine, Report,
    chess::{
        Game,
        testing::{KIWIPETE, game, random_placement, random_positions},
    },
    eval::{Evaluation, fortress},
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

/// One searcher, without the engine around it.
struct Rig {
    searcher: Searcher,
    tt: TranspositionTable,
    handle: Handle,
    ticks: Ticks,
    lines: usize,
}

impl Rig {
    fn new(evaluation: &Evaluation) -> Self {
        let (searcher, tt) =
            (Searcher::new(evaluation).unwrap(), TranspositionTable::new(1).unwrap());
        Self { searcher, tt, handle: Handle::new(), ticks: Ticks::default(), lines: 1 }
    }

    /// The best line and the nodes.
    fn search(&mut self, game: &Game, limits: Limits) -> (RootLine, u64) {
        self.run(Selective, game, limits, Some(&mut |_| {}))
    }

    fn run(
        &mut self,
        mode: impl Mode,
        game: &Game,
        limits: Limits,
        observer: Option<Observer>,
    ) -> (RootLine, u64) {
        let budget = limits.clock.map(|clock| Budget::new(clock, Duration::ZERO));
        let task = Task {
            game,
            root_moves: &RootMoves::new(game, &[]),
            lines: self.lines,
            limits,
            contempt: 0,
            tt: &self.tt,
            tablebases: None,
            timer: Timer { stopwatch: &self.ticks, handle: &self.handle, budget },
            totals: &Totals::default(),
        };
        self.searcher.search(mode, task, observer);
        (self.searcher.lines.shown[0].clone(), task.totals.nodes.load(Relaxed))
    }
}

fn nodes(limit: u64) -> Limits {
    Limits::new().nodes(limit)
}

#[test]
fn a_search_allocates_nothing() {
    let game = game(KIWIPETE, "");
    for evaluation in [Evaluation::Heuristic, Evaluation::default()] {
        let mut rig = Rig { lines: 30, ..Rig::new(&evaluation) };
        let counted = allocation_counter::measure(|| drop(rig.search(&game, nodes(60_000))));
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
        let (line, _) = rig.run(worker::Exact, &game, Limits::new().depth(depth), None);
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

#[test]
fn every_line_is_legal_ends_with_the_game_shows_its_mate_and_names_a_reply() {
    let mut engine = Engine::with(&Evaluation::Heuristic, 1).unwrap();
    let games = random_positions(12, 6000).into_iter().step_by(20).map(Game::new);
    for (index, start) in games.filter(|game| game.outcome().is_none()).enumerate() {
        let referee = |report: &Report| {
            for line in &report.lines {
                let mut game = start.clone();
                for &mv in &line.pv {
                    assert!(game.outcome().is_none() && game.position().is_legal(mv), "{line:?}");
                    game.play(mv);
                }
                assert!(line.pv.len() > 1 || game.outcome().is_some(), "no reply: {line:?}");
                if value::is_mate(line.value) {
                    assert!(game.position().is_checkmate(), "{line:?}");
                    assert_eq!(line.value.abs(), value::mate_in(line.pv.len()));
                }
            }
        };
        engine.game = start.clone();
        engine
            .think(nodes(1 + 37 * index as u64))
            .lines(1 + index % 3)
            .on_progress(referee)
            .analyse();
    }
}

#[test]
fn move_time_ends_the_search_unless_it_ponders() {
    let limits = nodes(100_000).time(Duration::from_millis(50));
    let mut rig = Rig::new(&Evaluation::Heuristic);
    assert!(rig.search(&Game::default(), limits).1 < 30_000);
    assert!((50..55).contains(&rig.ticks.elapsed().as_millis()));
    rig.handle = Handle::pondering();
    assert_eq!(rig.search(&Game::default(), limits).1, 100_000);
}

/// With the soft and the hard limit, in milliseconds.
fn on_clock(milliseconds: u64) -> (Limits, [u64; 2]) {
    let clock = Clock::new(Duration::from_millis(milliseconds), Duration::ZERO);
    let Budget { soft, hard } = Budget::new(clock, Duration::ZERO);
    (Limits::new().clock(clock), [soft, hard].map(|limit| limit.as_millis() as u64))
}

#[test]
fn the_soft_limit_ends_a_search_between_iterations() {
    let ((limits, [soft, hard]), mut rig) = (on_clock(3000), Rig::new(&Evaluation::Heuristic));
    let (best, nodes) = rig.search(&Game::default(), limits);
    assert!((soft / 3..hard).contains(&rig.ticks.0.into_inner()));
    let whole = Limits::new().depth(best.depth as u32);
    assert_eq!(nodes, Rig::new(&Evaluation::Heuristic).search(&Game::default(), whole).1);
}

#[test]
fn the_time_pondered_counts_once_the_hit_comes() {
    let (limits, [soft, hard]) = on_clock(3_600_000);
    // The hit comes as an iteration begins.
    let nodes_after_hit = |pondered: u64| {
        let (handle, ticks, mut before) = (Handle::pondering(), Ticks(pondered.into()), 0);
        let mut engine = Engine::with(&Evaluation::Heuristic, 1).unwrap();
        let mut search =
            engine.think(limits.nodes(250_000)).handle(&handle).observe(
                |progress| match progress {
                    Progress::Iteration(report) if handle.is_pondering() => before = report.nodes,
                    Progress::CurrentMove { number: 1, .. } => handle.ponder_hit(),
                    _ => {}
                },
            );
        search.stopwatch = Some(&ticks);
        let nodes = search.analyse().nodes;
        assert!(!handle.is_pondering());
        nodes - before
    };
    assert!(nodes_after_hit(soft / 10) > 10_000);
    assert!(nodes_after_hit(hard - soft / 10) < 1000 && nodes_after_hit(2 * hard) < 1000);
}

#[test]
fn corrections_are_learnt_by_one_search_and_move_the_scores_of_the_next() {
    let (game, shallow, evaluation) =
        (game(KIWIPETE, ""), Limits::new().depth(1), &Evaluation::Heuristic);
    let mut taught = Rig::new(evaluation);
    // It shares the corrections, but neither TT nor history.
    let mut helper =
        Rig { searcher: taught.searcher.helper(evaluation).unwrap(), ..Rig::new(evaluation) };
    taught.search(&game, nodes(50_000));
    let (plain, _) = Rig::new(evaluation).search(&game, shallow);
    assert_ne!(helper.search(&game, shallow).0.score, plain.score);
}

#[test]
fn a_helper_obeys_every_limit_without_the_main_thread() {
    let (none, short) = (Limits::new(), Duration::from_millis(20));
    for limits in [nodes(5000), none.depth(4), none.time(short), on_clock(20).0] {
        let (_, searched) =
            Rig::new(&Evaluation::Heuristic).run(Selective, &Game::default(), limits, None);
        assert!((1..20_000).contains(&searched), "{limits:?}");
    }
}

#[test]
fn an_only_move_is_played_at_once_under_a_clock() {
    let game = game("r5k1/5ppp/8/8/8/7P/5PP1/1r4K1 w - -", "");
    assert!(Rig::new(&Evaluation::Heuristic).search(&game, on_clock(3_600_000).0).0.depth <= 5);
}

#[test]
fn only_a_long_search_reports_its_current_move() {
    let reports = |milliseconds: u64| {
        let mut rig = Rig { ticks: Ticks(milliseconds.into()), ..Rig::new(&Evaluation::Heuristic) };
        let mut count = 0;
        let observer =
            &mut |it: Progress| count += u32::from(matches!(it, Progress::CurrentMove { .. }));
        rig.run(Selective, &Game::default(), nodes(250_000), Some(observer));
        count
    };
    assert!(reports(0) == 0 && reports(3000) > 0);
}

#[test]
fn no_search_wins_against_a_fortress_beyond_the_tablebases() {
    let (mut rig, mut rng) = (Rig::new(&Evaluation::Heuristic), fastrand::Rng::with_seed(37));
    for men in ["KBPPk", "KBPkp", "KPPkp", "KBPkpp", "KNkpp", "KBkpp", "KBknp"] {
        let positions = std::iter::repeat_with(|| random_placement(men, &mut rng));
        let held =
            positions.filter(|at| at.turn().is_white() && fortress::holds_against(at, at.turn()));
        for position in held.take(25) {
            let (best, _) = rig.search(&Game::new(position.clone()), nodes(10_000));
            assert!(best.score <= 0, "{}: {}", position.fen(), best.score);
        }
    }
}
