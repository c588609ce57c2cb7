use std::{fs, path::PathBuf};

use serde_json::{Value, json};
use tempfile::TempDir;

use crate::support::{BINARY, assert_refused, json, run, shared_data, succeed, text};

/// Black's third move allows a mate, which White misses.
const GAME: &str = "[Event \"Club\"]\n[White \"Light, A\"]\n[Black \"Dark\"]\n[Result \"1-0\"]\n\n\
    1. e4 {mine} e5 (1... c5 $1) 2. Bc4 Nc6 3. Qh5 Nf6! 4. Qf3 Nd4 5. Qc3 Ng8 6. Qg3 Nxc2+ 1-0\n\n";
const SHORT: &str = "[White \"Dark\"]\n[Black \"Other\"]\n\n1. f3 e5 2. g4 Qh4# 0-1\n\n";

struct Folder(TempDir);

impl Folder {
    fn with(games: &str) -> Self {
        let folder = Self(tempfile::tempdir().unwrap());
        fs::write(folder.path("games.pgn"), games).unwrap();
        folder
    }

    fn path(&self, name: &str) -> String {
        text(&self.0.path().join(name)).to_owned()
    }

    fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap()
    }

    fn games(&self, arguments: &[&str]) -> Vec<Value> {
        let review =
            json(&[&["review", &self.path("games.pgn"), "--nodes", "3000"], arguments].concat());
        review["games"].as_array().unwrap().clone()
    }
}

#[test]
fn a_blunder_comes_with_its_refutation_and_a_missed_mate_with_the_mate() {
    let game = &Folder::with(GAME).games(&[])[0];
    let (allowed, missed) = (&game["moves"][5], &game["moves"][6]);
    assert!(
        allowed["san"] == "Nf6" && allowed["judgement"] == "blunder" && allowed["best"] != "Nf6"
    );
    assert_eq!(
        (&allowed["score"], &allowed["refutation"]),
        (&json!({"mate": 1}), &json!(["Qxf7#"]))
    );
    assert!(
        missed["judgement"] == "blunder" && missed["missed_mate"] == 1 && missed["best"] == "Qxf7#"
    );
    assert!(allowed["explanation"] == "It allows mate in 1." && missed["error"] == "misses_mate");
    assert!(game["moves"][0]["judgement"].is_null() && game["white"]["missed_mates"] == 1);
    assert!(game["black"]["accuracy"].as_f64() < Some(80.0));
}

#[test]
fn a_slower_win_is_no_fault_and_a_stalemate_is() {
    let start = "[FEN \"7k/8/5K2/8/8/8/8/1Q6 w - - 0 1\"]";
    let games = Folder::with(&format!("{start} Qb2 * {start} Qg6 *")).games(&[]);
    let judgements = games.iter().map(|game| game["moves"][0]["judgement"].clone());
    assert_eq!(Value::from_iter(judgements), json!([null, "blunder"]));
    assert_eq!(games[1]["moves"][0]["score"], json!({"cp": 0}));
}

#[test]
fn the_result_is_the_same_on_any_number_of_threads_and_in_any_company() {
    let folder = Folder::with(&[SHORT, GAME].concat());
    let expected = folder.games(&["--threads", "1"]);
    assert_eq!(folder.games(&["--threads", "3"]), expected);
    assert_eq!(folder.games(&["--games", "2-"]), expected[1..]);
    assert_eq!(folder.games(&["--player", "other"]), expected[..1]);
}

#[test]
fn the_table_names_each_fault_and_reads_standard_input() {
    let mut command = assert_cmd::Command::new(BINARY);
    let output = command.args(["review", "-", "--nodes", "3000"]).write_stdin(SHORT).unwrap();
    let table = String::from_utf8(output.stdout).unwrap();
    let row = table.lines().find(|row| row.contains("2. g4??")).unwrap();
    assert!(
        row.contains("blunder, allows mate in 1")
            && row.contains("#-1")
            && row.ends_with("2... Qh4#"),
        "{table}"
    );
    assert!(table.contains("Game 1: Dark - Other, 0-1"));
}

