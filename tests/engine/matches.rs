use std::fs;

use serde_json::{Value, json as value};

use crate::{
    selfplay::games,
    support::{assert_refused, json, succeed, text},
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
        (&["embedded", "--sprt", "5", "0"], "the lower one first"),
        (&["embedded", "--openings", "absent.epd"], "absent.epd"),
    ] {
        assert_refused(&[&["match"], arguments].concat(), cause);
    }
}
