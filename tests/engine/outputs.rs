//! The rule of `docs/outputs.md`, in each command that writes.

use std::{fs, path::Path};

use tempfile::TempDir;

use crate::{
    selfplay::play,
    support::{BINARY, assert_refused, succeed, text},
};

const GAME: &str = "[Event \"Club\"]\n[Result \"0-1\"]\n\n1. f3 e5 2. g4 Qh4# 0-1\n\n";
const EMBEDDED: &[u8] = include_bytes!("../../src/eval/nnue/default.nnue");
const VERSION_1: &[u8] = include_bytes!("../data/version-1.nnue");

fn folder_with<const N: usize>(names: [&str; N]) -> (TempDir, [String; N]) {
    let folder = tempfile::tempdir().unwrap();
    let paths = names.map(|name| text(&folder.path().join(name)).to_owned());
    (folder, paths)
}

fn read(path: &str) -> String {
    fs::read_to_string(path).unwrap_or_default()
}

/// The command leaves this `content` at `path` alone, until it is forced.
#[track_caller]
fn assert_needs_force(command: &[&str], path: &str, content: &[u8]) {
    fs::write(path, content).unwrap();
    assert_refused(&[command, &[path]].concat(), "--force");
    assert!(fs::read(path).unwrap() == content);
    succeed(&[command, &[path, "--force"]].concat());
    assert!(fs::read(path).unwrap() != content);
}

#[track_caller]
fn assert_replaces(command: &[&str], path: &str, content: &[u8]) {
    fs::write(path, content).unwrap();
    succeed(&[command, &[path]].concat());
    assert!(fs::read(path).unwrap() != content);
}

#[test]
fn games_are_replaced_only_by_force_even_our_own() {
    let (_folder, [input, out]) = folder_with(["in.pgn", "out.pgn"]);
    fs::write(&input, GAME).unwrap();
    let review = ["review", &input, "--nodes", "100", "--out"];
    for command in [&review[..], &["match", "embedded", "--games", "2", "--nodes", "20", "--pgn"]] {
        assert_needs_force(command, &out, GAME.repeat(3).as_bytes());
        assert_refused(&[command, &[&out]].concat(), "--force");
    }
}

#[test]
fn not_even_force_replaces_the_games_that_are_being_read() {
    let (_folder, [games, other]) = folder_with(["games.pgn", "other.pgn"]);
    let content = GAME.replace("f3 e5 2. g4 Qh4#", "e4 e5").repeat(3);
    fs::write(&games, &content).unwrap();
    fs::write(&other, GAME).unwrap();
    for command in [
        ["review", &games, "--games", "1", "--out"],
        ["review", &games, "--games", "1", "--html"],
        ["match", "embedded", "--openings", &games, "--pgn"],
    ] {
        assert_refused(&[&command[..], &[&games, "--force"]].concat(), "is an input");
    }
    for (out, code) in [(&games, 1), (&other, 0)] {
        let mut command = assert_cmd::Command::new(BINARY);
        command.args(["review", "-", "--nodes", "100", "--games", "1", "--force", "--out", out]);
        command.write_stdin(content.clone()).assert().code(code);
    }
    assert_eq!(read(&games), content);
}

#[test]
fn a_page_is_replaced_if_it_is_ours_and_unchanged() {
    let (_folder, [input, page]) = folder_with(["in.pgn", "page.html"]);
    fs::write(&input, GAME).unwrap();
    succeed(&["review", &input, "--nodes", "1", "--html", &page]);
    let (review, ours) = (["review", &input, "--nodes", "500", "--html"], read(&page));
    assert_replaces(&review, &page, ours.as_bytes());
    assert_needs_force(&review, &page, ours.replace("<main", "<p>Mine</p><main").as_bytes());
    assert_needs_force(&review, &page, &ours.as_bytes()[..100]);
}

#[test]
fn source_is_replaced_if_only_its_numbers_differ() {
    let (_folder, [games, out]) = folder_with(["games.vf", "out.rs"]);
    play(Path::new(&games), 300);
    for (command, source) in [
        ("tune", include_str!("../../src/eval/heuristic/weights.rs")),
        ("calibrate", include_str!("../../src/eval/win_model/fallback.rs")),
    ] {
        let command = [command, &games, "--out"];
        assert_replaces(&command, &out, source.as_bytes());
        assert_needs_force(&command, &out, format!("{source}fn mine() {{}}\n").as_bytes());
    }
}

