//! `derakht eval`

use std::{io::Write, path::PathBuf};

use anyhow::Result;

use crate::{
    app::args::{PositionArgs, load_network},
    eval::{Explanation, nnue::Network},
};

/// Show how the heuristic and the network judge a position
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  derakht eval --moves e4 d5 exd5\n  derakht eval \"8/5k2/8/3P4/8/2K5/8/8 w - - 0 1\""
)]
pub struct Args {
    #[command(flatten)]
    position: PositionArgs,
    /// Show this network instead of the embedded one
    #[arg(long, value_name = "NET")]
    eval_file: Option<PathBuf>,
}

pub fn run(args: &Args, out: &mut dyn Write) -> Result<()> {
    let (start, moves) = args.position.read()?;
    let position = &start.after_line(&moves);
    let network = &match &args.eval_file {
        Some(path) => load_network(path)?,
        None => Network::embedded(),
    };
    Ok(writeln!(out, "{}", Explanation { position, network })?)
}
