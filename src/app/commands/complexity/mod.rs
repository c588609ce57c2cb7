mod size;

use std::io::Write;

use anyhow::{Result, ensure};
use rayon::prelude::*;
use serde_json::{Value, json};

use crate::{
    app::{
        args::{ThreadArgs, name_of},
        drawing::Countable,
        progress::{Progress, note},
        signals::stop_on_interrupt,
    },
    game_tree::{Chess, ThreePlayer, TicTacToe},
};
use size::{Census, Estimate};

/// A count is given up for an estimate once it has met this many positions.
const CENSUS_BUDGET: usize = 200_000;
/// Shannon's typical game of 40 moves.
const DEFAULT_CHESS_PLIES: u32 = 80;
/// By default, as many descents as have this many plies between them.
const DEFAULT_SAMPLED_PLIES: u64 = 8_000_000;
/// Descents are seeded in batches, so that the result does not depend on the threads.
const BATCH: u64 = 256;
/// With fewer effective samples than this, the standard error is itself a poor estimate.
const TRUSTED_SAMPLES: f64 = 1000.0;

#[derive(Clone, Copy, clap::ValueEnum)]
enum GameName {
    TicTacToe,
    /// Three in a row for X, O and Y, on a 4 by 4 board
    ThreePlayer,
    Chess,
}

/// Count the possible games, or estimate their number
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  derakht complexity tic-tac-toe\n  derakht complexity chess --plies 13"
)]
pub struct Args {
    game: GameName,
    /// Cut every game off here [default: 80 for chess, and otherwise the end]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(..=100_000))]
    plies: Option<u32>,
    /// Random descents for an estimate [default: 8 million divided by the plies]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u64).range(2..))]
    samples: Option<u64>,
    /// Decides the descents
    #[arg(long, value_name = "N", default_value_t = 1)]
    seed: u64,
    /// Print the result as JSON
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    threads: ThreadArgs,
}

pub fn run(args: &Args, out: &mut dyn Write) -> Result<()> {
    match args.game {
        GameName::TicTacToe => measure::<TicTacToe>(args, u32::MAX, out),
        GameName::ThreePlayer => measure::<ThreePlayer>(args, u32::MAX, out),
        GameName::Chess => measure::<Chess>(args, DEFAULT_CHESS_PLIES, out),
    }
}

fn measure<G: Countable>(args: &Args, default_plies: u32, out: &mut dyn Write) -> Result<()> {
    let plies = args.plies.unwrap_or(default_plies).min(G::LONGEST_GAME);
    let (text, figures) = match Census::take(&G::default(), plies, CENSUS_BUDGET) {
        Some(census) => describe_census::<G>(&census),
        None => describe_estimate(&estimate::<G>(args, plies)?),
    };
    if args.json {
        let mut all = json!({ "game": name_of(args.game), "plies": plies });
        figures.as_object().into_iter().flatten().for_each(|(key, value)| all[key] = value.clone());
        return Ok(writeln!(out, "{all:#}")?);
    }
    let extent = if plies == G::LONGEST_GAME {
        "to the end".to_owned()
    } else {
        format!("cut off at ply {plies}")
    };
    Ok(writeln!(out, "Games of {}, {extent}\n{text}", name_of(args.game))?)
}

