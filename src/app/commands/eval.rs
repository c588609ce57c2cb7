use std::{io::Write, path::PathBuf};

use anyhow::Result;

use crate::{
    app::args::{PositionArgs, load_network},
    eval::Explanation,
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
    let network = &load_network(args.eval_file.as_deref().unwrap_or("embedded".as_ref()))?;
    Ok(writeln!(out, "{}", Explanation { position, network })?)
}
