//! `derakht train`

use std::{io::Write, path::PathBuf, time::Instant};

use anyhow::{Result, ensure};

use super::{
    common::{ThreadArgs, load_network},
    game_files::GameFiles,
    progress::Progress,
};
use crate::{
    eval::nnue::check_width,
    training::trainer::{Dataset, Model, Recipe, Targets, Trainer},
};

const DEFAULT_WIDTH: usize = 256;
/// Rounding costs two or three units when all is well.
const TOLERATED_QUANTISATION_ERROR: f32 = 15.0;

/// Train a network on games
#[derive(clap::Args)]
#[command(after_help = "Example:\n  derakht train games.vf --out new.nnue --epochs 20 --width 128")]
pub struct Args {
    #[command(flatten)]
    games: GameFiles,
    /// The network file, which is replaced whole after each epoch
    #[arg(long, value_name = "NET")]
    out: PathBuf,
    /// Passes over the games
    #[arg(long, value_name = "N", default_value_t = 20, value_parser = clap::value_parser!(u32).range(1..))]
    epochs: u32,
    /// Hidden neurons: a multiple of 32, up to 1024 [default: 256, or that of --from]
    #[arg(long, value_name = "N")]
    width: Option<usize>,
    /// Start from this network instead of from random weights; a greater --width widens it
    #[arg(long, value_name = "NET")]
    from: Option<PathBuf>,
    /// The rate at the start of the cosine decay
    #[arg(long, value_name = "X", default_value_t = 0.008, value_parser = fraction)]
    learning_rate: f32,
    /// AdamW's weight decay
    #[arg(long, value_name = "X", default_value_t = 0.02, value_parser = fraction)]
    weight_decay: f32,
    /// How strongly neighbouring squares are drawn to like weights; more games need less
    #[arg(long, value_name = "X", default_value_t = 0.15, value_parser = fraction)]
    smoothing: f32,
    /// How much of the target comes from the next ply's, and not from the search score
    #[arg(long, value_name = "X", default_value_t = 0.5, value_parser = fraction)]
    lookahead: f32,
    /// How much of the target is the game's result
    #[arg(long, value_name = "X", default_value_t = 0.0, value_parser = fraction)]
    result_share: f32,
    /// Decides the first weights and the order of the positions
    #[arg(long, value_name = "N", default_value_t = 1)]
    seed: u64,
    #[command(flatten)]
    threads: ThreadArgs,
}

fn fraction(text: &str) -> Result<f32, &'static str> {
    text.parse().ok().filter(|value| (0.0..=1.0).contains(value)).ok_or("it must be from 0 to 1")
}

pub fn run(args: &Args, out: &mut dyn Write) -> Result<()> {
    let mut rng = fastrand::Rng::with_seed(args.seed);
    let model = first_model(args, &mut rng)?;

    let (file, pool) = (args.games.output(&args.out)?, args.threads.pool()?);
    let mut data = Dataset::default();
    let targets = Targets { lookahead: args.lookahead, result_share: args.result_share };
    args.games.for_each_game(|game| data.add_game(game, targets))?;
    let count = data.training.len();
    ensure!(count > 0, "the files hold no trainable position");

    let Args { epochs, learning_rate, weight_decay, smoothing, .. } = *args;
    let progress = Progress::new(u64::from(epochs) * count as u64, "samples");
    // The network matters more than the log, so training goes on if nobody reads it.
    let mut log = |line: String| drop(progress.suspend(|| writeln!(out, "{line}")));
    log(format!("Training on {count} positions, with {} held out.", data.held_out.len()));
    let recipe = Recipe { epochs, learning_rate, weight_decay, smoothing };
    let mut trainer = pool.install(|| Trainer::new(data, recipe, model, rng));
    for epoch in 1..=epochs {
        let started = Instant::now();
        let loss = pool.install(|| trainer.run_epoch(|batch| progress.advance(batch as u64)));
        let rate = count as f64 / started.elapsed().as_secs_f64();
        file.replace(&trainer.network().to_bytes())?;
        let held_out = pool.install(|| trainer.held_out_loss());
        let held_out = held_out.map_or("none".to_owned(), |loss| format!("{loss:.6}"));
        log(format!("Epoch {epoch}: loss {loss:.6}, held out {held_out}, {rate:.0} samples/s"));
    }

    let (mean, worst) = trainer.quantisation_error();
    log(format!("Quantisation error: {mean:.1} on average, {worst:.1} at worst."));
    ensure!(
        mean <= TOLERATED_QUANTISATION_ERROR,
        "{} was written, but rounding has spoilt it: try a lower --learning-rate",
        args.out.display()
    );
    Ok(())
}

fn first_model(args: &Args, rng: &mut fastrand::Rng) -> Result<Model> {
    let Some(path) = &args.from else {
        let width = args.width.unwrap_or(DEFAULT_WIDTH);
        check_width(width)?;
        return Ok(Model::random(width, rng));
    };
    let model = Model::from_network(&load_network(path)?);
    let width = args.width.unwrap_or(model.width());
    check_width(width)?;
    ensure!(
        width >= model.width(),
        "{} has width {}, and a warm start cannot narrow it",
        path.display(),
        model.width()
    );
    Ok(model.widened(width, rng))
}