#[test]
fn notes_join_the_players_own_and_are_not_doubled() {
    let folder = Folder::with(GAME);
    for (input, output) in [("games.pgn", "once.pgn"), ("once.pgn", "twice.pgn")] {
        succeed(&["review", &folder.path(input), "--nodes", "3000", "--out", &folder.path(output)]);
    }
    assert_eq!(folder.read("once.pgn"), folder.read("twice.pgn"));
    let notes = folder.read("once.pgn").replace('\n', " ");
    for expected in [
        "[White \"Light, A\"]",
        "{ mine }",
        "( 1... c5 $1 )",
        "Nf6 $1 $4 { [%eval #1]",
        "( 4. Qxf7#",
    ] {
        assert!(notes.contains(expected), "{expected}: {notes}");
    }
}

#[test]
fn an_unreadable_game_is_named_and_the_rest_are_reviewed() {
    let folder = Folder::with(&[&GAME.replace("Nc6", "Sc6"), SHORT].concat());
    let (input, notes) = (folder.path("games.pgn"), folder.path("notes.pgn"));
    let finished = run(&["review", &input, "--nodes", "100", "--json", "--out", &notes]);
    assert!(finished.stderr.contains("games.pgn: game 1, line 6: \"Sc6\""), "{}", finished.stderr);
    let review: Value = serde_json::from_str(&finished.stdout).unwrap();
    assert!(finished.code == Some(1) && review["unread"] == 1 && review["games"][0]["number"] == 2);
    assert_eq!(folder.read("notes.pgn").matches("[Event ").count(), 1);
}

#[test]
fn no_input_and_no_file_of_another_kind_is_replaced() {
    let folder = Folder::with(GAME);
    let [input, link, other, new] =
        ["games.pgn", "link", "other", "new"].map(|name| folder.path(name));
    fs::hard_link(&input, &link).unwrap();
    fs::write(&other, "<!doctype html>").unwrap();
    for (arguments, cause) in [
        (["--out", &link, "--games", "1"], "is an input"),
        (["--out", &other, "--games", "1"], "exists already"),
        (["--html", &other, "--games", "1"], "is not a page made by Derakht"),
        (["--html", &new, "--out", &new], "one file"),
        (["--html", &new, "--puzzles", &new], "one file"),
        (["--puzzles", &link, "--games", "1"], "is an input"),
        (["--puzzles", &other, "--games", "1"], "exists already"),
        (["--out", &new, "--games", "2"], "the files hold 1"),
        (["--out", &new, "--player", "Nobody"], "the players are \"Dark\", \"Light, A\""),
    ] {
        assert_refused(&[&["review", &input], &arguments[..]].concat(), cause);
    }
    assert_eq!([folder.read("games.pgn"), folder.read("other")], [GAME, "<!doctype html>"]);
    assert!(!PathBuf::from(new).exists());
    assert_refused(&["review", "no\x1b[2J\nfile"], "no\\u{1b}[2J\\nfile");
}

#[test]
fn a_players_games_end_with_a_summary_in_each_output() {
    let folder = Folder::with(&[SHORT, GAME].concat());
    let (games, page) = (folder.path("games.pgn"), folder.path("my page#.html"));
    let command = ["review", &games, "--nodes", "3000", "--player", "dark"];
    let summary = &json(&command)["summary"];
    assert_eq!((&summary["games"], &summary["moves"]), (&json!(2), &json!(8)));
    assert_eq!((&summary["lessons"], &summary["by_time_left"]), (&json!([]), &json!([])));
    assert!(summary["by_colour"][0]["moves"] == 2 && summary["by_colour"][0]["accuracy"].is_null());
    assert!(summary["errors"][0]["kind"] == "allows_mate" && summary["errors"][0]["moves"] == 2);
    assert!(summary["costliest"][0]["link"].as_str().unwrap().starts_with("https://lichess.org/"));

    let printed = succeed(&[&command[..], &["--html", &page]].concat());
    assert!(printed.contains("/my%20page%23.html#game=2&move=3b"), "{printed}");
    assert!(folder.read("my page#.html").contains("\"link\":\"#game=2&move=3b\""));
    for without in [&command[..4], &[&command[..], &["--games", "1"]].concat()] {
        assert!(json(without).get("summary").is_none());
    }
}

