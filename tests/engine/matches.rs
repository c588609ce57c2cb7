use std::fs;

use serde_json::{Value, json as value};

use crate::{
    selfplay::games,
    support::{BINARY, assert_refused, json, succeed, text},
};

fn play(arguments: &[&str]) -> Value {
    json(&[&["match", "--nodes", "200", "--seed", "1"], arguments].concat())
}

#[test]
fn equal_players_split_every_pair() {
    let result = play(&["embedded", "--games", "7"]);
    assert_eq!((&result["games"], &result["pentanomial"]), (&value!(8), &value!([0, 0, 4, 0, 0])));
    assert_eq!((&result["elo"], &result["wins"]), (&value!(0.0), &result["losses"]));
}

#[test]
fn a_seed_gives_one_result_on_any_number_of_threads() {
    let on = |threads| play(&["heuristic", "Contempt=20", "--games", "12", "--threads", threads]);
    assert_eq!(on("1"), on("3"));
}

#[test]
fn the_sprt_passes_a_far_stronger_player_and_fails_a_far_weaker_one() {
    let weak = "UCI_LimitStrength=true, UCI_Elo=500";
    assert_eq!(play(&["nodes=1000", weak, "--sprt", "0", "200"])["sprt"]["passed"], true);
    let report = succeed(&["match", "heuristic,nodes=20", "--nodes", "1000", "--sprt=-100,100"]);
    assert!(report.contains("SPRT: failed") && report.contains("Elo: -"), "{report}");
}

#[test]
fn a_book_is_played_as_it_is_once_and_the_games_are_stored() {
    let folder = tempfile::tempdir().unwrap();
    let [book, out] = ["book.epd", "games.vf"].map(|name| folder.path().join(name));
    let fen = "4k3/pppppppp/8/8/8/8/PPPPPPPP/4K3 w - - 0 1";
    fs::write(&book, format!("{fen}\n{fen}\n")).unwrap();
    play(&["heuristic", "--games", "6", "--openings", text(&book), "--out", text(&out)]);
    let starts = games(&fs::read(&out).unwrap()).into_iter().map(|game| game.initial_position());
    let starts: Vec<_> = starts.map(|board| board.to_string()).collect();
    assert_eq!((starts.len(), starts.iter().filter(|start| *start == fen).count()), (6, 2));
}

#[test]
fn a_bad_player_or_test_is_named() {
    for (arguments, cause) in [
        (&["absent.nnue"][..], "absent.nnue"),
        (&["Contempt=500"], "from -100 to 100"),
        (&["embedded", "Speed=1"], "no option \"Speed\""),
        (&["embedded,heuristic"], "two evaluations"),
        (&["nodes=0"], "not a number of nodes"),
        (&["Hash=2,hash=4"], "given twice"),
        (&["UCI_Elo=500,UCI_LimitStrength=false"], "UCI_LimitStrength is off"),
        (&["UCI_Elo=500,Threads=2"], "one thread"),
        (&["OwnBook=true"], "there is no BookFile"),
        (&["BookFile=book.bin"], "give --openings"),
        (&["heuristic,EvalFile=new.nnue"], "two evaluations"),
        (&["Ponder=true"], "nobody ponders"),
        (&["Contempt=20,UCI_AnalyseMode=true"], "meant for a GUI"),
        (&[&format!("{BINARY},UCI_Elo=100")], "from 500 to 3200"),
        (&[&format!("{BINARY},Speed=1")], "no option \"Speed\""),
        (&[&format!("{BINARY},EvalFile=absent.nnue")], "EvalFile was not set"),
        (&[&format!("{BINARY},EvalFile=a\nquit")], "control characters"),
        (&[BINARY, "--out", "games.vf"], "--pgn writes them"),
        (&["embedded", "--sprt", "5", "0"], "the lower one first"),
        (&["embedded", "--openings", "absent.epd"], "absent.epd"),
    ] {
        assert_refused(&[&["match"], arguments].concat(), cause);
    }
}

/// The values of a tag, game by game.
fn tags<'a>(pgn: &'a str, name: &str) -> Vec<&'a str> {
    let value = |line: &'a str| line.strip_prefix(&format!("[{name} \""))?.strip_suffix("\"]");
    pgn.lines().filter_map(value).collect()
}

#[test]
fn a_level_needs_no_switch_and_repeats_with_its_seed() {
    for weak in ["UCI_Elo=500", &format!("{BINARY},UCI_Elo=500")] {
        let result = play(&[weak, "nodes=2000", "--games", "4"]);
        assert_eq!(result["losses"], 4, "{weak}");
    }
    let levels = || play(&["UCI_Elo=500", "UCI_Elo=500", "--games", "10"]);
    assert_eq!(levels(), levels());
}

