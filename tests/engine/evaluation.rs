use std::fs;

use crate::support::{KIWIPETE, Uci, assert_refused, json, script, succeed};

const EMBEDDED: &[u8] = include_bytes!("../../src/eval/nnue/default.nnue");

#[test]
fn the_command_and_the_subcommand_show_both_evaluations() {
    let table = succeed(&["eval", KIWIPETE]);
    assert!(script(&format!("position fen {KIWIPETE}\neval\n")).starts_with(&table));
    for part in ["Material", "Mobility", "King safety", "Heuristic: ", " Q+", " q-", "Network: "] {
        assert!(table.contains(part), "{part}");
    }
    assert_refused(&["eval", "8/8/8/8/8/8/8/K7 w"], "missing king");
}

#[test]
fn all_commands_give_the_same_units() {
    let moves = ["e4", "d5", "Qg4", "Bxg4"];
    let table = succeed(&[&["eval", "--moves"], &moves[..]].concat());
    let mut engine = derakht::Engine::new().unwrap();
    engine.set_position("startpos", &moves).unwrap();
    let derakht::Score::Centipawns(value) = engine.evaluate() else { panic!("a mate") };
    assert!(table.contains(&format!("Network: {value:+} for White")), "{table}");
    let leaf = json(&["tree", "chess", KIWIPETE, "--depth", "0"])["score"]["cp"].as_i64().unwrap();
    assert!(succeed(&["eval", KIWIPETE]).contains(&format!("Heuristic: {leaf:+} for White")));
}

#[test]
fn the_heuristics_rows_add_up_to_its_value() {
    let table = succeed(&["eval", KIWIPETE]);
    let last_number = |row: &str| row.split(' ').rev().find_map(|word| word.parse::<i32>().ok());
    let rows: Vec<i32> = table.lines().skip(2).map_while(last_number).collect();
    let total = table.lines().find(|line| line.starts_with("Heuristic")).and_then(last_number);
    // Each row is rounded by itself.
    assert!((rows.iter().sum::<i32>() - total.unwrap()).abs() < rows.len() as i32);
}

#[test]
fn a_bad_eval_file_is_reported_and_the_previous_network_stays() {
    let folder = tempfile::tempdir().unwrap();
    let mut flipped = EMBEDDED.to_vec();
    flipped[1000] ^= 1;
    let mut engine = Uci::start();
    let before = engine.send("eval").sync();
    for (content, cause) in
        [(&flipped[..], "checksum"), (&EMBEDDED[..5000], "cut short"), (b"text", "not a Derakht")]
    {
        let path = folder.path().join("bad net.nnue");
        fs::write(&path, content).unwrap();
        let reply = engine.set("EvalFile", path.display()).sync();
        assert!(matches!(&reply[..], [only] if only.contains(cause)), "{reply:?}");
        assert_eq!(engine.send("eval").sync(), before);
    }
}

#[test]
fn the_option_switches_the_evaluation_and_leaves_nothing_behind() {
    let mut engine = Uci::start();
    let mut nodes =
        |choice| engine.set("Evaluation", choice).go("startpos", "depth 8").number("nodes");
    let first = nodes("Network");
    assert_ne!(nodes("heuristic"), first);
    assert_eq!(nodes("Network"), first);
}
