use shakmaty::{Chess, Position};

use crate::support::{KIWIPETE, Search, Uci, after_moves};

/// The searches of a game from `fen`, if it ends in mate within the fifty-move rule.
pub fn game_to_mate(fen: &str, engines: [&mut Uci; 2], limits: &str) -> Option<Vec<Search>> {
    let mut searches: Vec<Search> = Vec::new();
    loop {
        let moves: Vec<_> = searches.iter().map(Search::best_move).collect();
        let chess = after_moves(fen, &moves);
        if chess.is_game_over() || chess.halfmoves() >= 100 {
            return chess.is_checkmate().then_some(searches);
        }
        let position = format!("fen {fen} moves {}", moves.join(" "));
        searches.push(engines[moves.len() % 2].go(&position, limits));
    }
}

pub fn ends_in_mate(fen: &str, engines: [&mut Uci; 2], limits: &str) -> bool {
    game_to_mate(fen, engines, limits).is_some()
}

#[test]
fn dead_draws_read_as_draws() {
    for fen in [
        "4k3/8/8/p1p1p1p1/P1P1P1P1/8/8/3BK3 w",
        "4k3/8/1p1p1p1p/pPpPpPpP/P1P1P1P1/8/8/R3K2R w",
        "k7/8/8/P7/P2K4/8/3B4/8 w",
        "8/8/3b4/8/5k1p/8/8/6K1 b",
        "k2K4/P5R1/8/4r3/8/6P1/8/8 b",
        "5k2/6R1/8/1p2p2p/1P3n1P/6q1/4r3/7K w",
    ] {
        let search = Uci::start().go(&format!("fen {fen}"), "nodes 500000");
        assert!(search.number("cp").abs() <= 10, "{fen}: {}", search.score());
    }
}

#[test]
fn queen_rook_or_two_bishops_mate_a_bare_king() {
    let (mut attacker, mut defender) = (Uci::start(), Uci::start());
    for fen in [
        "8/8/8/4k3/8/8/8/KQ6 w - - 0 1",
        "kr6/8/8/8/4K3/8/8/8 b - - 0 1",
        "8/8/8/4k3/8/8/8/KBB5 w - - 0 1",
    ] {
        assert!(ends_in_mate(fen, [&mut attacker, &mut defender], "nodes 20000"), "{fen}");
    }
}

#[test]
fn a_stalemating_check_that_the_king_can_walk_away_from_saves_nothing() {
    for fen in ["7k/R5R1/7P/1K6/4R3/8/6r1/8 b", "7k/5Q2/8/3P4/1r6/8/5K2/8 b"] {
        let search = Uci::start().go(&format!("fen {fen}"), "nodes 100000");
        assert!(search.after("score")[1].parse::<i32>().unwrap() < 0, "{fen}: {}", search.score());
        assert!(search.after("score")[0] == "mate" || search.number("cp") < -200, "{search:?}");
    }
}

/// The position after the engine's move.
fn after_best(engine: &mut Uci, fen: &str) -> Chess {
    after_moves(fen, &[engine.go(&format!("fen {fen}"), "nodes 100000").best_move()])
}

#[test]
fn a_move_at_the_fifty_move_limit_also_holds_if_nobody_claims() {
    for board in ["3R4/4K3/7r/8/8/8/4k3/8 w", "3B4/3k4/8/8/8/5r2/8/K7 w", "8/8/8/3k4/2R5/8/8/K7 w"]
    {
        for clock in [98, 99, 100, 130] {
            let mut engine = Uci::start();
            let after = after_best(&mut engine, &format!("{board} - - {clock} 110"));
            let reply = Uci::start().go(&format!("fen {} b", after.board()), "nodes 100000");
            let is_held = reply.after("score")[0] == "cp" && reply.number("cp") < 100;
            let hangs = after
                .capture_moves()
                .iter()
                .any(|&mv| after.clone().play(mv).unwrap().capture_moves().is_empty());
            assert!(is_held && !hangs, "{board} {clock}: {reply:?}");
        }
    }
}

#[test]
fn a_won_game_that_goes_on_past_the_fifty_move_limit_reads_as_a_draw_and_is_played_for_mate() {
    let (fen, mut engine, mut moves) =
        ("8/8/8/4k3/8/8/8/KQ6 w - - 100 90", Uci::start(), Vec::new());
    assert_eq!(engine.go(&format!("fen {fen}"), "nodes 20000").score(), "cp 0");
    loop {
        let chess = after_moves(fen, &moves.iter().map(String::as_str).collect::<Vec<_>>());
        if chess.is_game_over() || moves.len() > 60 {
            return assert!(chess.is_checkmate(), "{moves:?}");
        }
        let search = engine.go(&format!("fen {fen} moves {}", moves.join(" ")), "nodes 20000");
        moves.push(search.best_move().to_owned());
    }
}

/// Asserts that White offers no man in twenty plies against a second engine.
pub fn assert_keeps_its_men(fen: &str, engine: &mut Uci) {
    assert_keeps_its_men_within("nodes 20000", fen, engine);
}

fn assert_keeps_its_men_within(limit: &str, fen: &str, engine: &mut Uci) {
    let (mut other, mut moves) = (Uci::start(), Vec::<String>::new());
    for ply in 0..20 {
        let chess = after_moves(fen, &moves.iter().map(String::as_str).collect::<Vec<_>>());
        let may_be_taken = ply % 2 == 1 && !chess.capture_moves().is_empty();
        assert!(!may_be_taken, "{fen} {moves:?}");
        let mover = if ply % 2 == 0 { &mut *engine } else { &mut other };
        let search = mover.go(&format!("fen {fen} moves {}", moves.join(" ")), limit);
        moves.push(search.best_move().to_owned());
    }
}

#[test]
fn no_man_is_given_away_because_all_moves_draw() {
    for fen in [
        "6K1/8/1n3k2/8/8/4R3/8/8 w",
        "8/8/3bk3/8/8/3R4/8/3K4 w",
        "8/8/3k4/2N5/8/8/5N2/K7 w",
        "k7/8/8/P7/8/8/3B4/7K w",
    ] {
        assert_keeps_its_men(fen, &mut Uci::start());
    }
}

#[test]
fn corrections_do_not_make_one_knight_look_as_good_as_two() {
    for limit in (12..24).map(|thousands| format!("nodes {thousands}000")) {
        assert_keeps_its_men_within(&limit, "8/8/3k4/2N5/8/8/5N2/K7 w", &mut Uci::start());
    }
}

#[test]
fn the_chances_know_a_draw_from_a_level_game() {
    let chances = |fen: &str| -> Vec<u32> {
        let search = Uci::start().set("UCI_ShowWDL", true).go(&format!("fen {fen}"), "depth 14");
        search.after("wdl")[..3].iter().map(|share| share.parse().unwrap()).collect()
    };
    for dead in [
        "8/8/3k4/8/8/3NK3/8/8 w",
        "4k3/8/8/p1p1p1p1/P1P1P1P1/8/8/3BK3 w",
        "7k/8/8/8/8/8/R7/K7 w - - 99 120",
    ] {
        assert_eq!(chances(dead), [0, 1000, 0], "{dead}");
    }
    let perpetual = chances("rr3rk1/pp3p1p/8/n7/b7/8/5PPP/2Q3K1 w");
    assert!(perpetual[1] >= 975, "{perpetual:?}");
    assert_eq!(chances("8/8/3k4/8/8/3PK3/8/8 w")[2], 0);
    assert!(chances(KIWIPETE)[1] < 900);
}
