use shakmaty::Position;

use crate::{
    endings::game_to_mate,
    support::{Uci, after_moves, json, shared_data, text},
};

#[test]
fn an_ordinary_search_finds_short_mates() {
    for (fen, limits, score, first) in [
        ("2K1R2Q/2QRr2q/2Q4Q/7r/1q3qqq/4Q3/5Q1Q/qkqQqqQ1 w", "nodes 50000", "mate 1", "c6c1"),
        ("kbK5/pp6/1P6/8/8/8/8/R7 w", "depth 20", "mate 2", "a1a6"),
        ("8/B3p3/2K1p1p1/4Pkpb/5pn1/2P2N1B/4PP2/6R1 w", "nodes 1000000", "mate 3", "c6d7"),
    ] {
        let search = Uci::start().go(&format!("fen {fen}"), limits);
        assert_eq!((search.score().as_str(), search.best_move()), (score, first));
    }
}

#[test]
fn an_announced_mate_is_shown_and_shortens_with_every_move() {
    for fen in ["4B3/1k6/8/8/K7/8/2N5/8 w - - 0 1", "8/8/8/4k3/8/8/8/KR6 w - - 0 1"] {
        let engines = [&mut Uci::start(), &mut Uci::start()];
        let searches = game_to_mate(fen, engines, "nodes 60000").unwrap();
        let played: Vec<_> = searches.iter().map(|search| search.best_move()).collect();
        let attacks = searches.iter().enumerate().step_by(2);
        let mut longest = 33;
        for (ply, search) in attacks.skip_while(|(_, search)| search.after("score")[0] != "mate") {
            let (distance, line) =
                (search.after("score")[1].parse::<usize>().unwrap(), search.after("pv"));
            assert!(search.after("score")[0] == "mate" && distance <= longest, "{search:?}");
            assert!(after_moves(fen, &[&played[..ply], &line].concat()).is_checkmate());
            assert_eq!(line.len(), 2 * distance - 1);
            longest = distance - 1;
        }
        assert_eq!(longest, 0);
    }
}

#[test]
fn go_mate_that_is_cut_short_gives_its_deepest_move() {
    let search = Uci::start().go("startpos moves e2e4 c7c5 g1f3 d7d6", "mate 30 nodes 138320");
    assert!(search.number("depth") >= 8, "{search:?}");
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
fn an_ordinary_search_finds_the_mates_in_up_to_three() {
    let all = std::fs::read_to_string(shared_data("suites/mates.epd")).unwrap();
    for (moves, may_miss) in [(1, 0), (2, 0), (3, 3)] {
        let problems = all.lines().filter(|line| line.contains(&format!("#{moves};")));
        let is_found = |line: &str| {
            let fen = line.split(' ').take(4).collect::<Vec<_>>().join(" ");
            Uci::start().go(&format!("fen {fen}"), "nodes 1000000").score()
                == format!("mate {moves}")
        };
        let found: Vec<_> = problems.map(is_found).collect();
        assert!(found.contains(&true) && found.iter().filter(|&&is| !is).count() <= may_miss);
    }
}
