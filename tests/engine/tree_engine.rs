use serde_json::Value;

use crate::{
    support::{KIWIPETE, assert_refused, json, succeed},
    tree::POISONED_PAWN,
};

fn arguments<'a>(fen: &'a str, depth: &'a str, more: &[&'a str]) -> Vec<&'a str> {
    [&["tree", "chess", fen, "--algorithm", "engine", "--depth", depth], more].concat()
}

fn page(fen: &str, depth: &str, more: &[&str]) -> (usize, Value) {
    let html = succeed(&arguments(fen, depth, &[&["--draw", "html"], more].concat()));
    let data = html.split("application/json\">").nth(1).unwrap().split("</script>").next().unwrap();
    (html.len(), serde_json::from_str(data).unwrap())
}

fn list<'a>(node: &'a Value, key: &str) -> &'a [Value] {
    node[key].as_array().unwrap()
}

#[test]
fn a_recorded_search_is_the_plain_one() {
    for fen in ["startpos", KIWIPETE, "8/2p5/3p4/KP5r/1R3p1k/8/4P1P1/8 b", "7k/8/5K2/8/8/8/8/6R1 w"]
    {
        let recorded = json(&arguments(fen, "10", &[]));
        let plain = json(&["analyse", fen, "--depth", "10", "--white"]);
        assert_eq!(
            [&recorded["nodes"], &recorded["score"], &recorded["line"]],
            [&plain["nodes"], &plain["score"], &plain["lines"][0]["moves"]]
        );
    }
}

#[test]
fn the_summary_counts_each_kind_of_rule() {
    let rules = &json(&arguments(KIWIPETE, "11", &[]))["rules"];
    for (group, names) in [
        ("nodes_ended", &["table", "null_move", "reverse_futility", "stand_pat"][..]),
        ("moves_skipped", &["futility", "exchange", "late_move", "beta_cut_off"]),
        ("searches_changed", &["reduction", "re_search", "singular_extension"]),
    ] {
        assert!(names.iter().all(|name| rules[group][name].as_u64() > Some(0)), "{rules}");
    }
}

/// Returns how many nodes it has checked.
fn assert_moves_are_accounted_for(node: &Value) -> usize {
    let children = list(node, "children");
    let searched = children.iter().filter(|child| !child["standing"].is_null());
    let skipped = list(node, "cuts").iter().flat_map(|cut| list(cut, "moves"));
    let mut moves: Vec<_> =
        searched.map(|child| &child["move"]).chain(skipped).map(Value::to_string).collect();
    let count = moves.len();
    moves.sort();
    moves.dedup();
    assert_eq!(moves.len(), count, "{moves:?}");
    if node["ending"]["name"] == "beta cut-off" {
        assert!(children.last().unwrap()["isPreferred"] == true && count > 0);
    }
    1 + children.iter().map(assert_moves_are_accounted_for).sum::<usize>()
}

#[test]
fn each_move_is_either_searched_or_skipped_for_one_reason() {
    let (_, data) = page(KIWIPETE, "6", &["--max-nodes", "100000"]);
    assert!(assert_moves_are_accounted_for(&data["root"]) > 100);
    let (_, data) = page("startpos", "5", &["--line", "a3"]);
    let searches = list(&data["root"], "children");
    assert!(!searches.is_empty() && searches.iter().all(|node| node["move"] == "a3"));
}

#[test]
fn a_deep_page_stays_small_and_keeps_the_best_line() {
    // How large a last pass is depends on the network, so look for one that overflows a page.
    let overflows = |depth: &String| {
        page("startpos", depth, &["--max-nodes", "100000"]).1["captions"]
            .to_string()
            .contains("5 MB")
    };
    let depth = (14..20).map(|depth| depth.to_string()).find(overflows).unwrap();
    let line = json(&arguments("startpos", &depth, &[]))["line"].as_array().unwrap().len();
    for limit in ["100", "100000"] {
        let (bytes, data) = page("startpos", &depth, &["--max-nodes", limit]);
        let best = |node: &&Value| node["isOnBestLine"] == true;
        let drawn = std::iter::successors(Some(&data["root"]), |node| {
            list(node, "children").iter().find(best)
        });
        assert!(bytes < 5_000_000 && data["captions"].to_string().contains("Cut to"));
        assert_eq!(drawn.count(), line + 1);
    }
}

#[test]
fn every_format_gives_window_depth_and_reasons() {
    for format in ["text", "dot", "svg"] {
        let drawing = succeed(&arguments(POISONED_PAWN, "3", &["--draw", format]));
        for part in ["[-∞, +∞]", "depth 3", "→ moves done", "Nodes ended", "stand pat"] {
            assert!(drawing.contains(part), "no {part} in {drawing}");
        }
    }
}

#[test]
fn a_line_that_was_not_searched_says_why() {
    let drawing =
        succeed(&arguments(POISONED_PAWN, "1", &["--draw", "text", "--line", "Qxd5 Kf7"]));
    assert!(drawing.contains("The line's Kf7 was not searched."), "{drawing}");
    assert_refused(&["tree", "tic-tac-toe", "--algorithm", "engine"], "only to chess");
    assert_refused(&arguments("startpos", "0", &[]), "at least 1");
}
