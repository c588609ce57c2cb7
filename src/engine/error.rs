//! The library's one error, and the kinds into which the inner ones fall.

use std::fmt::Display;

use crate::{
    chess::{BadFen, IllegalMove},
    search::OutOfMemory,
};

/// A refusal, whose message names the cause. The engine stays usable.
///
/// ```
/// use derakht::{Engine, ErrorKind};
///
/// let error = Engine::new()?.set_option("Threads", "0").unwrap_err();
/// assert_eq!(error.kind(), ErrorKind::OptionValue);
/// # Ok::<(), derakht::Error>(())
/// ```
#[derive(Debug, thiserror::Error)]
#[error("{message}")]
pub struct Error {
    kind: ErrorKind,
    message: String,
}

/// What was refused.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum ErrorKind {
    /// A FEN that cannot be read, or a position that cannot be played.
    Position,
    /// A move that is unreadable, illegal or ambiguous.
    Move,
    /// A name that no option has.
    UnknownOption,
    /// A value that the option does not take.
    OptionValue,
    /// A network, book or tablebase that is missing or damaged.
    File,
    /// More memory than the system gives.
    Memory,
}

impl Error {
    /// What was refused.
    pub fn kind(&self) -> ErrorKind {
        self.kind
    }

    pub(crate) fn new(kind: ErrorKind, message: impl Display) -> Self {
        Self { kind, message: message.to_string() }
    }
}

impl From<BadFen> for Error {
    fn from(cause: BadFen) -> Self {
        Self::new(ErrorKind::Position, cause)
    }
}

impl From<IllegalMove> for Error {
    fn from(cause: IllegalMove) -> Self {
        Self::new(ErrorKind::Move, cause)
    }
}

impl From<OutOfMemory> for Error {
    fn from(cause: OutOfMemory) -> Self {
        Self::new(ErrorKind::Memory, cause)
    }
}
