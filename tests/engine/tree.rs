use serde_json::json;

use crate::support::{assert_refused, json, succeed};

pub const POISONED_PAWN: &str = "4k3/8/4p3/3p4/8/8/8/3QK3 w - - 0 1";

#[test]
fn every_algorithm_finds_tic_tac_toe_drawn() {
    let solve = |algorithm| json(&["tree", "tic-tac-toe", "--algorithm", algorithm]);
    for algorithm in ["minimax", "negamax"] {
        let result = solve(algorithm);
        assert!(result["value"] == 0 && result["nodes"] == 549_946 && result["leaves"] == 255_168);
    }
    let pruned = solve("alpha-beta");
    assert!(
        pruned["value"] == 0
            && pruned["nodes"] == 18_297
            && pruned["line"].as_array().unwrap().len() == 9
    );
    assert_eq!(solve("max-n")["value"], json!([0, 0]));
}

#[test]
fn the_value_is_the_first_players_whoever_moves() {
    for algorithm in ["minimax", "negamax", "alpha-beta"] {
        let result = json(&["tree", "tic-tac-toe", "X.O/.X./...", "--algorithm", algorithm]);
        assert!(result["value"] == 0 && result["line"][0] == "c1");
        let result = json(&["tree", "tic-tac-toe", "XO./.X./...", "--algorithm", algorithm]);
        assert_eq!(result["value"], 100);
    }
}

#[test]
fn quiescence_sees_the_recapture_beyond_the_horizon() {
    let search = ["tree", "chess", POISONED_PAWN, "--depth", "1"];
    assert_eq!(json(&search)["line"][0], "d1d5");
    assert_ne!(json(&[&search[..], &["--quiescence"]].concat())["line"][0], "d1d5");
}

#[test]
fn a_slide_shows_the_recapture_beyond_the_horizon() {
    for algorithm in ["minimax", "negamax", "alpha-beta", "ordered", "max-n"] {
        let search = ["tree", "chess", POISONED_PAWN, "--depth", "1", "--quiescence"];
        let drawing =
            succeed(&[&search[..], &["--algorithm", algorithm, "--draw", "svg"]].concat());
        assert!(["Qxd5", "exd5", "stand pat"].iter().all(|mv| drawing.contains(mv)), "{algorithm}");
    }
}

#[test]
fn a_picture_fits_a_slide_unless_the_nodes_are_given() {
    let fits = |arguments: &str| {
        let drawing =
            succeed(&format!("tree {arguments} --draw svg").split(' ').collect::<Vec<_>>());
        let view = drawing.split("viewBox=\"0 0 ").nth(1).unwrap().split('"').next().unwrap();
        let size: Vec<f32> = view.split(' ').map(|number| number.parse().unwrap()).collect();
        size[0] <= 1920.0 && size[1] <= 1080.0
    };
    let searches =
        ["chess --depth 2", "chess --algorithm engine --depth 9", "tic-tac-toe", "three-player"];
    assert_eq!(searches.map(fits), [true; 4]);
    assert!(!fits("chess --depth 2 --max-nodes 200"));
}

#[test]
fn a_winner_hurries_and_a_loser_holds_out() {
    for algorithm in ["minimax", "negamax", "alpha-beta", "ordered", "max-n"] {
        let line =
            |rows| json(&["tree", "tic-tac-toe", rows, "--algorithm", algorithm])["line"].clone();
        assert_eq!(line(".O./XX./.O."), json!(["c2"]));
        let lost = line("XO./.X./...");
        assert!(lost[0] == "c1" && lost.as_array().unwrap().len() == 4, "{algorithm}: {lost}");
    }
}

#[test]
fn a_named_line_is_drawn_alone_from_a_root_that_is_a_fen() {
    let drawing =
        succeed(&["tree", "chess", "--depth", "3", "--draw", "text", "--line", "1. a3 a7a6"]);
    assert!(drawing.contains("\nrnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR w KQkq - 0 1 *"));
    assert!(
        drawing.contains("\n└─ a3") && drawing.contains("\n   └─ a6") && drawing.contains("─ Ra2")
    );
    assert_refused(
        &["tree", "tic-tac-toe", "--draw", "text", "--line", "a1 a1"],
        "not a legal move",
    );
}

#[test]
fn every_format_names_what_it_left_out_and_the_line_for_it() {
    for format in ["text", "dot", "svg"] {
        let drawing =
            succeed(&["tree", "values", "((1,2),(3,4))", "--max-nodes", "3", "--draw", format]);
        for part in ["Not drawn after a: a, b.", "To draw a, use --line a a"] {
            assert!(drawing.contains(part), "no {part} in {drawing}");
        }
    }
}

#[test]
fn negamax_keeps_the_movers_view_past_the_horizon() {
    let search = ["tree", "chess", POISONED_PAWN, "--depth", "1", "--quiescence", "--draw", "text"];
    let values = |algorithm| {
        let more = ["--algorithm", algorithm, "--line", "Qxd5 stand pat"];
        let drawing = succeed(&[&search[..], &more].concat());
        let after = |label| drawing.split(label).nth(1).unwrap()[..5].parse::<f32>().unwrap();
        [after("Min (Black): "), after("stand pat  leaf: ")]
    };
    let [for_white, standing] = values("minimax");
    assert_eq!(values("negamax"), [-for_white, standing]);
}

