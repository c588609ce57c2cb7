use std::{
    io::Write,
    path::{Path, PathBuf},
};

use anyhow::{Result, ensure};

use crate::{
    app::{
        args::{ForceArgs, GameFiles, load_network},
        files::refuse_name_of_text,
        progress::note,
        training::{
            calibration::{Results, loss_of_model, to_source},
            replacing::loss_of_network,
        },
    },
    eval::nnue::{Experience, Network},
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
    #[command(flatten)]
    force: ForceArgs,
}

pub fn run(args: &Args, out: &mut dyn Write) -> Result<()> {
    let network = args.from.as_deref().map(load_network).transpose()?;
    if network.is_some() {
        args.out.as_deref().map(refuse_name_of_text).transpose()?;
    }
    let loss = |old: &Path| match &network {
        Some(new) => loss_of_network(old, new.experience.positions, Some(new)),
        None => loss_of_model(old),
    };
    let output = |path| args.force.output(path, &args.games.files, loss);
    let file = args.out.as_deref().map(output).transpose()?;
    let mut results = Results::default();
    args.games.for_each_game(|game| results.add_game(game))?;
    ensure!(results.positions() > 0, "the files hold no trainable position");
    let model = results.fit();
    note(format!("Fitted {} positions: {model:.1?}.", results.positions()));
    let bytes = match &network {
        Some(old) => {
            let experience = Experience { win_model: model, ..old.experience };
            Network::new(*old.shape(), old.weights(), experience)?.to_bytes()
        }
        None => to_source(model).into_bytes(),
    };
    match file {
        Some(file) => file.replace(&bytes),
        None => Ok(out.write_all(&bytes)?),
    }
}
