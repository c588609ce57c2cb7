//! Parses a line of input. Nothing here depends on the engine's state.

use shakmaty::{EnPassantMode, Position as _, fen::Fen};

use super::go::Go;
use crate::{
    chess::{BadFen, Castling, Game, IllegalMove, Position, perft},
    engine::bench::Bench,
    search::MAX_DEPTH,
    text::{decode, excerpt},
};

pub const MAX_LINE_BYTES: usize = 1 << 20;
const BYTE_ORDER_MARK: &[u8] = b"\xef\xbb\xbf";

#[derive(Debug)]
pub enum Command {
    Uci,
    IsReady,
    SetOption {
        name: String,
        value: Vec<u8>,
    },
    NewGame,
    /// Kept even when it is faulty, since the previous position must go all the same.
    Position(Result<Setup, InputError>),
    Go(Box<Go>),
    Stop,
    PonderHit,
    Quit,
    Perft(u32),
    Bench(Bench),
    /// With its arguments.
    GenFens(String),
    Display,
    Eval,
    Flip,
    Help,
    Invalid(InputError),
}

/// The arguments of `position`.
#[derive(Clone, Debug, Default)]
pub struct Setup {
    /// `None` for the start position.
    fen: Option<String>,
    moves: String,
}

impl Command {
    /// `None` for a line that asks for nothing.
    pub fn parse(line: &[u8]) -> Option<Self> {
        let is_too_long = line.len() > MAX_LINE_BYTES;
        let line = line.strip_prefix(BYTE_ORDER_MARK).unwrap_or(line);
        let (word, rest) = split_word(line);
        let word = decode(word);
        if is_too_long {
            return Some(match word.as_str() {
                "position" => Self::Position(Err(InputError::TooLong)),
                "go" => Self::Go(Box::new(Go::faulty(InputError::TooLong))),
                _ => Self::Invalid(InputError::TooLong),
            });
        }
        let text = decode(rest);
        let words: Vec<&str> = text.split_whitespace().collect();
        Some(match (word.as_str(), words.as_slice()) {
            ("" | "xboard" | "debug" | "register", _) => return None,
            ("uci", _) => Self::Uci,
            ("isready", _) => Self::IsReady,
            ("setoption", _) => set_option(rest).unwrap_or(Self::Invalid(InputError::SetOption)),
            ("ucinewgame", _) => Self::NewGame,
            ("position", words) => Self::Position(Setup::parse(words)),
            ("go", ["perft", depth @ ..]) => {
                with_depth("perft", depth, perft::MAX_DEPTH, Self::Perft)
            }
            ("go", words) => Self::Go(Box::new(Go::parse(words))),
            ("stop", _) => Self::Stop,
            ("ponderhit", _) => Self::PonderHit,
            ("quit", _) => Self::Quit,
            ("bench", []) => Self::Bench(Bench::DEFAULT),
            ("bench", depth @ [_]) => {
                with_depth("bench", depth, MAX_DEPTH as u32, |it| Self::Bench(Bench::to_depth(it)))
            }
            ("bench", words) => {
                long_bench(words).map_or(Self::Invalid(InputError::Bench), Self::Bench)
            }
            ("genfens", _) => Self::GenFens(text),
            ("d", _) => Self::Display,
            ("eval", _) => Self::Eval,
            ("flip", _) => Self::Flip,
            ("help" | "--help" | "?", _) => Self::Help,
            _ => Self::Invalid(InputError::UnknownCommand(word)),
        })
    }
}

fn with_depth(
    name: &'static str,
    words: &[&str],
    max: u32,
    command: fn(u32) -> Command,
) -> Command {
    let value = words.join(" ");
    match value.parse() {
        Ok(depth) if depth <= max => command(depth),
        _ => Command::Invalid(InputError::Depth { name, max, value }),
    }
}

/// Stockfish's form, which the Python package `stockfish` sends.
fn long_bench(words: &[&str]) -> Option<Bench> {
    let [hash, threads, depth, ref rest @ ..] = *words else { return None };
    let depth = depth.parse().ok().filter(|&depth| depth <= MAX_DEPTH as u32)?;
    let (hash_mebibytes, threads) = (hash.parse().ok()?, threads.parse().ok()?);
    let is_ours = rest.iter().zip(["default", "depth"]).all(|(&word, ours)| word == ours);
    is_ours.then_some(Bench { depth, hash_mebibytes, threads, has_long_form: true })
}

/// The first word, and what follows it without the space around.
fn split_word(text: &[u8]) -> (&[u8], &[u8]) {
    let text = text.trim_ascii();
    let end = text.iter().position(u8::is_ascii_whitespace).unwrap_or(text.len());
    (&text[..end], text[end..].trim_ascii())
}

/// The value stays bytes, with its inner spaces, since it may be a path.
fn set_option(arguments: &[u8]) -> Option<Command> {
    let (b"name", mut rest) = split_word(arguments) else { return None };
    let mut name = Vec::new();
    loop {
        let word;
        (word, rest) = split_word(rest);
        if word.is_empty() || word == b"value" {
            return Some(Command::SetOption { name: name.join(" "), value: rest.to_vec() });
        }
        name.push(decode(word));
    }
}