#[test]
fn a_network_is_replaced_by_one_that_supersedes_it() {
    let (_folder, [games, small, net]) = folder_with(["games.vf", "small.nnue", "best.nnue"]);
    play(Path::new(&games), 300);
    let train = ["train", &games, "--width", "32", "--epochs", "1", "--out"];
    succeed(&[&train[..], &[&small, "--seed", "2"]].concat());
    let calibrate = |from| ["calibrate", &games, "--from", from, "--out"];
    for old in [EMBEDDED, VERSION_1, &EMBEDDED[..1000]] {
        assert_needs_force(&train, &net, old);
        assert_needs_force(&calibrate(&small), &net, old);
    }
    assert_needs_force(&["train", &games, "--from", &net, "--out"], &net, VERSION_1);

    let small = fs::read(&small).unwrap();
    assert_replaces(&train, &net, &small);
    assert_replaces(&calibrate("embedded"), &net, &small);
    assert_replaces(&calibrate(&net), &net, VERSION_1);
}

#[test]
fn binary_data_never_gets_the_name_of_a_text() {
    let (folder, [games, pgn, names @ ..]) =
        folder_with(["games.vf", "in.pgn", "m.pgn", "m.EPD", "m.pgn.gz"]);
    play(Path::new(&games), 1);
    fs::write(&pgn, GAME).unwrap();
    for command in [
        &["match", "embedded", "--games", "2"][..],
        &["selfplay", "--positions", "1"],
        &["import", &pgn],
        &["salvage", &games],
        &["train", &games],
        &["calibrate", &games, "--from", "embedded"],
    ] {
        for name in &names {
            assert_refused(&[command, &["--out", name]].concat(), "its data is binary");
        }
    }
    assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 2);
}

#[cfg(unix)]
mod endings {
    use std::{
        io::{Read, Write},
        process::{Command, Stdio},
    };

    use nix::{
        sys::signal::{self, SIGHUP, SIGINT, SIGKILL, SIGTERM, Signal},
        unistd::Pid,
    };

    use super::*;
    use crate::{
        running::Running,
        selfplay::{arguments, games, length},
        support::{json, run_with_file_limit},
    };

    fn send(running: &Running, signal: Signal) {
        signal::kill(Pid::from_raw(running.child().id() as i32), signal).unwrap();
    }

    /// Each of them must be readable.
    fn games_in_pgn(path: &str) -> usize {
        json(&["review", path, "--nodes", "1"])["games"].as_array().unwrap().len()
    }

    fn games_on_page(path: &str) -> usize {
        let page = read(path);
        let (whole, _) = page.split_once("</script>\n</body>\n</html>\n").unwrap();
        let data =
            whole.lines().filter_map(|it| it.strip_prefix("<script type=\"application/json\">"));
        let parse = |line: &str| serde_json::from_str(line.strip_suffix("</script>")?).ok();
        data.map(parse).collect::<Option<Vec<serde_json::Value>>>().unwrap().len()
    }

    /// A review of what is fed to it, started through `launcher`. It has taken its output.
    fn piped_review(launcher: &str, folder: &TempDir, stdout: Stdio) -> Running {
        let mut command = Command::new(launcher);
        command.args([BINARY, "review", "-", "--nodes", "9", "--threads", "1", "--out", "out.pgn"]);
        command.current_dir(folder).stdin(Stdio::piped()).stdout(stdout).stderr(Stdio::null());
        let running = Running::spawn(&mut command);
        // More than a pipe holds, so this returns only once the review is reading.
        feed(&running, &format!("{}\n", " ".repeat(99)).repeat(2000));
        running
    }

    fn feed(running: &Running, text: &str) {
        running.child().stdin.as_mut().unwrap().write_all(text.as_bytes()).unwrap();
    }

    fn finish(running: &Running, games: usize) -> Option<i32> {
        feed(running, &GAME.repeat(games));
        drop(running.child().stdin.take());
        running.wait().code()
    }

    /// Tests that run under `nohup` would pass its deafness on to the programs that they start.
    #[expect(unsafe_code)]
    fn hear_hangups() {
        // SAFETY: No handler is installed, and the one that is returned is never called.
        unsafe { signal::signal(SIGHUP, signal::SigHandler::SigDfl) }.unwrap();
    }

