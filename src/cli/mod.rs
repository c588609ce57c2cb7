//! The command line: one file for each subcommand.

mod analyse;
mod analyse_all;
mod analyse_report;
mod bench;
mod calibrate;
mod common;
mod complexity;
mod eval;
mod game_choice;
mod game_files;
mod import;
mod learn;
mod matches;
mod parallel;
mod perft;
mod pgn_files;
mod position_args;
mod progress;
mod review;
mod review_report;
mod review_results;
mod salvage;
mod search_args;
mod selfplay;
mod signals;
mod suite;
mod suite_report;
mod train;
mod tree;
mod tune;
mod unread;

use std::{
    ffi::OsString,
    io::{self, IsTerminal, Write},
    process::ExitCode,
};

use clap::{Parser, Subcommand};

use crate::{
    engine::Engine,
    eval::nnue::{self, Network},
    uci,
};

const GREETING: &str = concat!(
    "Derakht ",
    env!("CARGO_PKG_VERSION"),
    ", a UCI chess engine for a GUI. Type `help` for its commands, or run `derakht --help` for its tools."
);

/// A UCI chess engine. Run it with no arguments, or add it to a chess GUI.
#[derive(Parser)]
#[command(version = version(), after_help = "Arguments may also be whole UCI commands:\n  derakht \"position startpos moves e2e4\" \"go depth 12\"")]
struct Cli {
    #[command(subcommand)]
    command: Option<Command>,
}

#[derive(Subcommand)]
enum Command {
    Analyse(analyse::Args),
    Review(review::Args),
    Perft(perft::Args),
    Suite(suite::Args),
    Tree(tree::Args),
    Complexity(complexity::Args),
    Bench(bench::Args),
    Eval(eval::Args),
    Learn(learn::Args),
    Match(matches::Args),
    Selfplay(selfplay::Args),
    Import(import::Args),
    Salvage(salvage::Args),
    Tune(tune::Args),
    Train(train::Args),
    Calibrate(calibrate::Args),
    /// Print the search parameters as OpenBench's SPSA input
    #[cfg(feature = "spsa")]
    #[command(after_help = "Example:\n  derakht spsa > parameters.txt")]
    Spsa,
}

/// Runs the `derakht` program on this process's arguments and standard streams.
pub fn run() -> ExitCode {
    let result = match uci_script() {
        Some(script) => speak_uci(io::Cursor::new(script)),
        None => Cli::parse().command.map_or_else(converse, execute),
    };
    match result {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) if is_closed_output(&error) => ExitCode::SUCCESS,
        Err(error) => {
            progress::note(format_args!("error: {error:#}"));
            ExitCode::FAILURE
        }
    }
}

fn execute(command: Command) -> anyhow::Result<()> {
    signals::survive_file_size_limit();
    let out = &mut io::stdout();
    match command {
        Command::Analyse(args) => analyse::run(&args, out),
        Command::Review(args) => review::run(&args, out),
        Command::Perft(args) => perft::run(&args, out),
        Command::Suite(args) => suite::run(&args, out),
        Command::Tree(args) => tree::run(&args, out),
        Command::Complexity(args) => complexity::run(&args, out),
        Command::Bench(args) => bench::run(&args, out),
        Command::Eval(args) => eval::run(&args, out),
        Command::Learn(args) => learn::run(&args, out),
        Command::Match(args) => matches::run(&args, out),
        Command::Selfplay(args) => selfplay::run(&args, out),
        Command::Import(args) => import::run(&args, out),
        Command::Salvage(args) => salvage::run(&args, out),
        Command::Tune(args) => tune::run(&args, out),
        Command::Train(args) => train::run(&args, out),
        Command::Calibrate(args) => calibrate::run(&args, out),
        #[cfg(feature = "spsa")]
        Command::Spsa => {
            Ok(crate::engine::spsa::inputs().try_for_each(|line| writeln!(out, "{line}"))?)
        }
    }
}

/// The arguments as lines of input, if they are UCI commands and not a subcommand.
fn uci_script() -> Option<Vec<u8>> {
    let arguments: Vec<_> = std::env::args_os().skip(1).map(OsString::into_encoded_bytes).collect();
    let first = arguments.first()?;
    let is_subcommand = std::str::from_utf8(first).is_ok_and(Command::has_subcommand);
    (!is_subcommand && uci::is_command(first)).then(|| arguments.join(&b'\n'))
}

/// A GUI gets nothing that it has not asked for, but a person needs a hint.
fn converse() -> anyhow::Result<()> {
    if io::stdin().is_terminal() && io::stdout().is_terminal() {
        writeln!(io::stdout(), "{GREETING}")?;
    }
    speak_uci(io::BufReader::new(io::stdin()))
}

fn speak_uci(input: impl io::BufRead + Send + 'static) -> anyhow::Result<()> {
    uci::run(Engine::new()?, input, io::stdout())
}

fn version() -> &'static str {
    format!(
        "{} ({}, {})",
        env!("CARGO_PKG_VERSION"),
        Network::embedded().name(),
        nnue::simd_level()
    )
    .leak()
}

/// A reader that has seen enough, such as `head`, is not an error.
fn is_closed_output(error: &anyhow::Error) -> bool {
    error.downcast_ref::<io::Error>().is_some_and(|error| error.kind() == io::ErrorKind::BrokenPipe)
}
