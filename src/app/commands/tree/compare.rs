//! `derakht tree --compare`

use std::io::Write;

use anyhow::Result;
use serde_json::{Value, json};

use super::{
    Algorithm, Args, GameName, Problem, engine,
    onlooker::{Onlooker, solve},
};
use crate::{
    Handle,
    app::{
        args::name_of,
        drawing::{Board, Shown},
    },
};

pub fn run<G: Shown>(
    args: &Args,
    &Problem { ref game, depth: last_depth, .. }: &Problem<G>,
    handle: &Handle,
    out: &mut dyn Write,
) -> Result<()> {
    let leaves = |depth, algorithm| {
        solve(game, depth, algorithm, &mut Onlooker::new(handle, None))
            .map(|solution| solution.leaves)
    };
    // A tree of values has no estimates to stop at.
    let first_depth = if args.game == GameName::Values { last_depth.max(1) } else { 1 };
    let mut rows = Vec::new();
    for depth in first_depth..=last_depth {
        let all = leaves(depth, Algorithm::Minimax)?;
        // Knuth and Moore's minimal tree, for the branching factor that gives as many leaves.
        let power = |plies: u32| (all as f64).powf(f64::from(plies) / f64::from(depth));
        let mut row = vec![
            ("depth", u64::from(depth)),
            ("minimax", all),
            ("alpha_beta", leaves(depth, Algorithm::AlphaBeta)?),
            ("ordered", leaves(depth, Algorithm::Ordered)?),
            ("best_case", (power(depth.div_ceil(2)) + power(depth / 2) - 1.0).round() as u64),
        ];
        if let Board::Chess(position) = game.board() {
            row.push((
                "engine_nodes",
                engine::search(&position, depth, handle, &mut |_| {})?.nodes,
            ));
        }
        if args.json {
            rows.push(Value::from_iter(row));
            continue;
        }
        if depth == first_depth {
            writeln!(
                out,
                "Leaves visited. The best case is about b^(d/2), for b moves at each of d plies.\n"
            )?;
            let heading = |(name, _): &(&str, u64)| name.replace("a_b", "a-b").replace('_', " ");
            writeln!(out, "{}", columns(row.iter().map(heading)))?;
        }
        writeln!(out, "{}", columns(row.iter().map(|(_, count)| count.to_string())))?;
    }
    if args.json {
        writeln!(out, "{:#}", json!({ "game": name_of(args.game), "depths": rows }))?;
    }
    Ok(())
}

/// The first column holds only the depth, so it is narrower.
fn columns(cells: impl Iterator<Item = String>) -> String {
    cells.map(|cell| format!("{cell:>13}")).collect::<String>().split_off(8)
}
