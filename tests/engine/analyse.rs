use std::{
    io::{BufRead, BufReader},
    process::{ChildStdout, Command, Stdio},
};

use serde_json::Value;

use crate::{
    running::Running,
    support::{BINARY, KIWIPETE, assert_refused, json, run, succeed, text},
    tree::POISONED_PAWN,
};

#[test]
fn it_shows_the_board_and_a_numbered_line_for_each_depth() {
    let output = succeed(&["analyse", "--moves", "1.f3", "e7e5", "2. g4??", "--depth", "3"]);
    assert!(output.starts_with(" 8 | r n b q k b n r\n"));
    assert_eq!(output.matches("  2... Qh4#\n").count(), 3);
    assert!(output.ends_with("Best move: Qh4# (#1)\n"));
}

#[test]
fn json_has_the_last_lines_and_all_iterations() {
    let analysis =
        json(&["analyse", "6k1/5ppp/8/8/8/8/8/R3K3 w - -", "--lines", "3", "--depth", "4"]);
    assert!(analysis["best_move"] == "a1a8" && analysis["score"]["mate"] == 1);
    assert_eq!(["lines", "iterations"].map(|key| analysis[key].as_array().unwrap().len()), [3, 12]);
}

#[test]
fn a_quoted_fen_figurines_and_small_letters_are_read() {
    let fen = "“4k3/8/8/8/8/8/8/4K1N1 w - - 0 1”";
    let analysis = json(&["analyse", fen, "--moves", "♘f3;", "kd7", "--depth", "1"]);
    assert_eq!(analysis["fen"], "8/3k4/8/8/8/5N2/8/4K3 w - - 2 2");
}

#[test]
fn a_finished_game_and_a_bad_move_are_explained() {
    assert!(succeed(&["analyse", "--moves", "f3 e5 g4 Qh4"]).ends_with("White is checkmated.\n"));
    assert_refused(&["analyse", "--moves", "e4 Nf3"], "\"Nf3\" is not a legal move");
}

#[test]
fn a_tried_move_gets_its_loss_and_its_refutation() {
    let search = ["analyse", POISONED_PAWN, "--depth", "6", "--try", "Qxd5"];
    let analysis = json(&search);
    let (tried, centipawns) =
        (&analysis["tried"], |line: &Value| line["score"]["cp"].as_i64().unwrap());
    assert!(tried["line_san"][0] == "Qxd5" && tried["line_san"][1] == "exd5");
    assert!(centipawns(tried) <= 0 && tried["loss"] == centipawns(&analysis) - centipawns(tried));
    assert!(
        analysis["best_move_san"] != "Qxd5" && analysis["lines"].as_array().unwrap().len() == 1
    );
    assert!(succeed(&search).lines().last().unwrap().contains(" loses "));
    assert_refused(&["analyse", "--try", "e5"], "not a legal move");
    assert_refused(&["analyse", "--try", "e4 e5"], "one move");
}

#[test]
fn a_tried_move_is_judged_beside_mates() {
    let verdict = |moves, mv| succeed(&["analyse", "--moves", moves, "--try", mv, "--depth", "4"]);
    assert!(verdict("f3 e5", "g4").ends_with("Tried: g4 (#-1) allows mate: 2. g4 Qh4#\n"));
    assert!(verdict("f3 e5 g4", "Qh4").ends_with("(#1) is the best move: 2... Qh4#\n"));
    assert!(verdict("f3 e5 g4", "a6").contains(" misses the mate: 2... a6"));
    assert!(verdict("e4 f5 Qh5", "g6").contains(" is the best move"));
}

#[test]
fn the_threat_is_the_opponents_best_move() {
    let search = ["analyse", "--moves", "e4 e5 Bc4 Nc6 Qh5", "--threat", "--depth", "3"];
    assert!(succeed(&search).ends_with("Threat: Qxf7# (#1)\n"));
    assert_eq!(json(&search)["threat"]["line_san"][0], "Qxf7#");
    assert_refused(&["analyse", "--moves", "e4 f5 Qh5", "--threat"], "Black is in check");
}

