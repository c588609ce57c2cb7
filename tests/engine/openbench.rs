use std::{fs, io::Write};

use crate::support::{assert_refused, run, shared_data, succeed, text};

fn genfens(arguments: &str) -> Vec<String> {
    let output = succeed(&[&format!("genfens {arguments}"), "quit"]);
    output
        .lines()
        .map(|line| line.strip_prefix("info string genfens ").unwrap_or(line).to_owned())
        .collect()
}

#[test]
fn genfens_gives_whole_fens_that_depend_on_the_seed() {
    let fens = genfens("8 seed 18446744073709551615 book None extra words ");
    assert!(fens.len() == 8 && fens.iter().all(|fen| fen.split(' ').count() == 6));
    assert_eq!(genfens("8 seed 18446744073709551615 book None"), fens);
    assert!(genfens("8 seed 18446744073709551614 book None").iter().all(|fen| !fens.contains(fen)));
}

#[test]
fn genfens_starts_from_a_book_even_a_lopsided_one() {
    let folder = tempfile::tempdir().unwrap();
    let book = folder.path().join("my book.epd");
    fs::write(&book, "4k3/8/8/8/8/8/PPPPPPPP/4K3 w - - c0 \"won\";\r\n").unwrap();
    let fens = genfens(&format!("2 seed 1 book {} extra", book.display()));
    assert!(
        fens.len() == 2
            && fens.iter().all(|fen| fen.matches('P').count() == 8 && !fen.contains('p'))
    );
    fs::write(&book, "[Event \"?\"]\n\n1. e4 d5 2. exd5 Qxd5 3. Nc3 Qxd2+ 4. Qxd2 *\n").unwrap();
    assert!(
        !genfens(&format!("1 seed 1 book {}", book.display()))[0]
            .split(' ')
            .next()
            .unwrap()
            .contains('q')
    );
}

#[test]
fn a_failure_of_genfens_shows_in_the_exit_status() {
    assert_refused(&["genfens 2 seed 1 book absent.epd", "quit"], "the book \"absent.epd\"");
    assert_refused(&["genfens two", "quit"], "genfens needs");
}

#[test]
fn import_names_what_it_cannot_use() {
    let folder = tempfile::tempdir().unwrap();
    let [input, games] = ["games.pgn", "games.vf"].map(|name| folder.path().join(name));
    let import = ["import", text(&input), "--out", text(&games)];
    let game = "[White \"a\"]\n[Result \"1-0\"]\n\ne4 {+0.31} e5 {-0.20} Nf3 {+0.25} 1-0\n\n";
    fs::write(&input, game).unwrap();
    assert_refused(&[&import[..], &["--player", "b"]].concat(), "the players are \"a\"");

    fs::write(&input, [game, &game[..game.len() - 18]].concat()).unwrap();
    let finished = run(&import);
    assert!(finished.code == Some(1) && finished.stdout.starts_with("Imported 1 games"));
    assert!(finished.stderr.contains("game 2, line 9: the game is cut off"), "{}", finished.stderr);
}

#[test]
fn arguments_may_be_uci_commands_but_a_typo_is_refused() {
    let output = succeed(&["position fen 6k1/5ppp/8/8/8/8/8/R3K3 w - -", "go depth 3"]);
    assert!(output.ends_with("bestmove a1a8\n"));
    assert_refused(&["prft", "3"], "perft");
}

#[test]
fn help_has_examples_and_version_names_the_network() {
    let help = succeed(&["--help"]);
    let listed = |heading| {
        let rows = help.lines().skip_while(move |line| *line != heading).skip(1);
        Vec::from_iter(rows.map_while(|line| line.split_whitespace().next()))
    };
    let (for_players, for_training) = (listed("Commands:"), listed("Commands for training:"));
    assert_eq!(for_players[..3], ["play", "analyse", "review"]);
    assert_eq!(for_training[..6], ["selfplay", "import", "salvage", "tune", "train", "calibrate"]);
    let subcommands = for_players.into_iter().chain(for_training).filter(|&name| name != "help");
    for name in subcommands {
        assert!(succeed(&[name, "--help"]).contains(&format!(":\n  derakht {name}")), "{name}");
    }
    assert!(succeed(&["--version"]).contains("(network "));
}

#[test]
fn plain_compressed_and_utf_16_games_import_alike_and_train() {
    let game = |last| {
        format!("[Result \"1-0\"]\n\ne4 {{+0.31/14}} e5 {{-0.20/13}} {last} {{+0.25/14}} 1-0\n\n")
    };
    let pgn = ["Nf3", "Nc3", "Bc4"].map(game).concat() + "[Result \"1-0\"]\n\n1. d4 d5 1-0\n";
    let mut compressed = bzip2::write::BzEncoder::new(Vec::new(), bzip2::Compression::fast());
    compressed.write_all(pgn.as_bytes()).unwrap();
    let compressed = compressed.finish().unwrap();
    let utf16 = format!("\u{feff}{}", pgn.replace('\n', "\r\n"))
        .encode_utf16()
        .flat_map(u16::to_le_bytes)
        .collect();

    let folder = tempfile::tempdir().unwrap();
    let [input, games, net] = ["games.pgn", "games.vf", "net"].map(|name| folder.path().join(name));
    let import = ["import", text(&input), "--out", text(&games)];
    let mut stored = Vec::new();
    for content in [pgn.into_bytes(), compressed.clone(), utf16] {
        fs::write(&games, "").unwrap();
        fs::write(&input, content).unwrap();
        assert_eq!(
            succeed(&import),
            "Imported 3 games with 9 trainable positions.\nSkipped 1 with no engine scores.\n"
        );
        stored.push(fs::read(&games).unwrap());
    }
    assert!(stored.iter().all(|bytes| bytes.len() == 3 * 48 && *bytes == stored[0]));
    assert!(
        succeed(&["train", text(&games), "--out", text(&net), "--epochs", "1"])
            .contains("on 9 positions")
    );
    assert!(succeed(&["calibrate", text(&games)]).contains("even_chance: ["));

    fs::write(&input, &compressed[..compressed.len() / 2]).unwrap();
    assert_refused(&import, "cannot read");
    assert_refused(&["import", text(&games), "--out", text(&net)], "damaged");
}

#[test]
#[ignore = "needs ../shared/data"]
fn only_the_engine_games_among_the_public_ones_import() {
    let folder = tempfile::tempdir().unwrap();
    for entry in fs::read_dir(shared_data("pgn")).unwrap() {
        let path = entry.unwrap().path();
        let finished =
            run(&["import", text(&path), "--out", text(&folder.path().join("games.vf"))]);
        let expected = match path.file_stem().unwrap().to_str().unwrap() {
            "cutechess-fischerrandom" => "Imported 4 games",
            "stockfish-learning" => "Imported 1 games",
            "twic1599" => "Skipped 110 with no engine scores",
            _ => "Imported 0 games",
        };
        assert!(
            finished.code == Some(0) && finished.stdout.contains(expected),
            "{path:?}: {}",
            finished.stdout
        );
    }
}
