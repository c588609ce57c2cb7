use assert_cmd::Command;

use crate::support::assert_refused;

fn play(arguments: &[&str], typed: impl Into<Vec<u8>>) -> String {
    let mut command = Command::new(env!("CARGO_BIN_EXE_derakht"));
    let finished = command.arg("play").args(arguments).write_stdin(typed).assert().success();
    String::from_utf8(finished.get_output().stdout.clone()).unwrap()
}

#[test]
fn a_move_is_answered_and_taken_back_and_the_game_is_printed_however_it_ends() {
    for (end, result) in [("quit\n", "*"), ("", "*"), ("Resign\r\n", "0-1")] {
        let shown = play(&["--elo", "800"], format!("undo\ne4\nundo\nnf3\n{end}"));
        assert!(shown.contains("no move to take back") && shown.contains("[BlackElo \"800\"]"));
        let reply = shown.rsplit("Derakht plays 1... ").next().unwrap().lines().next().unwrap();
        assert!(shown.trim_end().ends_with(&format!("1. Nf3 {reply} {result}")), "{shown}");
    }
}

#[test]
fn a_bad_move_is_named_and_a_hint_leads_to_the_mate() {
    let shown = play(&["--black", "f3", "e5", "g4"], &b"Ke6\n\xff\x1b\nundo\nhint\nQh4\n"[..]);
    assert!(shown.contains("\"Ke6\" is not a legal move.") && !shown.contains('\x1b'), "{shown}");
    assert!(shown.contains("Try Qh4#.") && shown.contains("h g f e d c b a"));
    assert!(shown.contains("Checkmate.") && shown.trim_end().ends_with("2. g4 Qh4# 0-1"));
}

#[test]
fn the_engine_begins_if_it_is_to_move_and_the_start_is_kept() {
    let fen = "6k1/5ppp/8/8/8/8/8/R3K3 w - - 0 30";
    let shown = play(&["--black", fen], "");
    assert!(shown.contains(fen) && shown.trim_end().ends_with("30. Ra8# 1-0"), "{shown}");
    assert_refused(&["play", "--elo", "100"], "500..=3200");
    assert_refused(&["play", "-"], "for your moves");
}
