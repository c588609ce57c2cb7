use std::{io::Write, path::PathBuf, time::Duration};

use anyhow::Result;
use clap::value_parser;

use crate::app::{
    args::{ForceArgs, ThreadArgs, load_network},
    progress::{note, shown_loss},
    signals::stop_then_exit_on_interrupt,
    training::learn::{Plan, Round, learn},
};

/// Play, train and test in rounds, and keep the best network in DIR/best.nnue
#[derive(clap::Args)]
#[command(
    after_help = "However a run ends, the same command goes on from there.\n\nExample:\n  derakht learn my-folder --hours 8"
)]
pub struct Args {
    /// The folder for games and networks. Other games that are put there are trained on too
    #[arg(value_name = "DIR")]
    folder: PathBuf,
    /// End after this long, with a last round on the games so far [default: at Ctrl-C]
    #[arg(long, value_name = "H", value_parser = hours)]
    hours: Option<Duration>,
    /// Positions to play in each round [default: a quarter of what a strong network has learnt from]
    #[arg(long, value_name = "POSITIONS", value_parser = value_parser!(u64).range(1..))]
    round: Option<u64>,
    /// The network to start from, if the folder has none yet [default: embedded]
    #[arg(long, value_name = "NET")]
    from: Option<PathBuf>,
    #[command(flatten)]
    force: ForceArgs,
    #[command(flatten)]
    threads: ThreadArgs,
}

fn hours(text: &str) -> Result<Duration, &'static str> {
    let hours = text.parse().ok().filter(|&hours: &f64| hours > 0.0);
    (hours.and_then(|hours| Duration::try_from_secs_f64(3600.0 * hours).ok()))
        .ok_or("it must be a number above 0, such as 8 or 0.25")
}

pub fn run(args: &Args, out: &mut dyn Write) -> Result<()> {
    let from = args.from.as_deref().map(load_network).transpose()?;
    let plan = Plan {
        from,
        round_positions: args.round,
        duration: args.hours,
        is_forced: args.force.force,
    };
    let (pool, handle) = (args.threads.pool()?, stop_then_exit_on_interrupt(announce_finish)?);
    let champion = learn(&args.folder, &plan, (&pool, &handle), |n, it| write_round(out, n, it))?;
    note(format!("{} is {}.", champion.display(), load_network(&champion)?));
    Ok(())
}

fn announce_finish() {
    // The terminal has echoed the key.
    note("");
    note("Finishing the round. Another Ctrl-C leaves that to the next run.");
}

fn write_round(out: &mut dyn Write, number: usize, round: &Round) {
    let Round { fresh, positions, losses, tally, against_start, is_promoted } = round;
    let ([before, after], elo) = (losses.map(shown_loss), tally.elo());
    let (games, verdict) =
        (2 * tally.pair_count(), if *is_promoted { "promoted" } else { "rejected" });
    // The network matters more than the log, so learning goes on if nobody reads it.
    let _ = writeln!(
        out,
        "Round {number}: {fresh} new of {positions} positions, held-out loss {before} to {after}, \
         Elo {elo} in {games} games, {verdict}"
    );
    if let pairs @ 1.. = against_start.pair_count() {
        note(format!("Against the start: Elo {} in {} games.", against_start.elo(), 2 * pairs));
    }
}
