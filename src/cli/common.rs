//! Arguments and plumbing that several subcommands share.

use std::{
    path::{Path, PathBuf},
    sync::Arc,
};

use anyhow::{Context, Result, ensure};
use same_file::Handle;

use crate::{
    chess::{Castling, Move, Position},
    engine::{MAX_THREADS, Settings},
    eval::{Evaluation, nnue::Network},
    files::{STANDARD_INPUT, pgn},
    search::{STACK_BYTES, Signals},
};

/// What shells report for a process that Ctrl-C ended.
const INTERRUPTED: i32 = 130;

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
            None => Settings::default().evaluation(),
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
    threads: Option<u16>,
}

impl ThreadArgs {
    pub fn count(&self) -> usize {
        let cores = || std::thread::available_parallelism().map_or(1, usize::from);
        self.threads.map_or_else(cores, usize::from)
    }

    pub fn pool(&self) -> Result<rayon::ThreadPool> {
        (rayon::ThreadPoolBuilder::new().stack_size(STACK_BYTES))
            .num_threads(self.count())
            .build()
            .context("cannot start the threads")
    }
}

/// Signals that Ctrl-C stops, in place of ending the process.
pub fn stop_on_interrupt() -> Result<Arc<Signals>> {
    let signals = Arc::new(Signals::default());
    let handled = signals.clone();
    ctrlc::set_handler(move || handled.stop()).context("cannot catch Ctrl-C")?;
    Ok(signals)
}

/// For work that may be slow to notice the first Ctrl-C. The second ends the process.
pub fn stop_then_exit_on_interrupt(on_stop: fn()) -> Result<Arc<Signals>> {
    let signals = Arc::new(Signals::default());
    let handled = signals.clone();
    let handle = move || {
        if handled.is_stopped() {
            std::process::exit(INTERRUPTED);
        }
        handled.stop();
        on_stop();
    };
    ctrlc::set_handler(handle).context("cannot catch Ctrl-C")?;
    Ok(signals)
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

/// By any name, link or redirection.
pub fn refuse_input_as_output(inputs: &[PathBuf], output: &Path) -> Result<()> {
    // To open a named pipe would take its writer.
    let handle = |path: &Path| path.is_file().then(|| Handle::from_path(path).ok()).flatten();
    let input = |path: &PathBuf| match path == STANDARD_INPUT {
        true => Handle::stdin().ok(),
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
