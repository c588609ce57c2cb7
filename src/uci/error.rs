//! What can be wrong with a line of input.

use crate::{
    chess::{BadFen, IllegalMove},
    text::excerpt,
};

#[derive(Debug, thiserror::Error)]
pub enum InputError {
    #[error("unknown command {}", excerpt(.0))]
    UnknownCommand(String),
    #[error("a line of more than 1 MiB was discarded")]
    TooLong,
    #[error("setoption needs the form: setoption name NAME [value VALUE]")]
    SetOption,
    #[error("genfens needs the form: genfens COUNT seed NUMBER book None|PATH")]
    GenFens,
    #[error("position needs the form: position startpos|fen FEN [moves MOVES]")]
    Position,
    #[error(transparent)]
    Fen(#[from] BadFen),
    #[error(transparent)]
    Move(#[from] IllegalMove),
    #[error("go has no limit called {}", excerpt(.0))]
    UnknownLimit(String),
    #[error("{name} needs a whole number, not {}", excerpt(.value))]
    Number { name: String, value: String },
    #[error("{name} needs a depth from 0 to {max}, not {}", excerpt(.value))]
    Depth { name: &'static str, max: u32, value: String },
}