#[test]
fn scores_and_chances_can_be_whites() {
    let search = ["analyse", "--moves", "f3 e5 g4", "--depth", "2", "--option", "UCI_ShowWDL=true"];
    let for_white = [&search[..], &["--white"]].concat();
    let table = succeed(&search);
    assert!(table.contains("for Black") && table.contains("#1 100.0%   0.0%   0.0%"));
    let table = succeed(&for_white);
    assert!(table.contains("for White") && table.contains("#-1   0.0%   0.0% 100.0%"));
    let analysis = json(&for_white);
    assert!(analysis["score"]["mate"] == -1 && analysis["wdl"][2] == 1000);
}

/// An endless analysis, read as far as its first row.
fn under_way() -> (Running, BufReader<ChildStdout>) {
    let mut command = Command::new(BINARY);
    let running =
        Running::spawn(command.arg("analyse").stdout(Stdio::piped()).stderr(Stdio::piped()));
    let mut output = BufReader::new(running.child().stdout.take().unwrap());
    (&mut output).lines().find(|line| line.as_ref().unwrap().contains(" 1. ")).unwrap().unwrap();
    (running, output)
}

#[test]
fn it_ends_quietly_when_nobody_reads() {
    let (running, output) = under_way();
    drop(output);
    let errors = running.child().stderr.take().unwrap();
    assert_eq!(std::io::read_to_string(errors).unwrap(), "");
    assert!(running.wait().success());
}

#[cfg(unix)]
#[test]
fn ctrl_c_ends_it_with_the_best_move_so_far() {
    use nix::{sys::signal, unistd::Pid};
    let (running, output) = under_way();
    signal::kill(Pid::from_raw(running.child().id() as i32), signal::SIGINT).unwrap();
    assert!(output.lines().last().unwrap().unwrap().starts_with("Best move: "));
    assert!(running.wait().success());
}

#[test]
fn moves_alone_and_threads_do_what_was_meant() {
    let fen = |words: &[&str]| json(&[&["analyse", "--depth", "2"], words].concat())["fen"].clone();
    let expected = fen(&["--moves", "e4", "e5"]);
    for words in [
        &["e4", "e5", "--threads", "2"][..],
        &["1. e4 e5"],
        &["1.e4", "--moves", "e5"],
        &["startpos", "moves", "e2e4", "e7e5"],
        &["rnbqkbnr/pppppppp/8/8/4P3/8/PPPP1PPP/RNBQKBNR b KQkq - 0 1", "moves", "e5"],
    ] {
        assert_eq!(fen(words), expected, "{words:?}");
    }
    assert_refused(&["analyse", "e4", "e4"], "\"e4\"");
    assert_refused(&["analyse", "1.pgn"], "cannot read 1.pgn");
    assert_refused(&["analyse", "e4", "--all"], "--all needs a file");
}

#[test]
fn all_positions_of_a_file_are_analysed_in_order_and_one_alone_says_so() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("five.epd");
    let (mate, stalemate) = ("7k/8/6K1/8/8/8/8/R7 w - -", "7k/5Q2/6K1/8/8/8/8/8 b - - 0 1");
    let lines = [KIWIPETE, &format!("{mate} id \"back rank\";"), "8/8/8/8 w", stalemate, KIWIPETE];
    std::fs::write(&path, lines.join("\n")).unwrap();
    let analyse = |more: &[&str]| run(&[&["analyse", text(&path), "--depth", "6"], more].concat());

    assert!(analyse(&["--json"]).stderr.contains("--all"));
    assert_eq!(analyse(&["--game", "1"]).stderr, "");
    let all = analyse(&["--all", "--json", "--threads", "3"]);
    assert!(all.code == Some(1) && all.stderr.contains("line 3"), "{}", all.stderr);
    let rows: Vec<serde_json::Value> =
        all.stdout.lines().map(|line| serde_json::from_str(line).unwrap()).collect();
    assert_eq!(Vec::from_iter(rows.iter().map(|row| &row["number"])), [1, 2, 4, 5]);
    assert!(rows[1]["id"] == "back rank" && rows[0]["id"].is_null());
    assert!(rows[1]["best_move_san"] == "Ra8#" && rows[2]["best_move"].is_null());
    assert!(rows[0]["nodes"] == rows[3]["nodes"] && rows[0]["score"] == rows[3]["score"]);
    let table = analyse(&["--all"]).stdout;
    assert!(table.contains("1. Ra8#") && table.contains("Black is stalemated."), "{table}");
}
