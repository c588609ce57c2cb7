//! `derakht calibrate`

use std::{io::Write, path::PathBuf};

use anyhow::{Result, ensure};

use super::{game_files::GameFiles, progress::note};
use crate::training::calibration::{Results, to_source};

/// Fit what scores mean as chances of winning, and write that as Rust source
#[derive(clap::Args)]
#[command(after_help = "Example:\n  derakht calibrate games.vf --out src/engine/win_model.rs")]
pub struct Args {
    #[command(flatten)]
    games: GameFiles,
    /// Where to write the source [default: standard output]
    #[arg(long, value_name = "FILE")]
    out: Option<PathBuf>,
}

pub fn run(args: &Args, out: &mut dyn Write) -> Result<()> {
    let file = args.out.as_deref().map(|path| args.games.output(path)).transpose()?;
    let mut results = Results::default();
    args.games.for_each_game(|game| results.add_game(game))?;
    ensure!(results.positions() > 0, "the files hold no trainable position");
    let source = to_source(results.fit());
    note(format!("Fitted {} positions.", results.positions()));
    match file {
        Some(file) => file.replace(source.as_bytes()),
        None => Ok(out.write_all(source.as_bytes())?),
    }
}
