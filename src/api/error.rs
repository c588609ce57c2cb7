//! The library's one error, and the kinds into which the inner ones fall.

use std::fmt::Display;

use crate::{
    chess::{BadFen, IllegalMove},
    engine::{OptionError, Refusal},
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

    pub(super) fn from_cause(cause: impl Cause) -> Self {
        Self { kind: cause.kind(), message: cause.to_string() }
    }
}

/// In place of `From`, which would make the inner errors public.
pub(super) trait Cause: Display {
    fn kind(&self) -> ErrorKind;
}

impl Cause for BadFen {
    fn kind(&self) -> ErrorKind {
        ErrorKind::Position
    }
}

impl Cause for IllegalMove {
    fn kind(&self) -> ErrorKind {
        ErrorKind::Move
    }
}

impl Cause for OutOfMemory {
    fn kind(&self) -> ErrorKind {
        ErrorKind::Memory
    }
}

impl Cause for OptionError {
    fn kind(&self) -> ErrorKind {
        match self {
            Self::Unknown(_) => ErrorKind::UnknownOption,
            Self::Tablebases { .. } => ErrorKind::File,
            Self::Refused { cause, .. } => match cause {
                Refusal::Range(..) | Refusal::Choice(_) => ErrorKind::OptionValue,
                Refusal::Network(_) | Refusal::Book(_) => ErrorKind::File,
                Refusal::Memory(_) => ErrorKind::Memory,
            },
        }
    }
}
