use std::{io::Write, path::PathBuf, time::Instant};

use anyhow::Result;

use crate::app::{
    args::{EvaluationArgs, ThreadArgs, open_for_appending},
    progress::Progress,
    signals::stop_on_interrupt,
    training::{games::Count, openings::Openings, selfplay::SelfPlay},
};

/// Play games against itself, and append them to a file of training data
#[derive(clap::Args)]
#[command(after_help = "Example:\n  derakht selfplay --out games.vf --positions 2000000")]
pub struct Args {
    /// The viriformat file to create or append to
    #[arg(long, value_name = "FILE")]
    out: PathBuf,
    /// Stop when this many trainable positions have been added
    #[arg(long, value_name = "N")]
    positions: u64,
    /// The soft limit of a move's search, which a settled score lowers and a doubtful one raises
    #[arg(long, value_name = "N", default_value_t = 2000, value_parser = clap::value_parser!(u64).range(1..))]
    nodes: u64,
    /// Start from the positions in this EPD or PGN file [default: random openings, endings and closed structures]
    #[arg(long, value_name = "FILE")]
    openings: Option<PathBuf>,
    /// Makes a one-thread run repeatable [default: random]
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
    #[command(flatten)]
    threads: ThreadArgs,
    #[command(flatten)]
    evaluation: EvaluationArgs,
}

pub fn run(args: &Args, out: &mut dyn Write) -> Result<()> {
    let seed = args.seed.unwrap_or_else(|| fastrand::u64(..));
    let book = args.openings.as_deref().map(|path| Openings::read_book(path, seed));
    let self_play = SelfPlay {
        evaluation: &args.evaluation.load()?,
        soft_nodes: args.nodes,
        openings: &book.unwrap_or(Ok(Openings::Varied))?,
        seed,
    };
    let mut writer = open_for_appending(&args.out, |_| ())?;
    let (pool, handle) = (args.threads.pool()?, stop_on_interrupt()?);

    let (started, progress) = (Instant::now(), Progress::new(args.positions, "positions"));
    let is_enough = |added: Count| added.positions >= args.positions;
    let played = self_play.run(&mut writer, (&pool, &handle), is_enough, |n| progress.advance(n));
    drop(progress);

    let Count { games, positions } = writer.added;
    let millions_an_hour = positions as f64 / started.elapsed().as_secs_f64() * 3600.0 / 1e6;
    let printed = writeln!(
        out,
        "Added {games} games with {positions} trainable positions, {millions_an_hour:.2} million an hour."
    );
    played?;
    Ok(printed?)
}
