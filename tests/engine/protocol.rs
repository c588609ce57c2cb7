use crate::support::{KIWIPETE, Uci, script, succeed};

fn best_moves(output: &str) -> Vec<&str> {
    output.lines().filter_map(|line| line.strip_prefix("bestmove ")?.split(' ').next()).collect()
}

#[test]
fn the_manual_lists_exactly_the_options_that_the_engine_declares() {
    let documented: Vec<String> = include_str!("../../docs/options.md")
        .lines()
        .filter(|line| line.starts_with("| `"))
        .map(|row| {
            let cells: Vec<String> = row.split('|').map(|c| c.trim().replace('`', "")).collect();
            let (name, kind, default, range) = (&cells[1], &cells[2], &cells[3], &cells[4]);
            let rest = match kind.as_str() {
                "button" => String::new(),
                "spin" => format!(" default {default} min {}", range.replace(" to ", " max ")),
                "combo" => format!(" default {default} var {}", range.replace(", ", " var ")),
                _ => format!(" default {default}"),
            };
            format!("option name {name} type {kind}{rest}")
        })
        .collect();
    let output = script("uci\n");
    // A tuning build adds its parameters, whose names are in lower case.
    let is_option = |line: &&str| {
        line.strip_prefix("option name ").is_some_and(|name| name.starts_with(char::is_uppercase))
    };
    assert_eq!(output.lines().filter(is_option).collect::<Vec<_>>(), documented);
}

#[test]
fn scripted_searches_are_answered_in_order_and_finish_at_the_end_of_input() {
    let output = script(
        "position fen 6k1/5ppp/8/8/8/8/8/R3K3 w - -\ngo depth 3\n\
         position fen r3k3/8/8/8/8/8/5PPP/6K1 b - -\ngo depth 5\ngo infinite\n",
    );
    assert_eq!(best_moves(&output), ["a1a8", "a8a1", "a8a1"]);
    assert!(output.contains("info depth 5 "));
}

#[test]
fn stop_ends_the_searches_before_it_and_no_later_one() {
    let output = script("go infinite\ngo infinite\nstop\ngo depth 9\n");
    assert_eq!(best_moves(&output).len(), 3);
    assert!(output.lines().rev().nth(1).unwrap().starts_with("info depth 9 "));
}

#[test]
fn isready_waits_for_earlier_commands_but_not_for_a_search() {
    let mut engine = Uci::start();
    let lines = engine.send("uci\ngo infinite").sync();
    assert!(lines.contains(&"uciok".to_owned()));
    assert!(!engine.sync().iter().any(|line| line.starts_with("bestmove")));
    engine.send("stop").until("bestmove");
}

#[test]
fn a_finished_ponder_search_waits_for_ponderhit() {
    let mut engine = Uci::start();
    engine.send("go ponder depth 2").until("info depth 2");
    assert!(engine.sync().is_empty());
    // lichess-bot reads only what comes after the hit.
    let lines = engine.send("ponderhit").until("bestmove");
    assert!(lines[0].contains(" score ") && lines[1].contains(" ponder "), "{lines:?}");
}

#[test]
fn a_clock_that_has_run_out_ends_a_ponder_search_only_at_ponderhit() {
    let mut engine = Uci::start();
    let pondered = engine.send("go ponder wtime 1 btime 1").until("info depth 12");
    assert!(!pondered.iter().any(|line| line.starts_with("bestmove")));
    engine.send("ponderhit").until("bestmove");
}

#[test]
fn quit_lets_perft_finish() {
    assert!(script("go perft 4\nquit\n").ends_with("\n\nNodes searched: 197281\n\n"));
}

#[test]
fn multipv_comes_in_whole_batches_even_when_cut_short() {
    let mut engine = Uci::start();
    engine.set("MultiPV", 40);
    for (nodes, least_batches) in [(1, 1), (30_000, 3)] {
        let search = engine.go(&format!("fen {KIWIPETE}"), &format!("nodes {nodes}"));
        assert!(search.0.len() > 40 * least_batches, "{search:?}");
        for batch in search.0[..search.0.len() - 1].chunks(40) {
            let depth = batch[0].split(' ').nth(2).unwrap();
            assert_eq!(batch.len(), 40);
            for (rank, line) in (1..).zip(batch) {
                assert!(line.starts_with(&format!("info depth {depth} ")), "{line}");
                assert!(line.contains(&format!(" multipv {rank} ")), "{line}");
            }
        }
    }
}

#[test]
fn castling_is_spelt_by_the_option_even_if_that_comes_after_the_position() {
    let mut engine = Uci::start();
    assert_eq!(engine.go("fen 8/8/4Q3/8/8/5k2/4N3/4K2R w K -", "depth 3").best_move(), "e1g1");
    let lines = engine.set("UCI_Chess960", "true").send("go depth 3").until("bestmove");
    assert_eq!(lines[lines.len() - 1], "bestmove e1h1");
}

#[test]
fn d_shows_the_fen_the_key_and_the_checkers() {
    let output = script("d\nposition startpos moves e2e4 f7f6 d1h5\nd\n");
    assert!(output.contains("Key: 463B96181691FC9C\nCheckers:\n"));
    assert!(
        output.contains("Fen: rnbqkbnr/ppppp1pp/5p2/7Q/4P3/8/PPPP1PPP/RNB1KBNR b KQkq - 1 2\n")
    );
    assert!(output.ends_with("Checkers: h5\n"));
}

#[test]
fn every_reply_has_its_last_line_even_after_a_rejected_position() {
    for (command, end) in [("d", "Checkers:"), ("eval", "Final eval"), ("go perft 1", "Nodes")] {
        for (moves, is_rejected) in [("e2e4", false), ("e2e5", true)] {
            let reply = script(&format!("position startpos moves {moves}\n{command}\n"));
            assert!(reply.trim_end().lines().last().unwrap().starts_with(end), "{reply}");
            assert_eq!(reply.contains("ERROR there is no position"), is_rejected);
        }
    }
}

#[test]
fn flip_exchanges_the_colours() {
    let reply = script("position fen 4k3/8/8/3pP3/8/8/8/4K2R w K d6 0 9\nflip\nd\n");
    assert!(reply.contains("Fen: 4k2r/8/8/8/3Pp3/8/8/4K3 b k d3 0 9"), "{reply}");
}

#[test]
fn the_name_tells_one_network_from_another() {
    let mut engine = Uci::start();
    let embedded = engine.send("uci").until("uciok").remove(0);
    let other = engine.set("EvalFile", "tests/data/version-1.nnue").send("uci").until("uciok");
    assert!(other[0].starts_with("id name Derakht ") && other[0] != embedded);
    assert!(succeed(&["--version"]).contains(embedded.rsplit(' ').next().unwrap()));
}

#[test]
fn bench_counts_the_same_nodes_whatever_came_before() {
    let direct = succeed(&["bench", "4"]);
    let words: Vec<&str> = direct.split_whitespace().collect();
    assert!(matches!(words[..], [_, "nodes", nps, "nps"] if nps.parse::<u64>().is_ok()));
    let after_use = script("setoption name MultiPV value 3\ngo depth 5\nbench 4\n");
    assert!(after_use.lines().last().unwrap().starts_with(&format!("{} nodes ", words[0])));
}

#[test]
fn help_lists_the_commands_and_a_pipe_gets_no_greeting() {
    assert_eq!(script(""), "");
    assert!(script("help\n").contains("go perft N"));
    assert!(succeed(&["help"]).contains("Usage:"));
}