fn estimate<G: Countable>(args: &Args, plies: u32) -> Result<Estimate> {
    let samples = args.samples.unwrap_or(DEFAULT_SAMPLED_PLIES / u64::from(plies.max(1)));
    let (handle, pool) = (stop_on_interrupt()?, args.threads.pool()?);
    let progress = Progress::new(samples, "descents");
    let mut seeds = fastrand::Rng::with_seed(args.seed);
    let mut batches = (0..samples)
        .step_by(BATCH as usize)
        .map(|first| (BATCH.min(samples - first), seeds.fork()));
    let mut estimate = Estimate::default();
    while estimate.samples < samples && !handle.is_stopped() {
        let round: Vec<_> = batches.by_ref().take(4 * args.threads.count()).collect();
        let descend = |(count, mut rng): (u64, fastrand::Rng)| {
            let descents = (0..count).map(|_| Estimate::descend(&G::default(), plies, &mut rng));
            let batch = descents.fold(Estimate::default(), Estimate::merge);
            progress.advance(count);
            batch
        };
        let parts: Vec<_> = pool.install(|| round.into_par_iter().map(descend).collect());
        estimate = parts.into_iter().fold(estimate, Estimate::merge);
    }
    drop(progress);
    ensure!(estimate.samples > 1, "interrupted");
    if estimate.samples < samples {
        note("Interrupted: the estimate rests on the descents so far.");
    }
    Ok(estimate)
}

/// With a comma between thousands.
fn grouped(count: u128) -> String {
    if count < 1000 {
        count.to_string()
    } else {
        format!("{},{:03}", grouped(count / 1000), count % 1000)
    }
}

fn describe_census<G: Countable>(census: &Census) -> (String, Value) {
    let games = census.games();
    let mut lines = vec![format!("Games: {}, counted exactly", grouped(games))];
    lines.extend(
        census
            .wins
            .iter()
            .zip((0..).map(|player| G::default().player_name(player)))
            .map(|(&wins, name)| format!("  won by {name}: {}", grouped(wins))),
    );
    lines.push(format!("  drawn: {}", grouped(census.draws)));
    lines.extend(
        (census.unfinished > 0).then(|| format!("  unfinished: {}", grouped(census.unfinished))),
    );
    lines.extend(
        census
            .shortest
            .map(|(plies, count)| format!("Shortest games: {}, of {plies} plies", grouped(count))),
    );
    lines.push(format!(
        "Nodes: {}\nPositions: {}",
        grouped(census.nodes),
        grouped(census.positions as u128)
    ));
    lines.extend(
        census.branching_factor().map(|factor| format!("Mean branching factor: {factor:.2}")),
    );
    let number = |count: u128| u64::try_from(count).map_or(json!(count as f64), Value::from);
    let figures = json!({
        "exact": true,
        "estimate": number(games),
        "standard_error": 0,
        "log10_estimate": (games as f64).log10(),
        "branching_factor": census.branching_factor(),
        "nodes": number(census.nodes),
        "positions": census.positions,
        "wins": census.wins.iter().copied().map(number).collect::<Value>(),
        "draws": number(census.draws),
        "unfinished": number(census.unfinished),
        "shortest_plies": census.shortest.map(|(plies, _)| plies),
        "shortest_games": census.shortest.map(|(_, count)| number(count)),
    });
    (lines.join("\n"), figures)
}

fn describe_estimate(estimate: &Estimate) -> (String, Value) {
    let (log10, error) = (estimate.log10_games(), estimate.relative_error());
    let mut lines = vec![
        format!("Games: about {:.3} × 10^{}", 10_f64.powf(log10.fract()), log10.trunc()),
        format!(
            "Standard error: {:.2}% of that, from {} random descents",
            100.0 * error,
            grouped(estimate.samples.into())
        ),
    ];
    lines.extend(
        estimate.branching_factor().map(|factor| format!("Mean branching factor: {factor:.2}")),
    );
    if estimate.effective_samples() < TRUSTED_SAMPLES {
        lines.push(format!(
            "The descents count for only about {:.0} of equal weight, so the true error may be far wider.\n\
             Rare bushy lines hold most games, and missing them makes the estimate too low.",
            estimate.effective_samples()
        ));
    }
    let games = Some(10_f64.powf(log10)).filter(|games| games.is_finite());
    let figures = json!({
        "exact": false,
        "estimate": games,
        "standard_error": games.map(|games| games * error),
        "log10_estimate": log10,
        "branching_factor": estimate.branching_factor(),
        "relative_error": error,
        "samples": estimate.samples,
        "effective_samples": estimate.effective_samples(),
    });
    (lines.join("\n"), figures)
}
