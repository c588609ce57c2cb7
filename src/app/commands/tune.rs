use std::{io::Write, path::PathBuf};

use anyhow::{Result, ensure};

use crate::app::{
    args::{ForceArgs, GameFiles, ThreadArgs},
    progress::{Progress, note},
    training::texel::{Samples, TexelTuner, loss_of_weights, to_source},
};

/// Fit the heuristic's weights to games, and write them as Rust source
#[derive(clap::Args)]
#[command(after_help = "Example:\n  derakht tune games.vf --out src/eval/heuristic/weights.rs")]
pub struct Args {
    #[command(flatten)]
    games: GameFiles,
    /// Where to write the source [default: standard output]
    #[arg(long, value_name = "FILE")]
    out: Option<PathBuf>,
    #[command(flatten)]
    force: ForceArgs,
    /// Passes over the games
    #[arg(long, value_name = "N", default_value_t = 30, value_parser = clap::value_parser!(u32).range(1..))]
    epochs: u32,
    #[command(flatten)]
    threads: ThreadArgs,
}

pub fn run(args: &Args, out: &mut dyn Write) -> Result<()> {
    let output = |path| args.force.output(path, &args.games.files, loss_of_weights);
    let file = args.out.as_deref().map(output).transpose()?;
    let mut samples = Samples::default();
    args.games.for_each_game(|game| samples.add_game(game))?;
    let count = samples.len();
    ensure!(count > 0, "the files hold no trainable position");

    let source = args.threads.pool()?.install(|| {
        let mut tuner = TexelTuner::new(samples);
        let before = tuner.loss();
        let progress = Progress::new(u64::from(args.epochs) * count as u64, "samples");
        for epoch in 0..args.epochs {
            tuner.run_epoch(epoch as f32 / args.epochs as f32, |batch| {
                progress.advance(batch as u64)
            });
        }
        drop(progress);
        note(format!(
            "Fitted {count} positions: the loss went from {before:.6} to {:.6}.",
            tuner.loss()
        ));
        to_source(&tuner.weights)
    });
    match file {
        Some(file) => file.replace(source.as_bytes()),
        None => Ok(out.write_all(source.as_bytes())?),
    }
}
