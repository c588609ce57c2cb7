use std::fs;

use crate::support::{BINARY, KIWIPETE, assert_refused, run, shared_data, succeed, text};

#[test]
fn our_suites_pass_with_and_without_the_table() {
    for name in ["classic", "edge-cases", "chess960"] {
        let file = format!("{}/perft/{name}.epd", env!("CARGO_MANIFEST_DIR"));
        for hash in ["0", "1"] {
            let report =
                succeed(&["perft", "--suite", &file, "--max-nodes", "500000", "--hash", hash]);
            assert!(report.ends_with(" passed, 0 failed, 0 skipped\n"), "{report}");
        }
    }
}

#[test]
#[ignore = "needs ../shared/data"]
fn the_public_suites_pass() {
    for (file, passed, skipped) in [
        ("standard.epd", 127, 1),
        ("chess960.epd", 860, 0),
        ("chess960.perft", 860, 0),
        ("tricky.perft", 25, 1),
    ] {
        let path = shared_data("perft").join(file);
        let limit = if file == "tricky.perft" { "100000000" } else { "1000000" };
        let report = succeed(&["perft", "--suite", text(&path), "--max-nodes", limit]);
        assert!(
            report.ends_with(&format!("{passed} passed, 0 failed, {skipped} skipped\n")),
            "{report}"
        );
        assert_eq!(report.contains("skipped max-legals-too-much-material"), file == "tricky.perft");
    }
}

#[test]
fn the_output_is_what_perftree_reads() {
    let output = succeed(&["perft", "2", "4k3/8/8/8/8/8/7P/7K b - - 0 1", "e8d8"]);
    assert_eq!(output, "h1g1 5\nh1g2 5\nh2h3 5\nh2h4 5\n\n20\n");
    assert!(succeed(&["perft", "1", KIWIPETE, ""]).contains("e1g1 1\n"));
    assert!(succeed(&["perft", "1", "4k3/8/8/8/8/8/8/1K4R1 w K -"]).contains("b1g1 1\n"));
}

#[test]
fn statistics_match_the_known_ones() {
    let last_row = |arguments: &[&str]| {
        succeed(arguments).lines().last().unwrap().split_whitespace().collect::<Vec<_>>().join(" ")
    };
    assert_eq!(last_row(&["perft", "5", "--stats"]), "5 4865609 82719 258 0 0 27351 347");
    assert_eq!(
        last_row(&["perft", "4", KIWIPETE, "--stats"]),
        "4 4085603 757163 1929 128013 15172 25523 43"
    );
}

#[test]
fn a_suite_reports_bad_lines_and_wrong_counts_and_runs_the_rest() {
    let file = tempfile::NamedTempFile::new().unwrap();
    let kings = "k7/8/8/8/8/8/8/7K w - -";
    let lines = format!(
        "{kings} ;D1 3\nnonsense ;D1 1\n{kings} ;D1 many\n\nid block\nepd {kings}\nperft 1 3\nperft 2 10\nepd {kings}\n"
    );
    fs::write(&file, lines).unwrap();
    let finished = run(&["perft", "--suite", text(file.path())]);
    assert_eq!(finished.code, Some(1));
    for expected in
        ["line 2: bad FEN", "line 3: \"1 many\"", "line 9: the position has no perft counts"]
    {
        assert!(finished.stderr.contains(expected), "{}", finished.stderr);
    }
    assert!(finished.stdout.contains("FAILED block: depth 2 has 9 leaves, not 10"));
    assert!(finished.stdout.ends_with("1 passed, 1 failed, 0 skipped\n"));
}

#[test]
fn absurd_requests_are_refused() {
    assert_refused(&["perft", "1000"], "1000");
    assert_refused(&["perft", "40"], "too deep");
    assert_refused(&["perft", "2", "startpos", "e2e5"], "e2e5");
    assert_refused(&["perft", "2", "--hash", "99999999999999"], "not enough memory");
    // Under QEMU, a program that cannot be started seems to end with status 127.
    let missing = run(&["perft", "2", "--against", "no-such-engine"]);
    let is_named =
        ["cannot be started", "status: 127"].iter().any(|cause| missing.stderr.contains(cause));
    assert!(missing.code == Some(1) && is_named, "{}", missing.stderr);
    if cfg!(unix) {
        assert_refused(&["perft", "--suite", "/dev/zero"], "never ends");
    }
}

#[test]
fn the_engine_agrees_with_itself() {
    for fen in [KIWIPETE, "1r2k1r1/8/8/8/8/8/8/1R3KR1 w GBgb -"] {
        assert_eq!(
            succeed(&["perft", "3", fen, "--against", BINARY]),
            "No difference to depth 3.\n"
        );
    }
}

#[cfg(unix)]
mod faulty_engines {
    use super::*;
    use crate::support::{Finished, shell_engine};

    fn against(on_go: &str) -> Finished {
        let folder = tempfile::tempdir().unwrap();
        let engine = shell_engine(folder.path(), on_go);
        run(&[
            "perft",
            "3",
            "4k3/8/8/8/8/8/7P/7K w - -",
            "--against",
            text(&engine),
            "--timeout",
            "3",
        ])
    }

    #[test]
    fn a_missing_and_an_extra_move_are_found_below_the_root() {
        // After h2h4 it gives two other moves in place of e8d7, and so counts one too many.
        let finished = against(&format!(
            r#"case "$position $line" in
                 *"h2h4 go perft 1") edit='s/e8d7: 1/e8e6: 1\ne8c8: 1/' ;;
                 *"0 1 go perft 2") edit='s/h2h4: 5/h2h4: 6/' ;;
                 *) edit='' ;;
               esac
               printf '%s\n%s\n' "$position" "$line" | '{BINARY}' | sed "$edit""#
        ));
        let expected = "Position: 4k3/8/8/8/7P/8/8/7K b - - 0 1\nMoves: h2h4\nMissing: e8d7\nExtra: e8e6 e8c8\n";
        assert_eq!((finished.code, finished.stdout.as_str()), (Some(1), expected));
    }

    #[test]
    fn a_crash_or_a_search_is_named() {
        assert!(against("exit 3").stderr.contains("ended (exit status: 3)"));
        assert!(against("echo bestmove h1g1").stderr.contains("has no `go perft`"));
    }

    #[test]
    fn an_engine_that_hangs_is_ended_with_its_children() {
        let folder = tempfile::tempdir().unwrap();
        let lock = folder.path().join("held");
        let made = std::process::Command::new("mkfifo").arg(&lock).status().unwrap();
        assert!(made.success());
        // The pipe reads to its end only once the sleeping child has gone.
        let path = lock.clone();
        let reader = std::thread::spawn(move || fs::read_to_string(path).unwrap());
        let finished = against(&format!("(echo asleep; sleep 1000) > '{}'", lock.display()));
        assert!(finished.stderr.contains("did not give a perft total"), "{}", finished.stderr);
        assert_eq!(reader.join().unwrap(), "asleep\n");
    }
}