#[test]
fn a_mated_root_says_who_has_won() {
    for algorithm in ["minimax", "negamax", "alpha-beta", "max-n", "engine"] {
        let result = |fen| succeed(&["tree", "chess", fen, "--algorithm", algorithm]);
        assert!(result("R5k1/5ppp/8/8/8/8/8/4K3 b").starts_with("Value: won for White"));
        assert!(result("4k3/8/8/8/8/8/5PPP/r5K1 w").starts_with("Value: lost for White"));
    }
}

#[cfg(unix)]
#[test]
fn ctrl_c_stops_the_captures_of_a_single_leaf() {
    use std::{
        io::{BufRead, BufReader},
        process::{Command, Stdio},
    };

    use nix::{sys::signal, unistd::Pid};

    use crate::{running::Running, support::BINARY};
    let queens = "k7/pp6/1qQqQqQ1/1QqQqQq1/1qQqQqQ1/8/6PP/7K w";
    let mut command = Command::new(BINARY);
    command.args(["tree", "chess", queens, "--depth", "0", "--quiescence"]).stderr(Stdio::piped());
    let running = Running::spawn(&mut command);
    let mut errors = BufReader::new(running.child().stderr.take().unwrap()).lines();
    assert!(errors.next().unwrap().unwrap().contains("nodes"));
    signal::kill(Pid::from_raw(running.child().id() as i32), signal::SIGINT).unwrap();
    assert!(errors.last().unwrap().unwrap().contains("interrupted"));
}

#[test]
fn a_drawing_shows_levels_bounds_the_best_line_and_cut_offs() {
    let draw = |format| succeed(&["tree", "tic-tac-toe", "XOX/.O./.X.", "--draw", format]);
    for format in ["text", "dot", "svg"] {
        let drawing = draw(format);
        for part in ["Max (X)", "Min (O)", "≤ -100", "cut off", "α 0 ≥ β 0"] {
            assert!(drawing.contains(part), "no {part} in {drawing}");
        }
        assert!(!drawing.contains("Cut to"));
    }
}

#[test]
fn a_large_tree_is_drawn_within_the_limit_and_says_so() {
    for (limit, drawn) in [("200", 82), ("81", 10), ("5", 5)] {
        let arguments =
            ["tree", "tic-tac-toe", "--algorithm", "minimax", "--depth", "4", "--draw", "text"];
        let drawing = succeed(&[&arguments[..], &["--max-nodes", limit]].concat());
        assert_eq!(drawing.matches("─ ").count() + 1, drawn);
        assert!(
            drawing.contains(&format!("Cut to {drawn} of 3610 nodes"))
                && drawing.contains("─ b2 *")
        );
    }
}

#[test]
fn the_comparison_orders_the_algorithms() {
    let comparison = json(&["tree", "chess", "--compare", "--depth", "3"]);
    let count = |key: &str| comparison["depths"][2][key].as_u64().unwrap();
    assert_eq!((count("minimax"), count("best_case")), (8902, 449));
    assert!(
        count("ordered") < count("alpha_beta")
            && count("alpha_beta") < 8902
            && count("engine_nodes") > 20
    );
}

#[test]
fn what_does_not_fit_is_refused() {
    assert_refused(&["tree", "three-player", "--algorithm", "alpha-beta"], "use --algorithm max-n");
    assert_refused(&["tree", "three-player", "--compare"], "two players");
    assert_refused(&["tree", "tic-tac-toe", "--quiescence"], "only to chess");
    assert_refused(&["tree", "tic-tac-toe", "XX./.../..."], "taken turns");
    assert_refused(&["tree", "tic-tac-toe", "X../..."], "3 rows of 3");
    assert_refused(&["tree", "tic-tac-toe", "XOY/.../..."], "X, O or a dot");
    assert_refused(&["tree", "chess", "X.O/.X./..."], "bad FEN");
}

#[test]
fn small_trees_are_counted_exactly() {
    let games = json(&["complexity", "tic-tac-toe"]);
    assert!(
        games["estimate"] == 255_168 && games["standard_error"] == 0 && games["positions"] == 5478
    );
    assert_eq!(json(&["complexity", "chess", "--plies", "3"])["estimate"], 8902);
}

#[test]
fn chess_at_13_plies_is_estimated_within_one_percent() {
    let estimate = json(&["complexity", "chess", "--plies", "13"])["estimate"].as_f64().unwrap();
    assert!((estimate / 1_981_066_775_000_396_239.0 - 1.0).abs() < 0.01, "{estimate}");
}

#[test]
fn an_estimate_too_large_for_a_number_keeps_its_logarithm_on_any_threads() {
    let long = |threads| {
        json(&["complexity", "chess", "--plies", "900", "--samples", "300", "--threads", threads])
    };
    let result = long("1");
    assert!(result["estimate"].is_null() && result["standard_error"].is_null());
    assert!(result["log10_estimate"].as_f64().unwrap() > 308.0);
    assert_eq!(long("3"), result);
}
