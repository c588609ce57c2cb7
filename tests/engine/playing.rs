use std::collections::HashSet;

use crate::{
    endings::ends_in_mate,
    support::{Uci, json, shared_data, text},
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
fn contempt_shifts_draws_for_whichever_side_is_to_move() {
    let mut engine = Uci::start();
    for (contempt, expected) in [(30, -30), (-30, 30), (0, 0)] {
        for turn in ["w", "b"] {
            let search = engine
                .set("Contempt", contempt)
                .go(&format!("fen 8/8/4k3/8/8/2B5/4K3/8 {turn}"), "depth 3");
            assert!((search.number("cp") - expected).abs() <= expected.abs() / 30, "{search:?}");
        }
    }
}

#[test]
fn go_mate_proves_a_mate_or_its_absence() {
    let mut engine = Uci::start();
    let under_promotion = engine.go("fen 8/k1P5/2K5/8/8/8/8/8 w - -", "mate 2");
    assert_eq!(
        (under_promotion.score().as_str(), under_promotion.after("pv")[0]),
        ("mate 2", "c7c8r")
    );
    let none = engine.go("startpos", "mate 3");
    assert!(none.0.contains(&"info string there is no mate in 3".to_owned()));
    assert_eq!(none.after("pv")[0], none.best_move());
    assert!(engine.go("startpos", "mate 30 nodes 50000").number("nodes") < 55_000);
}

#[test]
#[ignore = "needs ../shared/data"]
fn every_mate_in_up_to_four_is_solved() {
    let all = std::fs::read_to_string(shared_data("suites/mates.epd")).unwrap();
    let short: Vec<_> =
        all.lines().filter(|line| (1..=4).any(|n| line.contains(&format!("#{n};")))).collect();
    let file = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&file, short.join("\n")).unwrap();
    let results = json(&["suite", text(file.path()), "--nodes", "1000000000"]);
    assert!(results["solved"] == 73 && results["total"] == 73);
    let capped = json(&["suite", text(file.path()), "--nodes", "500000"]);
    assert!(capped["solved"].as_u64() >= Some(60));
}

#[test]
#[ignore = "needs ../shared/data"]
fn the_book_is_used_in_play_and_not_in_analysis() {
    let mut engine = Uci::start();
    engine.set("OwnBook", "true").set("BookFile", shared_data("books/lasker-trap.bin").display());
    let trap = "startpos moves d2d4 d7d5 c2c4 e7e5 d4e5 d5d4 e2e3 f8b4 c1d2 d4e3 d2b4 e3f2 e1e2";
    let is_from_book =
        |engine: &mut Uci, limits| engine.go(trap, limits).0[0] == "info string book move";
    assert!(is_from_book(&mut engine, "movetime 100000"));
    assert_eq!(engine.go(trap, "depth 9").best_move(), "f2g1n");
    for limits in ["infinite\nstop", "mate 1", "depth 2 searchmoves f2g1n"] {
        assert!(!is_from_book(&mut engine, limits), "{limits}");
    }
    assert!(!is_from_book(engine.set("UCI_AnalyseMode", "true"), "depth 2"));
}

#[test]
fn a_bad_book_is_reported_and_the_engine_searches() {
    let mut engine = Uci::start();
    for path in ["no/such/book.bin", concat!(env!("CARGO_MANIFEST_DIR"), "/LICENSE")] {
        let reply = engine.set("OwnBook", "true").set("BookFile", path).sync();
        assert!(matches!(&reply[..], [only] if only.contains("BookFile")), "{reply:?}");
        assert_eq!(engine.go("startpos", "depth 6").number("depth"), 6);
    }
}
