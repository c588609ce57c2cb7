//! The command line: one file for each subcommand.

mod analyse;
mod bench;
mod common;
mod complexity;
mod eval;
mod game_files;
mod perft;
mod progress;
mod search_args;
mod selfplay;
mod suite;
mod suite_report;
mod train;
mod tree;
mod tree_games;
mod tree_search;
mod tune;
mod unread;

use std::{io, process::ExitCode};

use clap::{Parser, Subcommand};

use crate::{engine::Engine, uci};

/// A UCI chess engine. Run it with no arguments, or add it to a chess GUI.
#[derive(Parser)]
#[command(version)]
struct Cli {
    #[command(subcommand)]
    command: Option<Command>,
}

#[derive(Subcommand)]
enum Command {
    Analyse(analyse::Args),
    Perft(perft::Args),
    Suite(suite::Args),
    Tree(tree::Args),
    Complexity(complexity::Args),
    Bench(bench::Args),
    Eval(eval::Args),
    Selfplay(selfplay::Args),
    Tune(tune::Args),
    Train(train::Args),
    /// Print the search parameters as OpenBench's SPSA input
    #[cfg(feature = "spsa")]
    #[command(after_help = "Example:\n  derakht spsa > parameters.txt")]
    Spsa,
}

/// Runs the `derakht` program on this process's arguments and standard streams.
pub fn run() -> ExitCode {
    let out = &mut io::stdout();
    let result = match Cli::parse().command {
        None => speak_uci(),
        #[cfg(feature = "spsa")]
        Some(Command::Spsa) => crate::engine::spsa::inputs()
            .try_for_each(|line| Ok(io::Write::write_all(out, (line + "\n").as_bytes())?)),
        Some(Command::Analyse(args)) => analyse::run(&args, out),
        Some(Command::Perft(args)) => perft::run(&args, out),
        Some(Command::Suite(args)) => suite::run(&args, out),
        Some(Command::Tree(args)) => tree::run(&args, out),
        Some(Command::Complexity(args)) => complexity::run(&args, out),
        Some(Command::Bench(args)) => bench::run(&args, out),
        Some(Command::Eval(args)) => eval::run(&args, out),
        Some(Command::Tune(args)) => tune::run(&args, out),
        Some(Command::Train(args)) => train::run(&args, out),
        Some(Command::Selfplay(args)) => selfplay::run(&args, out),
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

fn speak_uci() -> anyhow::Result<()> {
    Ok(uci::run(Engine::new()?, io::BufReader::new(io::stdin()), io::stdout())?)
}

/// A reader that has seen enough, such as `head`, is not an error.
fn is_closed_output(error: &anyhow::Error) -> bool {
    error.downcast_ref::<io::Error>().is_some_and(|error| error.kind() == io::ErrorKind::BrokenPipe)
}
