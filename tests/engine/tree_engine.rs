use std::{collections::BTreeSet, iter::successors};

use serde_json::{Value, json};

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
        assert!(bytes < 5_000_000 && data["captions"].to_string().contains("Cut to"));
        assert_eq!(marked_line(&data["root"]).len(), line);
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

fn moves_of<'a>(nodes: impl IntoIterator<Item = &'a Value>) -> Vec<&'a str> {
    nodes.into_iter().map(|node| node["move"].as_str().unwrap()).collect()
}

fn marked_line(root: &Value) -> Vec<&str> {
    let is_best = |node: &&Value| node["isOnBestLine"] == true;
    moves_of(successors(Some(root), |node| list(node, "children").iter().find(is_best)).skip(1))
}

/// The lines to the moves that are left out.
fn hidden_lines(node: &Value) -> Vec<Vec<&str>> {
    let own = list(node, "hidden").iter().map(|name| vec![name.as_str().unwrap()]);
    let below = list(node, "children").iter().flat_map(|child| {
        hidden_lines(child).into_iter().map(move |line| [moves_of([child]), line].concat())
    });
    own.chain(below).collect()
}

fn has_line(node: &Value, line: &[&str]) -> bool {
    line.split_first().is_none_or(|(mv, rest)| {
        list(node, "children").iter().any(|child| child["move"] == *mv && has_line(child, rest))
    })
}

#[test]
fn every_root_move_is_drawn_or_else_named() {
    for (fen, count) in [("startpos", 20), (KIWIPETE, 48)] {
        for limit in ["200", "10"] {
            let root = &page(fen, "12", &["--max-nodes", limit]).1["root"];
            let mut moves = BTreeSet::from_iter(moves_of(list(root, "children")));
            assert_eq!(moves.len() == count, limit == "200");
            moves.extend(list(root, "hidden").iter().filter_map(Value::as_str));
            assert_eq!(moves.len(), count);
        }
    }
}

#[test]
fn a_line_draws_any_branch_that_was_left_out() {
    let (_, data) = page("startpos", "12", &["--max-nodes", "1000"]);
    let lines = hidden_lines(&data["root"]);
    for kind in ["Nf3", "pass", "without"] {
        let line = lines.iter().rfind(|line| line.join(" ").contains(kind)).unwrap();
        let (_, data) = page("startpos", "12", &[&["--line"], &line[..]].concat());
        assert!(has_line(&data["root"], line), "{line:?}");
    }
    for (line, cause) in [("e4 f6 Qh5 pass", "in check"), ("without", "not a legal move")] {
        assert_refused(&arguments("startpos", "1", &["--draw", "text", "--line", line]), cause);
    }
}

#[test]
fn a_mate_is_drawn_in_the_pass_that_found_it() {
    for (fen, mate, plies) in [
        ("6k1/5ppp/8/8/8/8/8/R3K3 w", "#1", 1),
        ("r3k3/8/8/8/8/8/5PPP/6K1 b", "#1", 1),
        ("7k/8/5K2/8/8/8/8/6R1 w", "#2", 3),
        ("4r2k/6pp/8/6N1/2Q5/8/6PP/6K1 w", "#4", 7),
        // The prover finds Morphy's zugzwang before the search does.
        ("kbK5/pp6/1P6/8/8/8/8/R7 w", "#2", 3),
    ] {
        let (_, data) = page(fen, "12", &[]);
        let line = marked_line(&data["root"]);
        assert!(data["root"]["value"] == mate && data["bestLine"] == json!(line), "{fen}");
        assert!(line.len() == plies && line[plies - 1].ends_with('#'), "{line:?}");
    }
}
