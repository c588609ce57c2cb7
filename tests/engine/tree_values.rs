use serde_json::json;

use crate::support::{assert_refused, json, succeed};

const TEXTBOOK: &str = "((3,12,8),(2,4,6),(14,5,2))";

#[test]
fn the_textbooks_tree_is_worth_three() {
    for (algorithm, leaves) in [("minimax", 9), ("negamax", 9), ("alpha-beta", 7), ("ordered", 5)] {
        let result = json(&["tree", "values", TEXTBOOK, "--algorithm", algorithm]);
        assert!(result["value"] == 3 && result["leaves"] == leaves, "{result}");
    }
    let drawing = succeed(&["tree", "values", TEXTBOOK, "--draw", "text"]);
    assert!(drawing.contains("b  Min: ≤ 2") && drawing.contains("cut off by α 3 ≥ β 2: b c"));
    assert_eq!(json(&["tree", "values", TEXTBOOK, "--compare"])["depths"][0]["best_case"], 5);
}

#[test]
fn a_tree_may_be_uneven_and_written_in_several_ways() {
    for text in ["(-4,((1,7),9),(2,8))", "[ −4, [[1, +7], 9], [2, 8] ]", "(-4 ((1 7) 9) (2 8))"] {
        let result = json(&["tree", "values", text]);
        assert!(result["value"] == 7 && result["line"] == json!(["b", "a", "b"]), "{result}");
    }
}

#[test]
fn payoffs_are_searched_by_max_n() {
    let parentheses = "(((1,2,6),(4,3,3)),((6,1,2),((7,4,1),(5,2,5))))";
    let results = [
        json(&["tree", "values", parentheses, "--algorithm", "max-n"]),
        json(&["tree", "values", "(([1,2,6],[4,3,3]),([6,1,2],([7,4,1],[5,2,5])))"]),
        json(&["tree", "values", "[[(1,2,6),(4,3,3)],[(6,1,2),[(7,4,1),(5,2,5)]]]"]),
    ];
    assert!(results.iter().all(|result| result["value"] == json!([5, 2, 5])), "{results:?}");
    assert_refused(&["tree", "values", "([1,2],[3,0])", "--algorithm", "minimax"], "zero-sum");
}

#[test]
fn a_slip_is_pointed_at() {
    for (text, cause) in [
        ("((3,12),(2 4))", "a comma or ) is missing at character 12: \"((3,12),(2 ▶4))\""),
        ("((3,12),(2,4)", "a ) is missing at character 14"),
        ("((3,12),(2,4)))", "already ended at character 15"),
        ("(3,,4)", "a value is missing at character 4"),
        ("(3,())", "a value is missing at character 5"),
        ("(3,1.5)", "(3,▶1.5)"),
        ("(3,-2147483648)", "whole number"),
        ("([1,2,3],[4,5])", "([1,2,3],▶[4,5])"),
        ("([1,2],3)", "([1,2],▶3)"),
        (&"(".repeat(10_000), "deeper than 64"),
    ] {
        assert_refused(&["tree", "values", text], cause);
    }
    assert_refused(&["tree", "values", TEXTBOOK, "--depth", "1"], "at least 2");
    assert_refused(&["tree", "values"], "needs a tree");
}
