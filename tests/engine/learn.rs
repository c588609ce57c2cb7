use std::{
    fs,
    path::{Path, PathBuf},
};

use serde_json::{Value, json};

use crate::{
    running::Running,
    selfplay::{arguments, length, play},
    support::{assert_refused, run, succeed, text},
};

/// Long enough for a game to begin on any machine, and once begun it is finished.
const SHORT: [&str; 2] = ["--hours", "0.0006"];

/// A network that knows next to nothing, so that any training improves it.
fn novice(folder: &Path) -> PathBuf {
    let (games, net) = (folder.join("novice.vf"), folder.join("novice.nnue"));
    play(&games, 300);
    succeed(&["train", text(&games), "--out", text(&net), "--width", "32", "--epochs", "1"]);
    net
}

fn state(folder: &Path) -> Value {
    let bytes = fs::read(folder.join("state.json")).unwrap_or_default();
    serde_json::from_slice(&bytes).unwrap_or_default()
}

fn rounds(folder: &Path) -> Vec<Value> {
    state(folder)["rounds"].as_array().cloned().unwrap_or_default()
}

fn learnt(net: &Path) -> u64 {
    let shown = succeed(&["eval", "--eval-file", text(net)]);
    shown.split_once("learnt from ").unwrap().1.split(' ').next().unwrap().parse().unwrap()
}

#[test]
fn a_run_that_ends_trains_on_its_own_games_and_on_others() {
    let parent = tempfile::tempdir().unwrap();
    let (net, folder) = (novice(parent.path()), parent.path().join("my run"));
    fs::create_dir(&folder).unwrap();
    play(&folder.join("gift"), 8000);
    fs::write(folder.join("notes.txt"), "hello").unwrap();
    let finished = run(&[&["learn", text(&folder), "--from", text(&net)], &SHORT[..]].concat());
    assert_eq!(finished.code, Some(0), "{}", finished.stderr);
    for part in ["Round 1: ", "held-out loss ", "Elo ", " ± "] {
        assert!(finished.stdout.contains(part), "{}", finished.stdout);
    }
    assert!(finished.stderr.contains("Passed over notes.txt"), "{}", finished.stderr);
    assert!(fs::read_to_string(folder.join("progress.svg")).unwrap().contains("of 1 rounds"));
    assert_eq!(fs::read(folder.join("0001-start.nnue")).unwrap(), fs::read(&net).unwrap());
    assert!(finished.stderr.contains("Against the start: Elo "), "{}", finished.stderr);

    assert!(rounds(&folder)[0]["fresh"].as_u64().unwrap() > 5000);
}

#[test]
fn a_run_that_is_killed_in_each_stage_goes_on_and_a_second_one_is_refused() {
    let parent = tempfile::tempdir().unwrap();
    let (net, folder) = (novice(parent.path()), parent.path().join("run"));
    let learn = ["learn", text(&folder), "--from", text(&net), "--round", "1500", "--threads", "1"];
    let first_games = || fs::read(folder.join("0001-play.vf")).unwrap_or_default();

    let running = Running::until(&learn, || !first_games().is_empty());
    assert_refused(&learn, "another run is learning there");
    drop(running);
    let before = first_games();
    for stage in ["Training", "Testing"] {
        drop(Running::until(&learn, || state(&folder)["stage"][stage].is_object()));
    }
    let is_promoted = |round: &Value| round["is_promoted"] == true;
    drop(Running::until(&learn, || rounds(&folder).iter().any(is_promoted)));
    succeed(&[&learn[..], &SHORT].concat());

    assert!(first_games().starts_with(&before));
    let fresh =
        rounds(&folder).into_iter().filter(is_promoted).map(|r| r["fresh"].as_u64().unwrap());
    assert_eq!(learnt(&folder.join("best.nnue")), learnt(&net) + fresh.sum::<u64>());
    let names = fs::read_dir(&folder).unwrap().map(|entry| entry.unwrap().file_name());
    assert!(!format!("{:?}", Vec::from_iter(names)).contains("unfinished"));
}

