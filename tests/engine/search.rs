use crate::support::{KIWIPETE, Uci};

#[test]
fn a_mate_score_comes_with_its_whole_line() {
    let mut engine = Uci::start();
    for (fen, score, plies) in [
        ("r2r2k1/5ppp/8/8/8/4R3/4RPPP/4R1K1 w - -", "mate 3", 5),
        ("8/k1P5/2K5/8/8/8/8/8 w - -", "mate 2", 3),
        ("7k/5K2/8/8/8/8/8/6R1 b - -", "mate -1", 2),
        ("7k/8/6K1/8/8/8/8/R7 w - - 99 120", "mate 1", 1),
    ] {
        for limits in ["depth 14", "depth 6"] {
            let search = engine.go(&format!("fen {fen}"), limits);
            assert_eq!(
                (search.score().as_str(), search.after("pv").len()),
                (score, plies),
                "{fen}"
            );
        }
    }
}

#[test]
fn draws_by_rule_score_exactly_zero() {
    let mut engine = Uci::start();
    for position in [
        "fen 7k/8/8/8/8/8/R7/K7 w - - 99 120",
        "fen 8/8/4k3/8/8/2B5/4K3/8 w - -",
        "fen q5k1/5ppp/8/8/8/7P/5PP1/6KN b - - moves a8b8 h1g3 b8a8 g3h1 a8b8 h1g3 b8a8",
    ] {
        let search = engine.go(position, "depth 8");
        assert_eq!((search.score().as_str(), search.after("pv").len()), ("cp 0", 1), "{position}");
    }
}

#[test]
fn a_finished_game_has_a_score_and_no_move() {
    let mut engine = Uci::start();
    let mated = engine.go("fen R5k1/5ppp/8/8/8/8/8/4K3 b - -", "depth 5");
    assert_eq!(mated.0, ["info depth 0 score mate 0", "bestmove (none)"]);
    let stalemated = engine.go("fen 7k/5Q2/6K1/8/8/8/8/8 b - -", "depth 5");
    assert_eq!(stalemated.0, ["info depth 0 score cp 0", "bestmove (none)"]);
}

#[test]
fn a_node_limit_is_met_and_repeats_exactly_after_ucinewgame() {
    let mut engine = Uci::start();
    let mut search = || {
        let search = engine.send("ucinewgame").go(&format!("fen {KIWIPETE}"), "nodes 30000");
        (search.number("nodes"), search.score(), search.after("pv").join(" "))
    };
    let first = search();
    assert_eq!(first.0, 30_000);
    assert_eq!(search(), first);
}

#[test]
fn an_exploding_first_iteration_can_be_cut_short() {
    let queens = "fen 1QqQqQq1/r6Q/Q6q/q6Q/B2q4/q6Q/k6K/1qQ1QqRb w - -";
    let search = Uci::start().go(queens, "wtime 0");
    assert!(search.number("nodes") < 10_000);
    assert_eq!(search.after("pv")[0], search.best_move());
}

#[test]
fn searchmoves_restricts_the_root_unless_none_is_legal() {
    let (mut engine, position) = (Uci::start(), "fen 6k1/5ppp/8/8/8/8/8/R3K3 w - -");
    assert_eq!(engine.go(position, "searchmoves e1f1 h2h4 depth 4").best_move(), "e1f1");
    let search = engine.go(position, "depth 4 searchmoves h2h4");
    assert!(search.0[0].starts_with("info string ERROR") && search.0[0].contains("h2h4"));
    assert_eq!(search.best_move(), "a1a8");
}