#[test]
fn a_summary_names_its_files_and_everyone_whom_the_name_fits() {
    let folder = Folder::with(SHORT);
    fs::write(folder.path("more.pgn"), SHORT.replace("Dark", "Dark, B").replace("f3", "f4"))
        .unwrap();
    let files = ["games.pgn", "more.pgn"].map(|name| folder.path(name));
    let printed = succeed(&["review", &files[0], &files[1], "--nodes", "3000", "--player", "dark"]);
    for expected in
        ["Game 1 of games.pgn:", "Summary of Dark and Dark, B:", "game 1 of more.pgn, 2. g4"]
    {
        assert!(printed.contains(expected), "{printed}");
    }
}

#[test]
fn under_any_limit_an_exercise_knows_the_moves_that_allow_mate() {
    let folder = Folder::with("1. e4 e5 2. Bc4 Nc6 3. Qh5 Nf6 *");
    for limit in [["--depth", "5"], ["--nodes", "1000"]] {
        let (games, page) = (folder.path("games.pgn"), folder.path("page.html"));
        succeed(&[&["review", &games, "--html", &page], &limit[..]].concat());
        assert!(
            folder.read("page.html").matches("It allows mate in 1.").count() >= 20,
            "{limit:?}"
        );
    }
}

#[test]
fn puzzles_have_every_good_move_and_make_a_suite() {
    let two_mates =
        "[White \"A \\\"B\\\"; bm Kf1\"] [FEN \"6k1/5ppp/8/8/8/8/8/RR2K3 w - - 3 30\"] Kd2 *";
    let any_move_but_that = "[White \"C\"] [FEN \"8/8/8/4k3/8/8/8/K2Q4 w - - 0 1\"] Qd4+ *";
    let folder = Folder::with(&[two_mates, any_move_but_that, two_mates].join("\n\n"));
    let puzzles = folder.path("puzzles.epd");
    folder.games(&["--puzzles", &puzzles]);
    let written = folder.read("puzzles.epd");
    assert_eq!(written.lines().count(), 1, "{written}");
    assert!(written.starts_with("6k1/5ppp/8/8/8/8/8/RR2K3 w - - bm R"));
    assert!(written.contains(" Ra8#") && written.contains(" Rb8#"), "{written}");
    assert!(written.contains("c0 \"A 'B', bm Kf1 - Black\";") && written.ends_with("fmvn 30;\n"));
    assert_eq!(json(&["suite", &puzzles, "--depth", "3"])["solved"], 1);

    folder.games(&["--puzzles", &puzzles, "--force", "--player", "C"]);
    assert_eq!(folder.read("puzzles.epd"), "");
}

#[test]
fn analyse_takes_any_position_of_a_game() {
    let folder = Folder::with(&[SHORT, GAME].concat());
    let path = folder.path("games.pgn");
    assert!(succeed(&["analyse", &path]).ends_with("White is checkmated.\n"));
    for (place, best) in
        [(["--game", "1", "--at", "2b"], "Qh4#"), (["--game", "2", "--at", "4"], "Qxf7#")]
    {
        assert_eq!(
            json(&[&["analyse", &path, "--depth", "2"], &place[..]].concat())["best_move_san"],
            best
        );
    }
    assert_refused(&["analyse", &path, "--at", "9"], "runs from 1. to 3. and has no move 9.");
    assert_refused(&["analyse", &path, "--game", "3"], "it holds 2");
    assert_refused(&["analyse", "absent.pgn"], "cannot read absent.pgn");
}

#[test]
#[ignore = "needs ../shared/data"]
fn every_public_game_is_reviewed_and_written_so_that_it_reads_back() {
    let (folder, mut games) = (Folder::with(""), 0);
    let [once, twice] = ["once.pgn", "twice.pgn"].map(|name| folder.path(name));
    for entry in fs::read_dir(shared_data("pgn")).unwrap() {
        let path = entry.unwrap().path();
        games += json(&["review", text(&path), "--nodes", "1", "--out", &once, "--force"])["games"]
            .as_array()
            .unwrap()
            .len();
        succeed(&["review", &once, "--nodes", "1", "--out", &twice, "--force"]);
        assert!(folder.read("once.pgn") == folder.read("twice.pgn"), "{path:?}");
    }
    assert_eq!(games, 224);
}