#[test]
fn games_that_selfplay_is_still_writing_are_trained_on() {
    let parent = tempfile::tempdir().unwrap();
    let (net, folder) = (novice(parent.path()), parent.path().join("run"));
    fs::create_dir(&folder).unwrap();
    let live = folder.join("live.vf");
    let before = play(&live, 3000).len() as u64;
    let _selfplay = Running::until(&arguments(&live, "100000000"), || length(&live) > before);

    succeed(&["train", text(&live), "--from", text(&net), "--out", text(&net), "--epochs", "1"]);
    succeed(&[&["learn", text(&folder), "--from", text(&net)], &SHORT[..]].concat());
    assert!(rounds(&folder)[0]["fresh"].as_u64().unwrap() > 2000);
}

#[test]
fn a_stored_state_is_taken_up_where_it_was() {
    let folder = tempfile::tempdir().unwrap();
    let path = |name| folder.path().join(name);
    let candidate = fs::read(novice(folder.path())).unwrap();
    fs::write(path("best.nnue"), include_bytes!("../../src/eval/nnue/default.nnue")).unwrap();
    fs::write(path("candidate.nnue"), &candidate).unwrap();
    fs::write(path("state.json"), include_bytes!("../data/state-1.json")).unwrap();
    let log = succeed(&["learn", text(folder.path()), "--hours", "0.000000001"]);
    let expected = "Round 1: 900 new of 1000 positions, held-out loss 0.020000 to 0.010000, \
                    Elo +190.8 ± 0.0 in 8 games, promoted\n";
    assert_eq!(log, expected);
    assert!(fs::read(path("best.nnue")).unwrap() == candidate);
}

#[test]
fn a_run_that_is_too_short_to_gain_says_how_long_it_needs_and_keeps_its_games() {
    let folder = tempfile::tempdir().unwrap();
    let finished = run(&[&["learn", text(folder.path())], &SHORT[..]].concat());
    assert_eq!((finished.code, finished.stdout.as_str()), (Some(0), ""), "{}", finished.stderr);
    for part in ["too short for a gain", "more positions, or about "] {
        assert!(finished.stderr.contains(part), "{}", finished.stderr);
    }
    assert!(length(&folder.path().join("0001-play.vf")) > 0);
}

fn set_in_state(folder: &Path, key: &str, value: Value) {
    let mut state = state(folder);
    state[key] = value;
    fs::write(folder.join("state.json"), state.to_string()).unwrap();
}

/// Trains a folder's next candidate, from the stage as version 2 stored it. Returns the remarks.
fn train_in(folder: &Path) -> String {
    let checkpoint = json!({"epochs": 1, "first_loss": 0.02});
    set_in_state(folder, "stage", json!({"Training": {"played": 9, "checkpoint": checkpoint}}));
    look_in(folder, &[]).0
}

/// How many steps the optimiser has taken.
fn steps(folder: &Path) -> u64 {
    u64::from_le_bytes(fs::read(folder.join("trunk.bin")).unwrap()[28..36].try_into().unwrap())
}

#[test]
fn the_trunk_goes_on_from_round_to_round_unless_it_no_longer_fits() {
    let parent = tempfile::tempdir().unwrap();
    let (net, folder) = (novice(parent.path()), parent.path().join("run"));
    look_in(&folder, &["--from", text(&net)]);
    let length = play(&folder.join("games.vf"), 3000).len();
    set_in_state(&folder, "seen", json!({"games.vf": length}));
    train_in(&folder);
    let first = steps(&folder);
    assert!(!train_in(&folder).contains("anew") && steps(&folder) >= 2 * first);

    fs::remove_file(folder.join("games.vf")).unwrap();
    assert!(train_in(&folder).contains("anew from best.nnue, since games that it learnt from"));
    let mut trunk = fs::read(folder.join("trunk.bin")).unwrap();
    trunk[1000] ^= 1;
    fs::write(folder.join("trunk.bin"), trunk).unwrap();
    assert!(train_in(&folder).contains("anew from best.nnue, since trunk.bin is damaged"));
}

