use std::fs;

use crate::{
    selfplay::play,
    support::{Uci, assert_refused, succeed, text},
};

fn losses(log: &str) -> Vec<f64> {
    let loss = |line: &str| line.split_once(": loss ")?.1.split(',').next()?.parse().ok();
    log.lines().filter_map(loss).collect()
}

#[test]
fn a_trained_network_learns_warm_starts_and_plays() {
    let folder = tempfile::tempdir().unwrap();
    let (games, net) = (folder.path().join("games.vf"), folder.path().join("my net.nnue"));
    play(&games, 2000);
    let train = ["train", text(&games), "--out", text(&net)];
    let cold = losses(&succeed(&[&train[..], &["--width", "96", "--epochs", "25"]].concat()));
    assert!(cold.len() == 25 && cold[24] < cold[0] * 0.9, "{cold:?}");
    let warm = succeed(
        &[&train[..], &["--from", text(&net), "--epochs", "1", "--learning-rate", "0.0000003"]]
            .concat(),
    );
    assert!(losses(&warm)[0] < cold[24] * 1.05 && warm.contains("Quantisation error"), "{warm}");
    assert_refused(&[&train[..], &["--from", text(&net), "--width", "32"]].concat(), "width 96");
    assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 2, "a temporary file was left");

    let mut engine = Uci::start();
    let embedded = engine.send("eval").sync();
    assert_ne!(engine.set("EvalFile", net.display()).send("eval").sync(), embedded);
    assert_eq!(engine.go("fen 6k1/5ppp/8/8/8/8/8/R3K3 w - -", "depth 4").best_move(), "a1a8");
    assert_eq!(engine.set("EvalFile", "<empty>").send("position startpos\neval").sync(), embedded);
}

#[test]
fn the_start_is_shown_and_a_result_that_is_worse_is_called_so() {
    let folder = tempfile::tempdir().unwrap();
    let (games, net) = (folder.path().join("games.vf"), folder.path().join("net"));
    let train = |flags: &[&str]| {
        succeed(&[&["train", text(&games), "--out", text(&net), "--epochs", "2"], flags].concat())
    };
    // With far fewer, whether a new network improves on the held-out games is a matter of luck.
    play(&games, 100_000);
    let embedded = include_bytes!("../../src/eval/nnue/default.nnue");
    fs::write(&net, embedded).unwrap();
    let spoilt = train(&["--from", text(&net), "--learning-rate", "0.02"]);
    let kept = spoilt.split_once("kept as ").unwrap().1.trim_end().trim_end_matches('.');
    assert!(fs::read(kept).unwrap() == embedded);
    assert!(spoilt.contains("At the start, loss 0.") && spoilt.contains("worse than the start"));
    assert!(!train(&["--width", "32", "--force"]).contains("Warning"));
}

#[test]
fn a_version_1_network_grows_and_takes_a_win_model_without_searching_otherwise() {
    let folder = tempfile::tempdir().unwrap();
    let [games, grown, fitted] = ["games.vf", "grown", "fitted"].map(|n| folder.path().join(n));
    let old = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/data/version-1.nnue");
    play(&games, 1000);
    let shape = ["--king-buckets", "4", "--width", "64", "--epochs", "0"];
    succeed(&[&["train", text(&games), "--from", old, "--out", text(&grown)], &shape[..]].concat());
    succeed(&["calibrate", text(&games), "--from", text(&grown), "--out", text(&fitted)]);
    assert!(succeed(&["eval", "--eval-file", text(&grown)]).contains("64 with 4 king buckets"));

    let [old, grown, fitted] = [old, text(&grown), text(&fitted)].map(|net| {
        let mut engine = Uci::start();
        engine.set("EvalFile", net).set("UCI_ShowWDL", true);
        let search = engine.go("fen 8/2p5/3p4/KP5r/1R3p1k/8/4P1P1/8 w - -", "depth 8");
        (search.number("nodes"), search.after("wdl")[..3].join(" "))
    });
    assert!(grown == old && fitted.0 == old.0 && fitted.1 != old.1, "{old:?} {fitted:?}");
}

#[test]
fn tune_writes_source_with_other_values_in_the_same_shape() {
    let folder = tempfile::tempdir().unwrap();
    let games = folder.path().join("games.vf");
    play(&games, 1000);
    let source = succeed(&["tune", text(&games), "--epochs", "5"]);
    let compiled = include_str!("../../src/eval/heuristic/weights.rs");
    let shape = |text: &str| text.replace(|c: char| c.is_ascii_digit() || " -\r".contains(c), "");
    assert_ne!(source, compiled);
    assert_eq!(shape(&source), shape(compiled));
}

#[test]
fn bad_inputs_are_named_and_nothing_is_written() {
    let folder = tempfile::tempdir().unwrap();
    let [games, empty, out] = ["games.vf", "empty.vf", "out"].map(|name| folder.path().join(name));
    let mut damaged = play(&games, 100);
    damaged[30] = 9;
    fs::write(&games, &damaged).unwrap();
    fs::write(&empty, "").unwrap();
    for command in ["train", "tune"] {
        assert_refused(
            &[command, text(&games), "--out", text(&out)],
            "games.vf: damaged at offset 0",
        );
        assert_refused(&[command, text(&empty), "--out", text(&out)], "no trainable position");
        assert_refused(&[command, "absent.vf", "--out", text(&out)], "absent.vf");
        assert_refused(&[command, text(&games), "--out", text(&games)], "would be overwritten");
    }
    assert_refused(
        &["train", text(&games), "--out", text(&out), "--width", "100"],
        "multiple of 32",
    );
    assert!(!out.exists() && fs::read(&games).unwrap() == damaged);
}

#[test]
fn a_network_in_use_is_replaced_and_its_user_plays_on() {
    let folder = tempfile::tempdir().unwrap();
    let (games, net) = (folder.path().join("games.vf"), folder.path().join("net.nnue"));
    let old = include_bytes!("../data/version-1.nnue");
    play(&games, 500);
    fs::write(&net, old).unwrap();
    let mut engine = Uci::start();
    let before = engine.set("EvalFile", net.display()).send("eval").sync();

    succeed(&["train", text(&games), "--from", text(&net), "--out", text(&net), "--force"]);
    assert_ne!(fs::read(&net).unwrap(), old);
    assert_eq!(engine.send("eval").sync(), before);
}
