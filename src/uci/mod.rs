//! The Universal Chess Interface, over any source and sink of lines.
//!
//! [`Input`] takes the GUI's lines, and acts at once on what cannot wait: `stop`, `ponderhit`, and
//! `isready` during a search. All else it queues for the [`Session`], which works through it in order.
//! So that a search can be stopped, the two belong on different threads.
//!
//! ```
//! use derakht::{Engine, uci};
//!
//! let (sink, replies) = std::sync::mpsc::channel();
//! let (mut input, session) = uci::connect(Engine::new()?, move |line| sink.send(line.to_owned()).is_ok());
//! std::thread::spawn(move || session.run());
//! input.accept(b"position startpos moves f2f3 e7e5 g2g4");
//! input.accept(b"go depth 3");
//! assert!(replies.iter().any(|line| line == "bestmove d8h4"));
//! # Ok::<(), derakht::Error>(())
//! ```

mod command;
mod go;
mod info;
mod input;
mod inspect;
pub(crate) mod output;
mod session;

pub use input::Input;
pub use session::Session;

use std::sync::{Arc, mpsc};

use crate::Engine;
use command::{Command, InputError};
use output::Output;

/// Puts the protocol on an engine. `sink` gets each line of the replies, without its line end, and
/// returns false once nobody listens.
pub fn connect(
    engine: Engine,
    sink: impl FnMut(&str) -> bool + Send + 'static,
) -> (Input, Session) {
    let (output, (queue, jobs)) = (Arc::new(Output::new(sink)), mpsc::channel());
    (Input::new(queue, output.clone()), Session::new(engine, jobs, output))
}

/// Whether a line starts with a word of the protocol.
pub fn is_command(line: &[u8]) -> bool {
    !matches!(
        Command::parse(line),
        None | Some(Command::Help | Command::Invalid(InputError::UnknownCommand(_)))
    )
}