impl Setup {
    fn parse(words: &[&str]) -> Result<Self, InputError> {
        let mut parts = words.splitn(2, |&word| word == "moves");
        let fen = match parts.next() {
            Some(["startpos"]) => None,
            Some(["fen", fields @ ..]) => Some(fields.join(" ")),
            _ => return Err(InputError::Position),
        };
        Ok(Self { fen, moves: parts.next().unwrap_or_default().join(" ") })
    }

    /// With the colours exchanged, and the board turned over.
    pub fn mirror_of(position: &Position) -> Self {
        let mirror = position.chess().to_setup(EnPassantMode::Legal).into_mirrored();
        let fen = Fen::try_from_setup(mirror).unwrap_or_else(|lossy| lossy.ignore());
        Self { fen: Some(fen.to_string()), moves: String::new() }
    }

    pub fn game(&self, castling: Castling) -> Result<Game, InputError> {
        let mut game = Game::new(match &self.fen {
            None => Position::default(),
            Some(fen) => Position::from_fen(fen, castling)?,
        });
        for text in self.moves.split_whitespace() {
            game.play(game.position().read_uci(text)?);
        }
        Ok(game)
    }
}

/// What can be wrong with a line of input.
#[derive(Debug, thiserror::Error)]
pub enum InputError {
    #[error("unknown command {}", excerpt(.0))]
    UnknownCommand(String),
    #[error("a line of more than 1 MiB was discarded")]
    TooLong,
    #[error("setoption needs the form: setoption name NAME [value VALUE]")]
    SetOption,
    #[error("position needs the form: position startpos|fen FEN [moves MOVES]")]
    Position,
    #[error("bench needs the form: bench [DEPTH], or bench HASH THREADS DEPTH [default depth]")]
    Bench,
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

#[cfg(test)]
mod tests {
    use proptest::{
        prelude::*,
        sample::{Index, select},
        test_runner::RngSeed,
    };

    use super::*;

    const LINES: &[&str] = &[
        "position startpos moves e2e4 a7a6 e4e5 d7d5 e5d6 e7d6 g1f3 a6a5 f1e2 a5a4 e1g1",
        "position fen r3k2r/1P4P1/8/3pP3/8/8/1p4p1/R3K2R w KQkq d6 99 4294967295 moves b7a8Q",
        "position fen 1r2k1r1/8/8/3pP3/8/8/8/1R3KR1 w GBgb d6 4294967295 0 moves f1g1",
        "position fen QQQQ3k/QQQQ2pp/8/3pP3/1n1n4/8/2K5/qqq5 w - d6",
        "go ponder wtime 100 btime -5 winc 9223372036854775807 movestogo 0 searchmoves e2e4 depth 3",
        "go perft 3",
        "setoption name Move Overhead value 10",
    ];

    /// A good line with a few bytes overwritten, inserted or removed.
    fn damaged_line() -> impl Strategy<Value = Vec<u8>> {
        let byte = prop_oneof![any::<u8>(), select(&b"pnbrqkPNBRQK123456789/ -wacdefgh~[]+"[..])];
        let edits = prop::collection::vec((any::<Index>(), 0..3, byte), 0..4);
        (select(LINES), edits).prop_map(|(line, edits)| {
            let mut line = line.as_bytes().to_vec();
            for (index, kind, byte) in edits {
                let index = index.index(line.len());
                match kind {
                    0 => line[index] = byte,
                    1 => line.insert(index, byte),
                    _ => drop(line.remove(index)),
                }
            }
            line
        })
    }

    proptest! {
        #![proptest_config(ProptestConfig {
            cases: 20_000,
            rng_seed: RngSeed::Fixed(1),
            failure_persistence: None,
            ..ProptestConfig::default()
        })]

        #[test]
        fn any_bytes_give_a_playable_command_or_one_line_of_complaint(
            line in prop_oneof![1 => any::<Vec<u8>>(), 9 => damaged_line()],
            castling in select(&[Castling::Standard, Castling::Chess960][..]),
        ) {
            let error = match Command::parse(&line) {
                Some(Command::Position(setup)) => match setup.and_then(|s| s.game(castling)) {
                    Ok(game) => {
                        let position = game.position();
                        prop_assert_eq!(perft::leaves(position, 2).unwrap(), shakmaty::perft(&position.chess(), 2));
                        None
                    }
                    Err(error) => Some(error),
                },
                Some(Command::Go(go)) => go.fault,
                Some(Command::Invalid(error)) => Some(error),
                _ => None,
            };
            prop_assert!(!error.is_some_and(|error| error.to_string().contains(char::is_control)));
        }
    }

    #[test]
    fn an_option_keeps_the_spaces_in_its_value_but_not_in_its_name() {
        let Some(Command::SetOption { name, value }) =
            Command::parse(b" setoption\tname  My   Path value a  value \xe9 \r")
        else {
            panic!("not an option");
        };
        assert_eq!((name.as_str(), value.as_slice()), ("My Path", &b"a  value \xe9"[..]));
    }
}
