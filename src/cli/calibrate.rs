//! `derakht calibrate`

use std::{io::Write, path::PathBuf, sync::Arc};

use anyhow::{Result, ensure};

use super::{common::load_network, game_files::GameFiles, progress::note};
use crate::{
    eval::nnue::Network,
    training::calibration::{Results, SOURCE, to_source},
};

/// Fit what scores mean as chances of winning, and store that in a network
#[derive(clap::Args)]
#[command(after_help = "Example:\n  derakht calibrate games.vf --from new.nnue --out new.nnue")]
pub struct Args {
    #[command(flatten)]
    games: GameFiles,
    /// The network that played the games [default: write the model as Rust source]
    #[arg(long, value_name = "NET", requires = "out")]
    from: Option<PathBuf>,
    /// Where to write the network or the source [default: standard output]
    #[arg(long, value_name = "FILE")]
    out: Option<PathBuf>,
}

pub fn run(args: &Args, out: &mut dyn Write) -> Result<()> {
    let network = args.from.as_deref().map(load_network).transpose()?;
    let kind = if network.is_some() { Network::FILE } else { SOURCE };
    let file = args.out.as_deref().map(|path| args.games.output(path, kind)).transpose()?;
    let mut results = Results::default();
    args.games.for_each_game(|game| results.add_game(game))?;
    ensure!(results.positions() > 0, "the files hold no trainable position");
    let model = results.fit();
    note(format!("Fitted {} positions: {model:.1?}.", results.positions()));
    let bytes = match network.map(Arc::unwrap_or_clone) {
        Some(mut network) => {
            network.experience.win_model = model;
            network.to_bytes()
        }
        None => to_source(model).into_bytes(),
    };
    match file {
        Some(file) => Ok(file.replace(&bytes)?),
        None => Ok(out.write_all(&bytes)?),
    }
}
