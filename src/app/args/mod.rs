//! Arguments that several subcommands share.

mod game_files;
mod pgn_files;
mod position;
mod search;

pub use game_files::{Collection, GameFiles, open_for_appending};
pub use pgn_files::PgnFiles;
pub use position::PositionArgs;
pub use search::{ClientArgs, LimitArgs, OptionArgs};

use std::{
    path::{Path, PathBuf},
    sync::Arc,
};

use anyhow::{Context, Result, bail, ensure};

use super::files::{Loss, Output, STANDARD_INPUT};
use crate::{
    chess::{Castling, Move, Position},
    engine::options::MAX_THREADS,
    eval::{Evaluation, nnue::Network},
    formats::pgn,
    search::STACK_BYTES,
};

#[derive(clap::Args)]
pub struct EvaluationArgs {
    /// Evaluate with this network instead of the embedded one
    #[arg(long, value_name = "NET")]
    eval_file: Option<PathBuf>,
    /// Evaluate with the heuristic instead of a network
    #[arg(long, conflicts_with = "eval_file")]
    heuristic: bool,
}

impl EvaluationArgs {
    pub fn load(&self) -> Result<Evaluation> {
        Ok(match &self.eval_file {
            Some(path) => Evaluation::Network(load_network(path)?),
            None if self.heuristic => Evaluation::Heuristic,
            None => Evaluation::default(),
        })
    }
}

/// The word `embedded` names the network that is compiled in, and `./embedded` a file.
pub fn load_network(path: &Path) -> Result<Arc<Network>> {
    if path.as_os_str() == "embedded" {
        return Ok(Network::embedded());
    }
    let cannot_load = || format!("cannot load the network {}", path.display());
    Ok(Arc::new(Network::load(path).with_context(cannot_load)?))
}

#[derive(clap::Args)]
pub struct ThreadArgs {
    /// Threads to use [default: one for each core]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=MAX_THREADS as i64))]
    pub threads: Option<u16>,
}

impl ThreadArgs {
    pub fn count(&self) -> usize {
        self.threads.map_or_else(cores, usize::from)
    }

    pub fn pool(&self) -> Result<rayon::ThreadPool> {
        self.pool_for_jobs(1)
    }

    /// For jobs that each start this many threads of their own.
    pub fn pool_for_jobs(&self, threads_each: usize) -> Result<rayon::ThreadPool> {
        let count = self.threads.map_or_else(|| (cores() / threads_each).max(1), usize::from);
        let builder = rayon::ThreadPoolBuilder::new().stack_size(STACK_BYTES).num_threads(count);
        builder.build().context("cannot start the threads")
    }
}

fn cores() -> usize {
    std::thread::available_parallelism().map_or(1, usize::from)
}

/// The name that an argument's value has on the command line.
pub fn name_of(value: impl clap::ValueEnum) -> String {
    value.to_possible_value().map(|value| value.get_name().to_owned()).unwrap_or_default()
}

/// Reads a FEN, `startpos`, or nothing for the start position. Chess960 is detected.
pub fn read_position(fen: &str) -> Result<Position> {
    match fen.trim_matches(|c: char| c.is_whitespace() || "\"'“”‘’".contains(c)) {
        "" | "startpos" => Ok(Position::default()),
        fen => Ok(Position::from_fen(fen, Castling::Detect)?),
    }
}

pub fn read_moves(start: &Position, text: &str) -> Result<Vec<Move>> {
    pgn::read_moves(start, text).map_err(anyhow::Error::msg)
}

#[derive(clap::Args)]
pub struct ForceArgs {
    /// Replace a file even if it cannot be made again
    #[arg(long)]
    pub force: bool,
}

impl ForceArgs {
    /// Not even `--force` lets it replace one of the `inputs`.
    pub fn output<'a>(
        &self,
        path: &Path,
        inputs: &[PathBuf],
        loss: impl Loss + 'a,
    ) -> Result<Output<'a>> {
        refuse_input_as_output(inputs, path)?;
        Output::new(path, self.force, loss)
    }
}

/// Each is a flag and its value.
pub fn refuse_one_file(outputs: &[(&str, &Option<PathBuf>)]) -> Result<()> {
    let mut flags = std::collections::HashMap::new();
    for (flag, path) in outputs.iter().filter_map(|(flag, path)| Some((flag, path.as_ref()?))) {
        if let Some(earlier) = flags.insert(std::path::absolute(path)?, flag) {
            bail!("{earlier} and {flag} name one file");
        }
    }
    Ok(())
}

/// By any name, link or redirection.
pub fn refuse_input_as_output(inputs: &[PathBuf], output: &Path) -> Result<()> {
    ensure!(output != STANDARD_INPUT, "an output must be a file, not -");
    // To open a named pipe would take its writer.
    let handle =
        |path: &Path| path.is_file().then(|| same_file::Handle::from_path(path).ok()).flatten();
    let input = |path: &PathBuf| match path == STANDARD_INPUT {
        true => same_file::Handle::stdin().ok(),
        false => handle(path),
    };
    let is_input = |target| inputs.iter().filter_map(input).any(|input| input == target);
    ensure!(
        !handle(output).is_some_and(is_input),
        "{} is an input, and would be overwritten",
        output.display()
    );
    Ok(())
}
