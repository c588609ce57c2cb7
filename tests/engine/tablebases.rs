use std::fs;

use shakmaty::Position;

use crate::{
    endings::{assert_keeps_its_men, ends_in_mate, game_to_mate},
    support::{Uci, after_moves, shared_data},
};

fn engine_with_tables() -> Uci {
    let mut engine = Uci::start();
    let reply = engine.set("SyzygyPath", shared_data("syzygy").display()).sync();
    assert_eq!(reply, ["info string found 70 tablebase files"]);
    engine
}

#[test]
#[ignore = "needs ../shared/data"]
fn root_scores_agree_with_the_tables() {
    let mut engine = engine_with_tables();
    let rows = fs::read_to_string(shared_data("syzygy/positions.csv")).unwrap();
    for row in rows.lines().skip(1) {
        let fields: Vec<&str> = row.split(',').collect();
        let search = engine.go(&format!("fen {}", fields[0]), "depth 2");
        let sign = match search.score().split_once(' ').unwrap() {
            ("mate", moves) => (moves.parse::<i32>().unwrap() * 2 - 1).signum(),
            (_, centipawns) => centipawns.parse::<i32>().unwrap() / 19_000,
        };
        assert_eq!(2 * sign, fields[1].parse::<i32>().unwrap(), "{row}");
    }
}

#[test]
#[ignore = "needs ../shared/data"]
fn a_win_that_the_fifty_move_rule_would_cut_short_is_a_draw() {
    let mut engine = engine_with_tables();
    assert!(engine.go("fen 8/8/8/4k3/8/8/8/KBN5 w - - 0 1", "depth 3").number("cp") > 19_900);
    assert_eq!(engine.go("fen 8/8/8/4k3/8/8/8/KBN5 w - - 70 1", "depth 3").score(), "cp 0");
}

#[test]
#[ignore = "needs ../shared/data"]
fn hard_endings_are_won_even_at_depth_one() {
    let (mut attacker, mut defender) = (engine_with_tables(), engine_with_tables());
    for fen in ["8/8/8/4k3/8/8/8/KBN5 w - - 0 1", "8/8/3r4/4k3/8/8/8/KQ6 w - - 20 1"] {
        assert!(ends_in_mate(fen, [&mut attacker, &mut defender], "depth 1"), "{fen}");
    }
}

#[test]
#[ignore = "needs ../shared/data"]
fn the_probe_limit_is_respected() {
    let (mut engine, five_men) = (engine_with_tables(), "fen 7R/2n5/6k1/3p4/3K4/8/8/8 w - -");
    assert!(engine.go(five_men, "depth 10").number("tbhits") > 0);
    assert_eq!(engine.set("SyzygyProbeLimit", 0).go(five_men, "depth 10").number("tbhits"), 0);
}

#[test]
#[ignore = "needs ../shared/data"]
fn a_damaged_table_in_a_latin_1_folder_is_reported_and_harmless() {
    let root = tempfile::tempdir().unwrap();
    let folder = root.path().join("café tables");
    fs::create_dir(&folder).unwrap();
    let table = fs::read(shared_data("syzygy/KRvKN.rtbw")).unwrap();
    fs::write(folder.join("KRvKN.rtbw"), &table[..1040]).unwrap();

    let command = format!("setoption name SyzygyPath value {}", folder.display());
    let mut engine = Uci::start();
    let reply = engine.send(command.chars().map(|c| c as u8).collect::<Vec<_>>()).sync();
    assert_eq!(reply[0], "info string found 1 tablebase files");
    let search = engine.go("fen 7R/2n5/6k1/8/3K4/8/8/8 w - -", "depth 4");
    let others: Vec<_> = search.0.iter().filter(|line| !line.contains(" score ")).collect();
    assert!(others.len() == 2 && others[0].starts_with("info string ERROR"), "{others:?}");
    assert!(others[0].contains("KRvKN"));
    assert_eq!(search.after("pv")[0], search.best_move());
}

#[test]
#[ignore = "needs ../shared/data"]
fn a_won_ending_is_played_for_mate_without_giving_a_piece_away() {
    let (mut attacker, mut defender) = (engine_with_tables(), engine_with_tables());
    for fen in
        ["8/8/8/3k4/8/8/3PP3/Q3K3 w", "1k6/8/6K1/8/8/2P5/R1P5/8 w", "8/8/8/3k4/8/8/8/RN2K3 w"]
    {
        let searches = game_to_mate(fen, [&mut attacker, &mut defender], "nodes 50000").unwrap();
        let moves: Vec<_> = searches.iter().map(|search| search.best_move()).collect();
        let pieces = |moves| {
            let board = after_moves(fen, moves).board().clone();
            (board.white() & !board.pawns()).count()
        };
        assert!(moves.len() < 40 && pieces(&moves) >= pieces(&[]), "{fen} {moves:?}");
    }
}

#[test]
#[ignore = "needs ../shared/data"]
fn lines_are_ranked_by_distance_and_carried_on_to_mate() {
    let fen = "8/8/8/3k4/8/8/8/R3K3 w";
    let search = engine_with_tables().set("MultiPV", 6).go(&format!("fen {fen}"), "depth 8");
    let lines = search.last_lines(6);
    assert!(lines.iter().all(|line| after_moves(fen, &line.after("pv")).is_checkmate()));
    assert!(lines.is_sorted_by_key(|line| line.after("pv").len()));
    assert!(lines[0].number("cp") > lines[5].number("cp"));
}

