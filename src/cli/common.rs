//! Arguments and plumbing that several subcommands share.

use std::{
    path::{Path, PathBuf},
    sync::Arc,
};

use anyhow::{Context, Result};

use crate::{
    chess::{Castling, Move, Position},
    engine::{MAX_THREADS, Settings},
    eval::{Evaluation, nnue::Network},
    search::{STACK_BYTES, Signals},
    text::{self, Line},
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

/// Reads a FEN, `startpos`, or nothing for the start position. Chess960 is detected.
pub fn read_position(fen: &str) -> Result<Position> {
    match fen.trim() {
        "" | "startpos" => Ok(Position::default()),
        fen => Ok(Position::from_fen(fen, Castling::Detect)?),
    }
}

/// Reads a line of moves in SAN or UCI notation, with or without move numbers.
pub fn read_moves(start: &Position, text: &str) -> Result<Vec<Move>> {
    let (mut position, mut moves) = (start.clone(), Vec::new());
    for word in text.split(|c: char| c.is_whitespace() || c == ',') {
        let after_number = word.trim_start_matches(|c: char| c.is_ascii_digit());
        let word =
            if after_number.starts_with('.') { after_number.trim_start_matches('.') } else { word };
        if !matches!(word, "" | "e.p." | "1-0" | "0-1" | "1/2-1/2" | "*") {
            let mv = position.read_move(word)?;
            moves.push(mv);
            position = position.after(mv);
        }
    }
    Ok(moves)
}

pub fn read_lines(path: &Path) -> Result<Vec<Line>> {
    text::read_lines(path).with_context(|| format!("cannot read {}", path.display()))
}
