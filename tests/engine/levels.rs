use std::collections::HashSet;

use crate::{
    endings::ends_in_mate,
    support::{Search, Uci},
};

fn at_level(elo: u32) -> Uci {
    let mut engine = Uci::start();
    engine.set("UCI_LimitStrength", "true").set("UCI_Elo", elo);
    engine
}

#[test]
fn a_level_varies_its_play_shows_what_it_plays_and_ignores_the_clock() {
    let mut engine = at_level(800);
    let mut moves = HashSet::new();
    for _ in 0..40 {
        let search = engine.send("ucinewgame").go("startpos", "wtime 3600000 btime 3600000");
        assert!(search.after("pv")[0] == search.best_move() && search.number("nodes") < 5000);
        moves.insert(search.best_move().to_owned());
    }
    assert!(moves.len() > 2);
}

#[test]
fn analysis_is_at_full_strength_even_with_a_level_left_on() {
    let search = at_level(500).set("UCI_AnalyseMode", "true").go("startpos", "depth 8");
    assert_eq!(search.number("nodes"), Uci::start().go("startpos", "depth 8").number("nodes"));
}

#[test]
fn the_weakest_level_finishes_off_a_bare_king() {
    let engines = [&mut at_level(500), &mut Uci::start()];
    assert!(ends_in_mate("8/8/8/4k3/8/8/8/KR6 w - - 0 1", engines, "nodes 50000"));
}

#[test]
fn an_endless_search_is_analysis_too() {
    let first_iteration = |mut engine: Uci| {
        let search = Search(engine.send("go infinite").until("info depth"));
        (search.number("nodes"), search.score())
    };
    assert_eq!(first_iteration(at_level(500)), first_iteration(Uci::start()));
}

#[test]
fn a_level_gives_every_line_that_is_asked_for() {
    let mut engine = at_level(700);
    for count in [2, 6].repeat(10) {
        let search = engine.set("MultiPV", count).go("startpos", "movetime 10000");
        let lines = search.last_lines(count);
        let moves: HashSet<_> = lines.iter().map(|line| line.after("pv")[0]).collect();
        assert!(moves.len() == count && lines[0].after("pv")[0] == search.best_move());
        assert!(lines.iter().map(|line| line.number("multipv")).eq(1..=count as i64));
    }
}

#[test]
fn a_club_level_seldom_takes_a_defended_man_with_its_queen() {
    let position = "fen r1q2rk1/pp1b1p1p/5pp1/2n5/2QN4/P3P3/3NBPPP/R4RK1 w";
    let mut engine = at_level(1600);
    let drops = (0..200).filter(|_| engine.go(position, "depth 4").best_move() == "c4c5").count();
    assert!(drops <= 8, "{drops}");
}

#[test]
fn a_skill_level_is_a_level_unless_it_is_20_or_a_rating_is_set() {
    let nodes = |engine: &mut Uci, skill| {
        let search = engine.set("Skill Level", skill).send("ucinewgame").go("startpos", "depth 13");
        search.number("nodes")
    };
    let mut engine = Uci::start();
    let [weakest, middling, full] = [0, 8, 20].map(|skill| nodes(&mut engine, skill));
    assert!(weakest < 1000 && (1000..10_000).contains(&middling), "{weakest} {middling}");
    assert_eq!(full, Uci::start().go("startpos", "depth 13").number("nodes"));
    assert!(nodes(&mut at_level(500), 19) < 1000);
}
