use serde_json::{Value, json};

use crate::support::BINARY;

fn review(pgn: &str, arguments: &[&str]) -> String {
    let mut command = assert_cmd::Command::new(BINARY);
    let command = command.args(["review", "-", "--nodes", "20000"]).args(arguments);
    String::from_utf8(command.write_stdin(pgn).unwrap().stdout).unwrap()
}

fn moves(fen: &str, moves: &str) -> Vec<Value> {
    let review = review(&format!("[FEN \"{fen}\"]\n\n{moves}"), &["--json"]);
    serde_json::from_str::<Value>(&review).unwrap()["games"][0]["moves"].as_array().unwrap().clone()
}

fn judgements(fen: &str, line: &str) -> Value {
    moves(fen, line).iter().map(|mv| mv["judgement"].clone()).collect()
}

#[test]
fn walking_into_a_short_mate_is_marked_in_a_lost_game_too() {
    let odds = "rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/1NBQKBNR w Kkq - 0 1";
    assert!(judgements(odds, "1. f3 e5 2. g4 Qh4#")[2].is_string());
    assert!(review(include_str!("../../samples/opera.pgn"), &[]).contains("15... Nxd7?"));
}

#[test]
fn fifty_moves_that_nobody_claimed_decide_nothing() {
    for clock in [96, 98, 104, 160] {
        let fen = format!("8/8/8/4k3/8/8/3Q4/4K3 w - - {clock} 120");
        let marks = judgements(&fen, "120. Qd3 Ke6 121. Qd4 Kf5 122. Qe5+ Kxe5");
        assert_eq!(marks, json!([null, null, null, null, "blunder", null]), "{clock}");
    }
    let fen = "8/8/8/8/8/4k3/r7/6K1 w - - 110 123";
    let lost = moves(fen, "123. Kf1 Kf3 124. Kg1 Rb2 125. Kh1 Kg3 126. Kg1 Rb1#");
    assert!(lost.iter().all(|mv| mv["win_chance"].as_f64() < Some(10.0)), "{lost:?}");
    assert!(lost.iter().step_by(2).all(|mv| mv["judgement"].is_null()), "{lost:?}");
}

#[test]
fn fifty_moves_that_end_the_game_are_a_draw() {
    let drawn = moves("8/8/8/4k3/8/8/3Q4/4K3 w - - 97 120", "120. Qd3 Ke6 121. Qd4 1/2-1/2");
    assert!(drawn.iter().all(|mv| mv["score"] == json!({"cp": 0}) && mv["judgement"].is_null()));
}

#[test]
fn a_slower_mate_is_counted_from_the_same_point_as_the_fastest() {
    let (fen, slower) = ("7k/8/6K1/8/8/8/8/R7 w - - 0 1", "1. Rg1 *");
    let verdict = &moves(fen, slower)[0];
    let mates = ["best_score", "played_score", "score"].map(|key| verdict[key]["mate"].clone());
    assert_eq!(json!(mates), json!([1, 3, 2]));
    let table = review(&format!("[FEN \"{fen}\"] {slower}"), &[]);
    let words = table.split_whitespace().collect::<Vec<_>>().join(" ");
    assert!(words.contains("missed mate in 1 #3 Ra8# #1"), "{table}");
}
