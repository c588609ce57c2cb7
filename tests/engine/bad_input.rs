use crate::support::Uci;

#[test]
fn each_fault_gets_one_line_that_names_it_and_the_engine_goes_on() {
    let mut engine = Uci::start();
    for (line, cause) in [
        ("frobnicate", "frobnicate"),
        ("setoption Hash 1", "setoption name"),
        ("setoption name Nonesuch value 1", "Nonesuch"),
        ("setoption name hash value 0", "from 1 to"),
        ("setoption name Ponder value yes", "true or false"),
        ("setoption name Evaluation value Magic", "Heuristic"),
        ("setoption name SyzygyPath value no/such/folder", "no/such/folder"),
        ("go perft 1000", "0 to 64"),
        ("bench deep", "deep"),
        ("position", "startpos"),
        ("position startpos e2e4", "moves"),
        ("position fen 8/8 w", "bad FEN"),
        ("position startpos moves e2e4 e2e4", "e2e4"),
        (&"x".repeat(3 << 20), "1 MiB"),
    ] {
        let reply = engine.send(line).sync();
        assert!(
            matches!(&reply[..], [only] if only.starts_with("info string ") && only.contains(cause)),
            "{cause}: {reply:?}"
        );
    }
    assert_eq!(engine.go("fen 6k1/5ppp/8/8/8/8/8/R3K3 w - -", "depth 2").best_move(), "a1a8");
}

#[test]
fn no_move_is_given_after_a_rejected_position() {
    let mut engine = Uci::start();
    let overlong = format!("startpos moves {}", "g1f3 g8f6 f3g1 f6g8 ".repeat(60_000));
    for position in ["startpos moves e2e5", "fen 8/8/8/8/8/8/8/8 w - -", &overlong] {
        assert_ne!(engine.go("startpos", "depth 1").best_move(), "(none)");
        assert_eq!(engine.go(position, "depth 1").best_move(), "(none)");
    }
}

#[test]
fn a_go_that_cannot_be_read_still_gets_its_move() {
    let search = Uci::start().go("startpos", "depth six");
    assert!(search.0[0].starts_with("info string ERROR depth needs"));
    assert_eq!(search.after("pv")[0], search.best_move());
}