#[test]
#[ignore = "needs ../shared/data"]
fn hard_wins_need_no_tables_against_their_defence() {
    for fen in ["Q6K/8/3k4/3r4/8/8/8/8 w", "4K3/7k/2n5/8/8/1R6/8/8 w"] {
        // At so few nodes, two games in five against the knight run into the fifty-move rule.
        let is_won = |thousands| {
            let limits = format!("nodes {thousands}000");
            ends_in_mate(fen, [&mut Uci::start(), &mut engine_with_tables()], &limits)
        };
        assert!((100..106).any(is_won), "{fen}");
    }
}

#[test]
#[ignore = "needs ../shared/data"]
fn a_draw_by_the_tables_has_contempt() {
    let mut engine = engine_with_tables();
    let search = engine.set("Contempt", 40).go("fen 8/8/3k4/3r4/8/8/3R4/3K4 w", "depth 6");
    assert!((search.number("cp") + 40).abs() <= 2, "{search:?}");
}

#[cfg(unix)]
#[test]
#[ignore = "needs ../shared/data"]
fn a_low_limit_on_open_files_stops_no_probe() {
    let limited = ["-c", "ulimit -Sn 16; exec \"$0\"", crate::support::BINARY];
    let mut engine = Uci::spawn(std::process::Command::new("sh").args(limited));
    engine.set("SyzygyPath", format!("\"{}\"", shared_data("syzygy").display())).sync();
    let rows = fs::read_to_string(shared_data("syzygy/positions.csv")).unwrap();
    for fen in rows.lines().skip(1).filter_map(|row| row.split(',').next()) {
        let search = engine.go(&format!("fen {fen}"), "depth 1");
        assert!(search.0.iter().all(|line| !line.starts_with("info string")), "{search:?}");
    }
}

#[test]
#[ignore = "needs ../shared/data"]
fn a_rounded_distance_does_not_decide_the_last_ply_before_the_limit() {
    let mut engine = engine_with_tables();
    let search = engine.go("fen 8/8/4R3/5k2/8/6KR/8/8 b - - 98 1", "depth 5");
    assert_eq!((search.best_move(), search.score().as_str()), ("f5g5", "cp 0"));
    assert_eq!(engine.go("fen 8/8/4R3/5k2/8/7R/6K1/8 w - - 97 1", "depth 5").score(), "cp 0");
}

#[test]
#[ignore = "needs ../shared/data"]
fn past_the_fifty_move_limit_every_move_keeps_the_result() {
    let mut engine = engine_with_tables();
    let rows = fs::read_to_string(shared_data("syzygy/positions.csv")).unwrap();
    for row in rows.lines().skip(1).filter(|row| !row.contains(",-2,")) {
        let [epd, result] = [0, 1].map(|index| row.split(',').nth(index).unwrap());
        let fen = format!("{epd} 99 100");
        let search = engine.go(&format!("fen {fen}"), "depth 2");
        if search.best_move() != "(none)" {
            let after = after_moves(&fen, &[search.best_move()]);
            let fresh = format!("fen {} {}", after.board(), after.turn().char());
            assert_eq!(engine.go(&fresh, "depth 1").score() == "cp 0", result == "0", "{row}");
        }
    }
}

#[test]
#[ignore = "needs ../shared/data"]
fn a_draw_by_the_tables_is_certain_and_still_played_with_all_men() {
    let (fen, mut engine) = ("8/5k2/8/8/3n4/6R1/1K6/8 w", engine_with_tables());
    let search = engine.set("UCI_ShowWDL", true).go(&format!("fen {fen}"), "depth 3");
    assert_eq!(search.after("wdl")[..3], ["0", "1000", "0"]);
    assert_keeps_its_men(fen, &mut engine);
}

#[test]
#[ignore = "needs ../shared/data"]
fn missing_tables_are_named_once_and_results_alone_claim_no_late_win() {
    let folder = tempfile::tempdir().unwrap();
    let add = |name| fs::copy(shared_data("syzygy").join(name), folder.path().join(name)).unwrap();
    let mut engine = Uci::start();
    add("KRvKN.rtbw");
    let reply = engine.set("SyzygyPath", folder.path().display()).sync();
    assert!(reply[1].ends_with("the missing KNvK.rtbw, KRvK.rtbw"), "{reply:?}");
    let search = engine.go("fen 7R/2n5/6k1/8/3K4/8/8/8 w - -", "depth 4");
    assert!(search.0.iter().all(|line| !line.starts_with("info string")));

    add("KNvK.rtbw");
    add("KRvK.rtbw");
    assert_eq!(engine.set("SyzygyPath", folder.path().display()).sync().len(), 1);
    assert!(engine.go("fen 8/8/8/4k3/8/8/8/KR6 w - - 0 1", "depth 8").number("cp") > 19_000);
    assert_eq!(engine.go("fen 8/8/8/4k3/8/8/8/KR6 w - - 96 1", "depth 8").score(), "cp 0");
}