#[test]
fn a_champion_that_is_replaced_gets_a_trunk_of_its_own() {
    let folder = tempfile::tempdir().unwrap();
    look_in(folder.path(), &[]);
    fs::write(folder.path().join("trunk.bin"), include_bytes!("../data/trunk-1.bin")).unwrap();
    fs::rename(novice(folder.path()), folder.path().join("best.nnue")).unwrap();
    assert!(train_in(folder.path()).contains("anew from best.nnue, since it has been replaced"));
}

/// A run that ends before it plays. Returns its remarks and its plot.
fn look_in(folder: &Path, flags: &[&str]) -> (String, String) {
    let finished = run(&[&["learn", text(folder), "--hours", "0.000000001"], flags].concat());
    assert_eq!(finished.code, Some(0), "{}", finished.stderr);
    (finished.stderr, fs::read_to_string(folder.join("progress.svg")).unwrap())
}

#[test]
fn the_record_outlives_the_champion_and_is_plotted_against_the_start() {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("state.json"), include_bytes!("../data/state-2.json")).unwrap();
    let before = rounds(folder.path());
    let (remarks, plot) = look_in(folder.path(), &[]);
    assert!(remarks.contains("best.nnue is missing. The record of 2 rounds is kept"), "{remarks}");
    assert_eq!(rounds(folder.path()), before);
    // Each round won its test by 191 Elo, and so did the last against the start.
    assert!(plot.contains("+191 ± 0 Elo over the start, with 2 of 2 rounds"), "{plot}");
}

#[test]
fn an_unsealed_plot_is_drawn_anew() {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("progress.svg"), include_bytes!("../data/unsealed-plot.svg"))
        .unwrap();
    assert!(look_in(folder.path(), &[]).1.contains("over the start"));
}

#[test]
fn somebodys_own_files_are_replaced_only_by_force() {
    let drawn = look_in(tempfile::tempdir().unwrap().path(), &[]).1;
    for (name, content) in [
        ("state.json", &b"{\"rounds\": [\"mine\"]}"[..]),
        ("trunk.bin", b"mine"),
        ("progress.svg", b"<svg></svg>"),
        ("progress.svg", drawn.replace("</svg>", "<text>Mine</text></svg>").as_bytes()),
        ("candidate.nnue", include_bytes!("../data/version-1.nnue")),
    ] {
        let folder = tempfile::tempdir().unwrap();
        fs::write(folder.path().join(name), content).unwrap();
        assert_refused(&[&["learn", text(folder.path())], &SHORT[..]].concat(), name);
        assert_eq!(fs::read(folder.path().join(name)).unwrap(), content);
        assert_eq!(look_in(folder.path(), &["--force"]).1, drawn);
    }
}

#[test]
fn damaged_games_are_set_aside_and_a_damaged_champion_is_refused() {
    let folder = tempfile::tempdir().unwrap();
    let learn = [&["learn", text(folder.path()), "--round", "1000"], &SHORT[..]].concat();
    let mut games = play(&folder.path().join("0001-play.vf"), 500);
    games[40..42].copy_from_slice(&[0xff, 0x0f]);
    fs::write(folder.path().join("0001-play.vf"), &games).unwrap();
    assert!(succeed(&learn).contains("Round 1: "));
    let mut files = fs::read_dir(folder.path()).unwrap().map(|entry| entry.unwrap().path());
    assert!(files.any(|path| fs::read(path).unwrap() == games));

    fs::write(folder.path().join("best.nnue"), "DERAKHTN").unwrap();
    assert_refused(&learn, "best.nnue: it is cut short");
    assert_refused(&["learn", text(folder.path()), "--hours", "0"], "above 0");
}

#[cfg(unix)]
#[test]
fn after_a_full_disk_the_same_command_goes_on() {
    let parent = tempfile::tempdir().unwrap();
    let (net, folder) = (novice(parent.path()), parent.path().join("run"));
    let learn = ["learn", text(&folder), "--from", text(&net)];
    // In blocks of 512 bytes: too few for the network, and then for the round's games.
    for blocks in [8, 110] {
        let output = crate::support::run_with_file_limit(blocks, &learn);
        assert!(output.code == Some(1) && output.stderr.contains("cannot "), "{}", output.stderr);
    }
    assert!(succeed(&[&learn[..], &SHORT].concat()).contains("Round 1: "));
}
