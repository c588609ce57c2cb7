//! The `derakht` program: all that needs an operating system. The feature `cli` turns it on.

mod args;
mod client;
mod commands;
mod drawing;
mod files;
mod parallel;
mod perft;
mod player;
mod progress;
mod signals;
mod suite;
mod training;

use std::{
    ffi::OsString,
    io::{self, IsTerminal, Write},
    process::ExitCode,
};

use clap::{Parser, Subcommand};

use crate::{
    Engine,
    eval::nnue::{self, Network},
    uci,
};
use commands::Command;

const GREETING: &str = concat!(
    "Derakht ",
    env!("CARGO_PKG_VERSION"),
    ", a UCI chess engine for a GUI. Type `help` for its commands, or run `derakht --help` for its tools."
);

const UCI_HELP: &str = "Arguments may also be whole UCI commands:\n  derakht \"position startpos moves e2e4\" \"go depth 12\"";

/// A UCI chess engine. Run it with no arguments, or add it to a chess GUI.
#[derive(Parser)]
#[command(version = version(), help_template = help_template())]
struct Cli {
    #[command(subcommand)]
    command: Option<Command>,
}

/// Runs the `derakht` program on this process's arguments and standard streams.
pub fn run() -> ExitCode {
    let result = match uci_script() {
        Some(script) => speak_uci(io::Cursor::new(script)),
        None => Cli::parse().command.map_or_else(converse, commands::execute),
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

fn speak_uci(lines: impl io::BufRead + Send + 'static) -> anyhow::Result<()> {
    let (input, mut session) =
        uci::connect(Engine::new()?, |line| writeln!(io::stdout(), "{line}").is_ok());
    session.genfens = |arguments, engine, output| {
        commands::genfens::run(arguments, engine, output).map_err(|error| format!("{error:#}"))
    };
    // Never joined: when the output closes, it may still be waiting for a line.
    std::thread::Builder::new().name("input".into()).spawn(move || input.accept_all(lines))?;
    Ok(session.run()?)
}

/// clap has only one heading for subcommands.
fn help_template() -> String {
    let all = Command::augment_subcommands(clap::Command::default());
    let row = |it: &clap::Command| {
        format!("  {:12}{}\n", it.get_name(), it.get_about().unwrap_or_default())
    };
    let training: String = all.get_subcommands().filter(|it| it.is_hide_set()).map(row).collect();
    format!(
        "{{about}}\n\nUsage: {{usage}}\n\nCommands:\n{{subcommands}}\n\n\
         Commands for training:\n{training}\nOptions:\n{{options}}\n\n{UCI_HELP}"
    )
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
