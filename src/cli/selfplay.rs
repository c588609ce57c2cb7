//! `derakht selfplay`

use std::{
    io::Write,
    path::PathBuf,
    sync::{
        Mutex, PoisonError,
        atomic::{AtomicU64, Ordering::Relaxed},
    },
    time::Instant,
};

use anyhow::{Context, Result};

use super::{
    common::{EvaluationArgs, ThreadArgs, stop_on_interrupt},
    game_files::open_for_appending,
    progress::Progress,
};
use crate::training::{games::GameWriter, selfplay::Player};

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
    /// Start no new iteration of a move's search after this many nodes
    #[arg(long, value_name = "N", default_value_t = 2000, value_parser = clap::value_parser!(u64).range(1..))]
    nodes: u64,
    /// Makes a one-thread run repeatable [default: random]
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
    #[command(flatten)]
    threads: ThreadArgs,
    #[command(flatten)]
    evaluation: EvaluationArgs,
}

struct Added {
    writer: GameWriter,
    games: u64,
    positions: u64,
}

pub fn run(args: &Args, out: &mut dyn Write) -> Result<()> {
    let (evaluation, pool) = (args.evaluation.load()?, args.threads.pool()?);
    let cannot_write = || format!("cannot append to {}", args.out.display());
    let writer = open_for_appending(&args.out)?;
    // With the file's length mixed in, a run that goes on with the same seed plays new games.
    let seed = args.seed.unwrap_or_else(|| fastrand::u64(..));
    let next_seed = AtomicU64::new(scramble(scramble(seed) ^ writer.length()));

    let signals = stop_on_interrupt()?;
    let (started, progress) = (Instant::now(), Progress::new(args.positions, "positions"));
    let added = Mutex::new(Added { writer, games: 0, positions: 0 });
    let lock = || added.lock().unwrap_or_else(PoisonError::into_inner);
    let play_games = || -> Result<()> {
        let mut player = Player::new(&evaluation, args.nodes)?;
        while lock().positions < args.positions
            && let Some(game) = player.play(scramble(next_seed.fetch_add(1, Relaxed)), &signals)
        {
            let (positions, mut added) = (game.trainable_count(), lock());
            added.writer.append(&game).with_context(cannot_write)?;
            added.games += 1;
            added.positions += positions;
            progress.advance(positions);
        }
        Ok(())
    };
    let results = pool.broadcast(|_| play_games().inspect_err(|_| signals.stop()));
    drop(progress);

    let Added { writer, games, positions } = &mut *lock();
    let synced = writer.sync().with_context(cannot_write);
    let millions_an_hour = *positions as f64 / started.elapsed().as_secs_f64() * 3600.0 / 1e6;
    let printed = writeln!(
        out,
        "Added {games} games with {positions} trainable positions, {millions_an_hour:.2} million an hour."
    );
    results.into_iter().chain([synced]).collect::<Result<()>>()?;
    Ok(printed?)
}

fn scramble(seed: u64) -> u64 {
    fastrand::Rng::with_seed(seed).u64(..)
}
