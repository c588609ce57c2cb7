use std::{collections::HashSet, fs, io::BufRead, path::Path};

use shakmaty::{Board, fen::Fen};
use viriformat::dataformat::{Filter, Game};

use crate::{
    running::Running,
    support::{assert_refused, succeed, text},
};

pub fn length(path: &Path) -> u64 {
    path.metadata().map_or(0, |metadata| metadata.len())
}

pub fn arguments<'a>(path: &'a Path, positions: &'a str) -> [&'a str; 11] {
    let out = text(path);
    [
        "selfplay",
        "--out",
        out,
        "--positions",
        positions,
        "--nodes",
        "50",
        "--seed",
        "1",
        "--threads",
        "1",
    ]
}

/// Appends quick games, and returns the whole file.
pub fn play(path: &Path, positions: u32) -> Vec<u8> {
    succeed(&arguments(path, &positions.to_string()));
    fs::read(path).unwrap()
}

/// Reads a file with the format's own crate.
pub fn games(mut bytes: &[u8]) -> Vec<Game> {
    let mut games = Vec::new();
    while !bytes.fill_buf().unwrap().is_empty() {
        games.push(Game::deserialise_from(&mut bytes, Vec::new()).unwrap());
    }
    games
}

#[test]
fn the_viriformat_crate_replays_every_game() {
    let folder = tempfile::tempdir().unwrap();
    let games = games(&play(&folder.path().join("games.vf"), 4000));
    for game in &games {
        let mut board = game.initial_position();
        for mv in game.moves() {
            assert!(board.is_pseudo_legal(mv) && board.make_move_simple(mv), "{mv:?} in {board}");
        }
    }
    // Its filters know nothing of exchanges, so ours lies between these two.
    let [quiet, all] = [true, false].map(|filter_tactical| {
        let filter = Filter { filter_tactical, filter_check: true, ..Filter::UNRESTRICTED };
        games.iter().map(|game| game.filter_pass_count(&filter)).sum::<u64>()
    });
    assert!(3500 < quiet && quiet < 4000 && 4000 < all && all < 5000, "{quiet} {all}");
}

#[test]
fn a_seed_repeats_in_a_new_file_but_not_in_the_same_one() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("games.vf");
    let first = play(&path, 300);
    assert_eq!(play(&folder.path().join("again.vf"), 300), first);

    fs::write(&path, [&first[..], &first[..41]].concat()).unwrap();
    let resumed = play(&path, 300);
    assert!(resumed.starts_with(&first) && resumed.len() > first.len());
    let games = games(&resumed);
    let openings: HashSet<_> = games.iter().map(|game| game.initial_position.as_bytes()).collect();
    assert_eq!(openings.len(), games.len());
}

#[test]
fn some_games_start_from_endings_and_closed_structures_unless_there_is_a_book() {
    let folder = tempfile::tempdir().unwrap();
    let [mixed, booked, book] = ["mixed", "booked", "book"].map(|name| folder.path().join(name));
    let starts = |path| {
        let start = |game: &Game| game.initial_position().to_string().parse::<Fen>().unwrap();
        Vec::from_iter(games(&fs::read(path).unwrap()).iter().map(|g| start(g).into_setup().board))
    };
    play(&mixed, 8000);
    let blocked = |board: &Board| {
        ((board.pawns() & board.white()).shift(8) & board.pawns() & board.black()).count()
    };
    assert!(starts(&mixed).iter().any(|board| board.occupied().count() < 12));
    assert!(starts(&mixed).iter().any(|board| blocked(board) > 5));

    fs::write(&book, "4k3/pppppppp/8/8/8/8/PPPPPPPP/4K3 w - -").unwrap();
    succeed(&[&arguments(&booked, "500")[..], &["--openings", text(&book)]].concat());
    assert!(starts(&booked).iter().all(|board| board.occupied() == board.pawns() | board.kings()));
}

#[test]
fn a_damaged_file_is_refused_with_the_offset_and_left_untouched() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("games.vf");
    let mut damaged = play(&path, 200);
    damaged[40..42].copy_from_slice(&[0xff, 0x0f]);
    for (content, cause) in [(&damaged[..], "offset 40"), (b"my notes on chess\n", "offset 0")] {
        fs::write(&path, content).unwrap();
        assert_refused(&arguments(&path, "1"), cause);
        assert_eq!(fs::read(&path).unwrap(), content);
    }
}

#[test]
fn a_running_file_is_locked_and_survives_a_kill() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("games.vf");
    let running = Running::until(&arguments(&path, "100000000"), || length(&path) > 0);
    assert_refused(&arguments(&path, "1"), "another run");
    drop(running);
    assert!(!games(&play(&path, 0)).is_empty());
}

#[cfg(unix)]
#[test]
fn a_failed_write_is_reported_and_leaves_whole_games() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("games.vf");
    let output = crate::support::run_with_file_limit(8, &arguments(&path, "100000000"));
    assert!(output.code == Some(1) && output.stderr.contains("cannot append to"));
    assert!(!games(&fs::read(&path).unwrap()).is_empty());
}
