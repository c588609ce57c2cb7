//! One side of a match: Derakht inside this process, or any UCI program.

use std::{path::PathBuf, time::Duration};

use anyhow::Result;

use crate::{
    Engine, Handle, Limits,
    app::{client::Client, player::Player},
    engine::options::DEFAULTS,
    eval::Evaluation,
};

/// The transposition table gets a mebibyte for this many nodes a move. A small one stays in the cache.
const NODES_PER_MEBIBYTE: u64 = 4096;
const HASH_MEBIBYTES: (u64, u64) = (2, 64);
/// A program that searches fewer nodes a second than this needs more patience.
const SLOWEST_SPEED: u64 = 10_000;
/// The first option of each pair does nothing unless the second is on.
pub const SWITCHES: [(&str, &str); 2] = [("UCI_Elo", "UCI_LimitStrength"), ("BookFile", "OwnBook")];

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
        matches!(self.brain, Brain::Own(_)) && !self.is_level()
    }

    pub fn is_level(&self) -> bool {
        let skill = self.option("Skill Level").and_then(|skill| skill.parse().ok());
        self.has_on("UCI_LimitStrength") || skill.and_then(crate::engine::level::of_skill).is_some()
    }

    /// How long a program should take over a move.
    pub fn expected_time(&self) -> Duration {
        self.limits
            .time
            .unwrap_or(Duration::from_secs(self.limits.nodes.unwrap_or(0) / SLOWEST_SPEED))
    }

    pub fn start(&self, handle: &Handle) -> Result<Player> {
        let given = self.options.iter().map(|(name, value)| (name.as_str(), value.as_str()));
        let switches =
            self.needed_switches().filter(|it| self.option(it).is_none()).map(|it| (it, "true"));
        match &self.brain {
            Brain::Own(evaluation) => {
                let suited = |nodes: u64| {
                    (nodes / NODES_PER_MEBIBYTE).clamp(HASH_MEBIBYTES.0, HASH_MEBIBYTES.1) as usize
                };
                let mut engine = Engine::with(
                    evaluation,
                    self.limits.nodes.map_or(DEFAULTS.hash_mebibytes, suited),
                )?;
                for (name, value) in switches.chain(given) {
                    engine.set_option(name, value)?;
                }
                Ok(Player::Own(Box::new(engine)))
            }
            Brain::Program { path, patience } => {
                let mut client = Client::start(path, *patience, handle.clone())?;
                let switches: Vec<_> =
                    switches.filter(|it| client.option(it.0).is_some()).collect();
                for (name, value) in switches.into_iter().chain(given) {
                    client.set_option(name, value)?;
                }
                Ok(Player::Program(Box::new(client)))
            }
        }
    }
}
