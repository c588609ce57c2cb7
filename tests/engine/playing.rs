use crate::support::{Uci, shared_data};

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
fn contempt_never_colours_analysis() {
    let (mut engine, drawn) = (Uci::start(), "fen 8/8/3k4/8/8/8/3KB3/8 w");
    assert_eq!(engine.set("Contempt", 40).go(drawn, "infinite\nstop").score(), "cp 0");
    assert_eq!(engine.set("UCI_AnalyseMode", "true").go(drawn, "depth 5").score(), "cp 0");
}

#[test]
fn each_side_has_its_own_contempt_whatever_the_table_holds() {
    let (mut engine, drawn) = (Uci::start(), "fen 8/8/4k3/4p3/4P3/8/4K3/8 w - - 90 1");
    engine.set("Contempt", 40);
    for moves in ["", "e2e3", "e2e3 e6d6"] {
        let search = engine.go(&format!("{drawn} moves {moves}"), "depth 18");
        assert!((search.number("cp") + 40).abs() <= 2, "{moves}: {}", search.score());
    }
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
    let lines = engine.set("MultiPV", 3).go(trap, "depth 9").last_lines(3);
    assert_eq!((lines[0].after("pv")[0], lines[2].number("multipv")), ("f2g1n", 3));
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