#[test]
fn a_book_needs_no_switch() {
    let folder = tempfile::tempdir().unwrap();
    let [book, start, pgn] = ["book.bin", "start.epd", "m.pgn"].map(|it| folder.path().join(it));
    // The start position's key, the move a2a3, and a weight of 1.
    let entry = 0x463b_9618_1691_fc9c_0210_0001_0000_0000_u128;
    fs::write(&book, entry.to_be_bytes()).unwrap();
    fs::write(&start, "rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR w KQkq -").unwrap();
    let player = format!("BookFile={}", text(&book));
    play(&[&player, "--games", "2", "--openings", text(&start), "--pgn", text(&pgn)]);
    assert_eq!(fs::read_to_string(&pgn).unwrap().matches("\n1. a3 ").count(), 1);
}

#[test]
fn a_program_plays_chess960_to_the_end_and_its_games_can_be_imported() {
    let folder = tempfile::tempdir().unwrap();
    let [book, pgn, out] = ["book.epd", "m.pgn", "games.vf"].map(|name| folder.path().join(name));
    let fen = "1r4kr/pppppppp/8/8/8/8/PPPPPPPP/1R4KR w KQkq - 0 1";
    fs::write(&book, fen).unwrap();
    let (program, own) = (format!("{BINARY},Hash=1,movetime=2"), "heuristic,nodes=50");
    let result =
        play(&[&program, own, "--games", "2", "--openings", text(&book), "--pgn", text(&pgn)]);

    let games = fs::read_to_string(&pgn).unwrap();
    let [white, black, results] = ["White", "Black", "Result"].map(|name| tags(&games, name));
    assert!(white[0].starts_with("Derakht") && white[0].ends_with(" Hash=1 movetime=2"));
    assert_eq!([white[1], black[0], black[1]], ["Derakht heuristic nodes=50", white[1], white[0]]);
    let wins = results.iter().zip(["1-0", "0-1"]).filter(|(result, won)| *result == won);
    assert_eq!(result["wins"], wins.count());
    for (name, values) in [
        ("Round", ["1", "2"]),
        ("FEN", [fen; 2]),
        ("Variant", ["Chess960"; 2]),
        ("Termination", ["normal"; 2]),
    ] {
        assert_eq!(tags(&games, name), values);
    }
    for player in white {
        let log = succeed(&["import", text(&pgn), "--out", text(&out), "--player", player]);
        assert!(log.contains("Imported 2 games"), "{log}");
    }
}

#[cfg(unix)]
#[test]
fn a_program_that_fails_forfeits_and_ends_the_match_with_its_games_kept() {
    let folder = tempfile::tempdir().unwrap();
    let [book, pgn] = ["book.epd", "m.pgn"].map(|name| folder.path().join(name));
    // Derakht mates at once in the first game, and the program is to move in the second.
    fs::write(&book, "6k1/5ppp/8/8/8/8/8/R3K3 w - -").unwrap();
    for (on_go, cause, termination) in [
        ("exit 3", "it ended", "abandoned"),
        ("echo bestmove a1h8", "\"a1h8\", which is illegal", "illegal move"),
        ("while :; do echo info depth 1; sleep 0.1; done", "in time", "time forfeit"),
    ] {
        let program = crate::support::shell_engine(folder.path(), on_go);
        let files = ["--openings", text(&book), "--pgn", text(&pgn), "--force"];
        let flags = ["--games", "2", "--nodes", "200", "--timeout", "3"];
        assert_refused(
            &[&["match", "embedded", text(&program)], &files[..], &flags].concat(),
            cause,
        );
        let games = fs::read_to_string(&pgn).unwrap();
        assert_eq!(tags(&games, "Termination"), ["normal", termination]);
        assert_eq!(tags(&games, "Result"), ["1-0", "0-1"]);
        assert!(games.contains("1. Ra8# { +M1/"), "{games}");
    }
}

#[cfg(unix)]
#[test]
fn a_programs_scores_are_recorded_but_decide_no_game() {
    let folder = tempfile::tempdir().unwrap();
    let [book, pgn] = ["book.epd", "m.pgn"].map(|name| folder.path().join(name));
    fs::write(&book, "rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR w KQkq -").unwrap();
    // Both sides swear that White is winning, and move a knight to and fro.
    let on_go = "case $position in *g1f3) m=g8f6 s=- ;; *g8f6) m=f3g1 s= ;; *f3g1) m=f6g8 s=- ;; \
                 *) m=g1f3 s= ;; esac; echo info depth 7 score cp ${s}5000; echo bestmove $m";
    let program = crate::support::shell_engine(folder.path(), on_go);
    let files = ["--openings", text(&book), "--pgn", text(&pgn), "--games", "2"];
    assert_eq!(play(&[&[text(&program); 2], &files[..]].concat())["draws"], 2);
    let games = fs::read_to_string(&pgn).unwrap();
    assert!(games.contains("1. Nf3 { +50.00/7 } 1... Nf6 { -50.00/7 }"), "{games}");
    assert_ne!(tags(&games, "White"), tags(&games, "Black"));
}
