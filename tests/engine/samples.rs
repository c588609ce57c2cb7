use crate::support::{json, succeed};

/// The arguments of the README's example for a subcommand, as far as its file.
fn example(subcommand: &str) -> Vec<&'static str> {
    let start = format!("derakht {subcommand} ");
    let line = include_str!("../../README.md").lines().find(|line| line.starts_with(&start));
    line.unwrap().split(' ').skip(1).take(2).collect()
}

#[test]
fn the_readme_reviews_a_game_that_the_clone_has() {
    let review = succeed(&[example("review"), vec!["--nodes", "1000"]].concat());
    assert!(review.contains("Morphy"), "{review}");
}

#[test]
fn the_readme_runs_a_suite_that_the_clone_has() {
    let report = json(&[example("suite"), vec!["--depth", "1"]].concat());
    assert_eq!(report["total"], 6);
}
