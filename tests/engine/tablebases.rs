use std::fs;

use crate::{
    endings::ends_in_mate,
    support::{Uci, shared_data},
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
    assert_eq!(engine.go("fen 8/8/8/4k3/8/8/8/KBN5 w - - 0 1", "depth 3").score(), "cp 19999");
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
    assert_eq!(reply, ["info string found 1 tablebase files"]);
    let search = engine.go("fen 7R/2n5/6k1/8/3K4/8/8/8 w - -", "depth 4");
    assert!(search.0.iter().any(|line| line.starts_with("info string") && line.contains("KRvKN")));
    assert_eq!(search.after("pv")[0], search.best_move());
}
