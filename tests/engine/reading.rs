//! What a user sees of files that are not quite clean.

use std::{fs, io::Write};

use crate::support::{BINARY, Finished, assert_refused, json, run, shared_data, succeed, text};

/// Reviews the games, and returns what `--out` got, which a second review must not change.
fn review(games: &[u8]) -> (Finished, String) {
    let folder = tempfile::tempdir().unwrap();
    let [input, once, twice] = ["games", "once", "twice"].map(|name| folder.path().join(name));
    fs::write(&input, games).unwrap();
    let finished = run(&["review", text(&input), "--nodes", "100", "--out", text(&once)]);
    assert_eq!(finished.code, Some(0), "{}", finished.stderr);
    succeed(&["review", text(&once), "--nodes", "100", "--out", text(&twice)]);
    let [once, twice] = [once, twice].map(|path| fs::read_to_string(path).unwrap());
    assert_eq!(once, twice);
    (finished, once)
}

#[test]
fn a_faulty_side_line_is_reported_and_kept_and_the_game_is_reviewed() {
    let (finished, notes) = review(b"[Event \"a\"]\n\n1. e4 e5 (1... c5 2. Nf6) 2. Nf3 *");
    let warning = "game 1, line 3: a side line cannot be played: \"Nf6\" is not a legal move";
    assert!(finished.stderr.contains(warning), "{}", finished.stderr);
    assert!(notes.contains("{ (1... c5 2. Nf6) }") && notes.contains("2. Nf3"), "{notes}");
}

#[test]
fn a_long_comment_is_wrapped() {
    let comment = "a long thought ".repeat(20);
    let (_, notes) = review(format!("1. e4 {{{comment}[%clk 0:05:00] {comment}}} e5 *").as_bytes());
    assert!(notes.lines().all(|line| line.len() < 100), "{notes}");
    assert!(notes.contains(" [%clk 0:05:00]") && notes.matches("thought").count() == 40);
}

#[test]
fn a_damaged_character_is_named_and_spoils_no_other() {
    let (finished, notes) =
        review(b"\xef\xbb\xbf[White \"R\xc3\xa9ti\"]\n[Black \"a\xff\"]\n1. e4 *");
    assert!(finished.stderr.contains("line 2: a character is damaged"), "{}", finished.stderr);
    assert!(notes.contains("[White \"Réti\"]"));
}

#[test]
fn a_mark_of_direction_is_saved_but_never_reaches_the_terminal() {
    let (finished, notes) = review("[White \"a\u{202e}b\"] 1. e4 *".as_bytes());
    assert!(finished.stdout.contains(r"a\u{202e}b") && notes.contains("a\u{202e}b"));

    let mut command = assert_cmd::Command::new(BINARY);
    command.args(["review", "-", "--nodes", "1", "--json"]).write_stdin(notes);
    assert!(String::from_utf8(command.unwrap().stdout).unwrap().contains(r"a\u202eb"));
}

#[test]
fn a_zip_is_read_from_standard_input() {
    let mut archive = zip::ZipWriter::new_stream(Vec::new());
    for (name, game) in [("a.pgn", "1. e4 *"), ("b.pgn", "1. f3 e5 2. g4 Qh4# 0-1")] {
        archive.start_file(name, zip::write::SimpleFileOptions::default()).unwrap();
        archive.write_all(game.as_bytes()).unwrap();
    }
    let mut command = assert_cmd::Command::new(BINARY);
    command
        .args(["analyse", "-", "--game", "2"])
        .write_stdin(archive.finish().unwrap().into_inner());
    assert!(command.unwrap().stdout.ends_with(b"White is checkmated.\n"));
}

#[test]
fn typed_moves_have_the_spellings_of_a_file_but_no_titles() {
    let mate = succeed(&["analyse", "--moves", "1) F3 E5;", "2) G4 Qh4 mate 0 - 1"]);
    assert!(mate.ends_with("White is checkmated.\n"));
    for (moves, cause) in [("hello", "\"hello\""), ("e4 e5 0-0", "\"0-0\""), ("e4 (e5)", "\"e5\"")]
    {
        assert_refused(&["analyse", "--depth", "1", "--moves", moves], cause);
    }
}

#[test]
#[ignore = "needs ../shared/data"]
fn a_public_file_in_latin_1_keeps_its_letters() {
    let path = shared_data("pgn/dortmund-latin1.pgn");
    let bytes = fs::read(&path).unwrap();
    let letters = bytes.iter().filter(|byte| !byte.is_ascii()).map(|&byte| char::from(byte));
    assert!(review(&bytes).1.chars().filter(|letter| !letter.is_ascii()).eq(letters));
    assert_eq!(json(&["review", text(&path), "--nodes", "1"])["unread"], 0);
}
