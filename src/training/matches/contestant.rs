//! One side of a match: Derakht inside this process, or any UCI program.

use std::{
    fmt,
    path::PathBuf,
    sync::Arc,
    time::{Duration, Instant},
};

use crate::{
    Limits, Score,
    chess::{Game, Move, Position},
    client::{Client, ClientError, Reply},
    engine::{Engine, OptionError, Request},
    eval::Evaluation,
    search::{self, Observer, OutOfMemory, Signals},
    text::excerpt,
};

/// The table gets a mebibyte for this many nodes a move. A small one stays in the cache.
const NODES_PER_MEBIBYTE: u64 = 4096;
const TABLE_MEBIBYTES: (u64, u64) = (2, 64);
/// A program that searches fewer nodes a second than this needs more patience.
const SLOWEST_SPEED: u64 = 10_000;
/// The first option of each pair does nothing unless the second is on.
pub const SWITCHES: [(&str, &str); 2] = [("UCI_Elo", "UCI_LimitStrength"), ("BookFile", "OwnBook")];

#[derive(Debug, thiserror::Error)]
pub enum ContestantError {
    #[error(transparent)]
    Memory(#[from] OutOfMemory),
    #[error(transparent)]
    Option(#[from] OptionError),
    #[error(transparent)]
    Client(#[from] ClientError),
    #[error("it played {}, which is illegal in {fen}", excerpt(.played))]
    IllegalMove { played: String, fen: String },
    #[error("{0}")]
    Fault(String),
}

pub enum Brain {
    Own(Evaluation),
    Program { path: PathBuf, patience: Duration },
}

pub struct Contestant {
    pub name: String,
    pub brain: Brain,
    /// UCI options, by name and value.
    pub options: Vec<(String, String)>,
    /// Nodes or time, for each move. A level brings its own.
    pub limits: Limits,
}

/// A move, and what its player thought of it.
#[derive(Clone, Copy)]
pub struct Choice {
    pub mv: Move,
    /// For the mover, and with its depth.
    pub reported: Option<(Score, u32)>,
    /// In the search's units, which another program's scores are not.
    pub own_score: Option<search::Score>,
}

impl Contestant {
    pub fn of(evaluation: Evaluation, limits: Limits) -> Self {
        Self {
            name: "Derakht".to_owned(),
            brain: Brain::Own(evaluation),
            options: Vec::new(),
            limits,
        }
    }

    pub fn option(&self, name: &str) -> Option<&str> {
        let found = self.options.iter().find(|(other, _)| other.eq_ignore_ascii_case(name));
        found.map(|(_, value)| value.as_str())
    }

    /// Whether the option is on, by name or through the one that needs it.
    pub fn has_on(&self, switch: &str) -> bool {
        let is_needed = || self.needed_switches().any(|needed| needed == switch);
        self.option(switch).map_or_else(is_needed, |value| value.eq_ignore_ascii_case("true"))
    }

    fn needed_switches(&self) -> impl Iterator<Item = &'static str> {
        SWITCHES.into_iter().filter(|(name, _)| self.option(name).is_some()).map(|pair| pair.1)
    }

    /// Whether its scores foretell the result. Another program's are on a scale of its own, and a
    /// level throws won games away.
    pub fn is_reliable(&self) -> bool {
        matches!(self.brain, Brain::Own(_)) && !self.has_on("UCI_LimitStrength")
    }

    pub fn start(&self, signals: &Arc<Signals>) -> Result<Thinker, ContestantError> {
        let given = self.options.iter().map(|(name, value)| (name.as_str(), value.as_str()));
        let switches = self.needed_switches().filter(|switch| self.option(switch).is_none());
        match &self.brain {
            Brain::Own(evaluation) => {
                let (mut engine, (least, most)) = (Engine::new()?, TABLE_MEBIBYTES);
                if let Some(nodes) = self.limits.nodes {
                    engine.set_hash((nodes / NODES_PER_MEBIBYTE).clamp(least, most) as usize)?;
                }
                engine.set_evaluation(evaluation)?;
                for (name, value) in switches.map(|switch| (switch, "true")).chain(given) {
                    engine.set_option(name, value.as_bytes())?;
                }
                Ok(Thinker::Own(Box::new(engine)))
            }
            Brain::Program { path, patience } => {
                let mut client = Client::start(path, *patience, signals.clone())?;
                let switches: Vec<_> = switches.filter(|it| client.has_option(it)).collect();
                for (name, value) in switches.into_iter().map(|it| (it, "true")).chain(given) {
                    client.set_option(name, value)?;
                }
                Ok(Thinker::Program(Box::new(client)))
            }
        }
    }
}

/// A contestant at work, on one thread of a match.
pub enum Thinker {
    Own(Box<Engine>),
    Program(Box<Client>),
}

impl Thinker {
    pub fn new_game(&mut self, seed: u64) {
        match self {
            Self::Own(engine) => {
                engine.new_game();
                engine.set_seed(seed);
            }
            Self::Program(client) => client.send("ucinewgame"),
        }
    }

    /// In the `game` that the `earlier` choices have made from `start`.
    pub fn think(
        &mut self,
        game: &Game,
        (start, earlier): (&Position, &[Choice]),
        limits: Limits,
        signals: &Signals,
    ) -> Result<Choice, ContestantError> {
        match self {
            Self::Own(engine) => search(engine, game, limits, signals),
            Self::Program(client) => {
                client.set_position(start, &Vec::from_iter(earlier.iter().map(|it| it.mv)))?;
                ask(client, game.position(), limits)
            }
        }
    }
}

/// A search that had to do without its book or tables is not the player that was asked for.
struct Fault(Option<String>);

impl Observer for Fault {
    fn fault(&mut self, message: fmt::Arguments) {
        self.0 = Some(message.to_string());
    }
}

fn search(
    engine: &mut Engine,
    game: &Game,
    limits: Limits,
    signals: &Signals,
) -> Result<Choice, ContestantError> {
    let limits = limits.for_search(Duration::ZERO);
    let mut fault = Fault(None);
    let line = engine.play(Request::new(game, limits, signals, &Instant::now()), &mut fault).best;
    let reported = Some((Score::new(line.score, engine.scale(game.position())), line.depth as u32));
    let choice = Choice { mv: line.moves[0], reported, own_score: Some(line.score) };
    fault.0.map_or(Ok(choice), |fault| Err(ContestantError::Fault(fault)))
}

fn ask(
    client: &mut Client,
    position: &Position,
    limits: Limits,
) -> Result<Choice, ContestantError> {
    client.go(limits);
    // The deadline is fixed, since a program that ignores its limit may print without end.
    let for_nodes = Duration::from_secs(limits.nodes.unwrap_or(0) / SLOWEST_SPEED);
    let deadline = client.deadline(limits.time.unwrap_or(for_nodes));
    // The last score of each move, and under `None` the last that came without one.
    let mut scores: Vec<(Option<Move>, (Score, u32))> = Vec::new();
    let played = loop {
        match client.read_reply(position, deadline)? {
            Some(Reply::BestMove(played)) => break played,
            Some(Reply::Info(info)) => {
                if let Some(reported) = info.score.zip(info.depth) {
                    scores.retain(|&(mv, _)| mv != info.mv);
                    scores.push((info.mv, reported));
                }
            }
            None => {}
        }
    };
    let Ok(mv) = position.read_uci(&played) else {
        return Err(ContestantError::IllegalMove { played, fen: position.fen() });
    };
    let last = scores.into_iter().rfind(|(scored, _)| scored.is_none_or(|scored| scored == mv));
    Ok(Choice { mv, reported: last.map(|(_, reported)| reported), own_score: None })
}