    #[test]
    fn a_review_keeps_its_games_whatever_signal_ends_it_and_the_next_run_leaves_them() {
        hear_hangups();
        for signal in [SIGINT, SIGTERM, SIGHUP, SIGKILL] {
            let (_folder, [input, out, page]) = folder_with(["in.pgn", "out.pgn", "page.html"]);
            fs::write(&input, GAME.repeat(50_000)).unwrap();
            let review = ["review", &input, "--nodes", "2000", "--html", &page, "--out", &out];
            let running = Running::until(&review, || !read(&page).is_empty());
            send(&running, signal);
            assert_eq!(running.wait().code(), (signal != SIGKILL).then_some(1));
            assert_refused(&review, "--force");
            match signal {
                SIGKILL => assert_refused(&review[..6], "--force"),
                _ => assert_eq!(games_in_pgn(&out), games_on_page(&page)),
            }
            assert!(games_in_pgn(&out) > 0);
        }
    }

    #[test]
    fn selfplay_and_a_match_stop_in_good_order_when_terminated() {
        let (folder, [pgn]) = folder_with(["m.pgn"]);
        let stored = folder.path().join("games.vf");
        let contest = ["match", BINARY, "--nodes", "50", "--games", "1000000", "--pgn", &pgn];
        for (command, file) in
            [(&arguments(&stored, "100000000")[..], &*stored), (&contest, pgn.as_ref())]
        {
            let running = Running::until(command, || length(file) > 0);
            send(&running, SIGTERM);
            assert!(running.wait().success());
        }
        assert!(games_in_pgn(&pgn) > 0 && !games(&fs::read(&stored).unwrap()).is_empty());
    }

    #[test]
    fn the_engine_dies_when_terminated() {
        let mut command = Command::new(BINARY);
        let running = Running::spawn(command.stdin(Stdio::piped()).stdout(Stdio::piped()));
        feed(&running, "isready\n");
        running.child().stdout.as_mut().unwrap().read_exact(&mut [0; 8]).unwrap();
        send(&running, SIGTERM);
        assert_eq!(running.wait().code(), None);
    }

    #[test]
    fn a_run_under_nohup_goes_on_after_a_hangup() {
        let (folder, [out]) = folder_with(["out.pgn"]);
        let running = piped_review("nohup", &folder, Stdio::null());
        send(&running, SIGHUP);
        assert_eq!((finish(&running, 20), games_in_pgn(&out)), (Some(0), 20));
    }

    #[cfg(target_os = "linux")]
    #[test]
    fn a_terminal_that_fails_does_not_cost_the_files() {
        let (folder, [out]) = folder_with(["out.pgn"]);
        let full = fs::File::options().write(true).open("/dev/full").unwrap();
        let running = piped_review("env", &folder, full.into());
        assert_eq!((finish(&running, 3), games_in_pgn(&out)), (Some(1), 3));
    }

    #[test]
    fn a_second_run_is_refused_and_a_file_that_appears_stays() {
        let (folder, [input, out]) = folder_with(["in.pgn", "out.pgn"]);
        fs::write(&input, GAME).unwrap();
        let running = piped_review("env", &folder, Stdio::null());
        assert_refused(&["review", &input, "--out", &out, "--force"], "another run");
        fs::rename(&input, &out).unwrap();
        assert_eq!((finish(&running, 1), read(&out).as_str()), (Some(1), GAME));
        let files = fs::read_dir(&folder).unwrap().map(|entry| entry.unwrap().path());
        let kept = Vec::from_iter(files.filter(|path| *path != out));
        assert!(matches!(&kept[..], [kept] if games_in_pgn(text(kept)) == 1));
    }

    #[test]
    fn a_full_disk_keeps_the_finished_games_whole() {
        let (folder, [input, out, page, played]) =
            folder_with(["in.pgn", "out.pgn", "page.html", "m.pgn"]);
        fs::write(&input, GAME.repeat(2000)).unwrap();
        let review = ["review", &input, "--nodes", "1"];
        for (blocks, command) in [
            (8, [&review[..], &["--out", &out]].concat()),
            (200, [&review[..], &["--html", &page]].concat()),
            (20, vec!["match", "embedded", "--nodes", "20", "--pgn", &played]),
        ] {
            let finished = run_with_file_limit(blocks, &command);
            assert!(finished.code == Some(1) && finished.stderr.contains("cannot write"));
        }
        assert!(games_in_pgn(&out) > 1 && games_on_page(&page) > 1 && games_in_pgn(&played) > 0);
        assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 4);
    }
}
