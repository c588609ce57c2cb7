use std::fs;

use crate::{
    selfplay::{games, play},
    support::{assert_refused, succeed, text},
};

const PGN: &str = "[Result \"1-0\"]\n\ne4 {+0.31/14} e5 {-0.20/13} Nf3 {+0.25/14} 1-0\n";

#[test]
fn no_output_replaces_a_file_of_another_kind() {
    let folder = tempfile::tempdir().unwrap();
    let [input, pgn, out] = ["in.vf", "in.pgn", "out"].map(|name| folder.path().join(name));
    let stored = play(&input, 300);
    fs::write(&pgn, PGN).unwrap();
    let network = include_bytes!("../../src/eval/nnue/default.nnue");
    let refused = |command: &[&str], content: &[u8], cause| {
        fs::write(&out, content).unwrap();
        assert_refused(&[command, &["--out", text(&out)]].concat(), cause);
        assert_eq!(fs::read(&out).unwrap(), content);
    };
    for command in ["train", "tune", "calibrate"] {
        refused(&[command, text(&input)], &stored, "would be overwritten");
        refused(&[command, text(&input)], b"hello", "would be overwritten");
    }
    refused(&["calibrate", text(&input)], network, "would be overwritten");
    for command in [
        &["selfplay", "--positions", "1"][..],
        &["import", text(&pgn)],
        &["salvage", text(&input)],
        &["match", "embedded"],
    ] {
        refused(command, b"hello", "not a file of games");
        refused(command, network, "not a file of games");
    }
}

#[test]
fn zeros_after_a_power_cut_are_cut_off() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("games.vf");
    let whole = play(&path, 300);
    fs::write(&path, [&whole[..], &[0; 4096]].concat()).unwrap();
    succeed(&["calibrate", text(&path)]);
    assert_eq!(play(&path, 0), whole);
}

#[test]
fn salvage_copies_each_sound_game_once() {
    let folder = tempfile::tempdir().unwrap();
    let [path, out] = ["games.vf", "sound.vf"].map(|name| folder.path().join(name));
    let (first, all) = (play(&path, 300), play(&path, 300));
    let damaged = [&first[..], b"some text", &all[first.len()..]].concat();
    fs::write(&path, &damaged).unwrap();
    assert_refused(&["calibrate", text(&path)], "derakht salvage");

    let salvage = ["salvage", text(&path), "--out", text(&out)];
    assert!(succeed(&salvage).contains("Left out 9 bytes"));
    assert!(succeed(&salvage).contains(&format!("Skipped {} that repeat", games(&all).len())));
    assert_eq!((fs::read(&out).unwrap(), fs::read(&path).unwrap()), (all, damaged));
}

#[test]
fn a_game_is_imported_once_whichever_win_model_reads_it() {
    let folder = tempfile::tempdir().unwrap();
    let [pgn, out, games, net] =
        ["in.pgn", "out.vf", "games.vf", "net"].map(|n| folder.path().join(n));
    fs::write(&pgn, PGN.repeat(2)).unwrap();
    play(&games, 300);
    succeed(&["calibrate", text(&games), "--from", "embedded", "--out", text(&net)]);
    let import = ["import", text(&pgn), "--out", text(&out)];
    assert!(
        succeed(&import).contains("1 games with 3 trainable positions.\nSkipped 1 that repeat")
    );
    let again = succeed(&[&import[..], &["--eval-file", text(&net)]].concat());
    assert!(again.contains("Imported 0 games") && again.contains("Skipped 2 that repeat"));
}
