//! The Universal Chess Interface.
//!
//! One thread reads input and acts at once on what cannot wait: `stop`, `ponderhit`, and `isready`
//! during a search. Everything else it queues for the session, which works through it in order.

mod command;
mod error;
mod genfens;
mod go;
mod input;
mod output;
mod reply;
mod session;

use std::{
    io::{BufRead, Write},
    sync::{Arc, mpsc},
};

use crate::engine::Engine;

/// Whether a line starts with a word of the protocol.
pub fn is_command(line: &[u8]) -> bool {
    use {command::Command, error::InputError};
    !matches!(
        Command::parse(line),
        None | Some(Command::Help | Command::Invalid(InputError::UnknownCommand(_)))
    )
}

/// Speaks UCI until `quit`, the end of the input, or the closing of the output.
pub fn run(
    engine: Engine,
    input: impl BufRead + Send + 'static,
    output: impl Write + Send + 'static,
) -> anyhow::Result<()> {
    let output = Arc::new(output::Output::new(output));
    let (queue, jobs) = mpsc::channel();
    let reader = input::Reader::new(queue, output.clone());
    // Never joined: when the output closes, it may still be waiting for input.
    std::thread::Builder::new().name("input".into()).spawn(move || reader.run(input))?;
    session::Session::new(engine, &output).run(jobs)
}
