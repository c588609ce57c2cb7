//! `derakht tree` with one of the classic algorithms.

use std::io::Write;

use anyhow::{Result, ensure};

use super::{
    Algorithm, Args, Problem, compare,
    finding::{Finding, players},
    onlooker::{Onlooker, solve},
};
use crate::{
    Handle,
    app::{
        args::name_of,
        drawing::{Recorder, Shown},
        signals::stop_on_interrupt,
    },
    game_tree::searches::{Payoffs, max_n_node, pays_more},
};

const FASTEST_WIN: &str =
    "All wins are worth the same, so the search keeps the first. The best line is the fastest.";
const OWN_VIEW: &str = "Each node's value is its mover's.";
const PAST_HORIZON: &str = "Past the horizon, the search is alpha-beta.";
const WHITES_VIEW: &str = "The values there are White's.";

pub fn run<G: Shown>(args: &Args, problem: &Problem<G>, out: &mut dyn Write) -> Result<()> {
    let Problem { game, depth, is_zero_sum, .. } = problem;
    let default = if *is_zero_sum { Algorithm::AlphaBeta } else { Algorithm::MaxN };
    let algorithm = args.algorithm.unwrap_or(default);
    ensure!(
        *is_zero_sum || !args.compare,
        "--compare needs a zero-sum game for two players, since alpha-beta does"
    );
    ensure!(
        *is_zero_sum || algorithm == Algorithm::MaxN,
        "{} needs a zero-sum game for two players: use --algorithm max-n",
        name_of(algorithm)
    );
    let handle = &stop_on_interrupt()?;
    if args.compare {
        return compare::run(args, problem, handle, out);
    }

    let is_negamax = algorithm == Algorithm::Negamax;
    let recorder =
        args.draw.map(|_| Recorder::new(args.selection(&problem.line), game.units(), is_negamax));
    let mut watcher = Onlooker::new(handle, recorder);
    let solution = solve(game, *depth, algorithm, &mut watcher)?;
    let recorder = { watcher }.recorder;
    let line = fastest(problem, &solution.line, handle)?;
    let finding = Finding {
        algorithm,
        depth: *depth,
        values: solution.value,
        units: game.units(),
        players: players(game),
        line: (line.iter().map(ToString::to_string).collect(), follow(game, &line).0),
        nodes: solution.nodes,
        leaves: solution.leaves,
    };

    if let Some((format, recorder)) = args.draw.zip(recorder) {
        let mut picture = recorder.into_picture(finding.line.1.clone());
        let extent =
            if problem.reaches_end { "the end".to_owned() } else { format!("depth {depth}") };
        let quiescence = if args.quiescence { " with quiescence" } else { "" };
        picture.title =
            format!("{} to {extent}{quiescence}: {}", name_of(algorithm), finding.value());
        let has_window = matches!(algorithm, Algorithm::AlphaBeta | Algorithm::Ordered);
        let notes = [
            (is_negamax, OWN_VIEW),
            (args.quiescence && !has_window, PAST_HORIZON),
            (args.quiescence && algorithm == Algorithm::MaxN, WHITES_VIEW),
            (line != solution.line, FASTEST_WIN),
        ];
        picture.notes.extend(notes.iter().filter(|note| note.0).map(|note| note.1.to_owned()));
        write!(out, "{}", args.drawing(format, picture))?;
    } else if args.json {
        writeln!(out, "{:#}", finding.to_json(args))?;
    } else {
        write!(out, "{finding}")?;
    }
    Ok(())
}

/// The names of the moves, and where they lead.
fn follow<G: Shown>(start: &G, line: &[G::Move]) -> (Vec<String>, G) {
    line.iter().fold((Vec::new(), start.clone()), |(mut names, game), mv| {
        names.push(game.name(mv));
        (names, game.play(mv))
    })
}

/// A line as good as `line`, in which no win is put off.
fn fastest<G: Shown>(
    Problem { game, depth, .. }: &Problem<G>,
    line: &[G::Move],
    handle: &Handle,
) -> Result<Vec<G::Move>> {
    if !follow(game, line).1.is_timeless_win() {
        return Ok(line.to_vec());
    }
    let best = max_n_node(game, *depth, pays_more_or_sooner, &mut Onlooker::new(handle, None))?;
    Ok(best.reversed_line.into_iter().rev().collect())
}

/// Gives max^n the same values, but among equal lines a winner takes the shortest and a loser the
/// longest. Alpha-beta could not do that, since it proves only that a later move is no better.
fn pays_more_or_sooner<Move>(mover: usize, new: &Payoffs<Move>, old: &Payoffs<Move>) -> bool {
    let plies_saved = old.reversed_line.len() as i32 - new.reversed_line.len() as i32;
    pays_more(mover, new, old)
        || (new.value == old.value && plies_saved * new.value[mover].signum() > 0)
}
