//! The result of a search, in words and as JSON.

use std::fmt;

use serde_json::{Value, json};

use super::{Algorithm, Args};
use crate::app::{
    args::name_of,
    drawing::{Shown, Units},
};

pub struct Finding {
    pub algorithm: Algorithm,
    pub depth: u32,
    /// Max's, or with max^n every player's.
    pub values: Vec<i32>,
    pub units: Units,
    pub players: Vec<String>,
    /// The best line as programs write it, and as people do.
    pub line: (Vec<String>, Vec<String>),
    pub nodes: u64,
    pub leaves: u64,
}

pub fn players(game: &impl Shown) -> Vec<String> {
    (0..game.players()).map(|player| game.player_name(player)).collect()
}

impl Finding {
    /// Such as "3 for Max".
    pub fn value(&self) -> String {
        let named = |(&value, player)| format!("{} for {player}", self.units.name(value));
        self.values.iter().zip(&self.players).map(named).collect::<Vec<_>>().join(", ")
    }

    pub fn to_json(&self, args: &Args) -> Value {
        let is_tuple = self.algorithm == Algorithm::MaxN;
        let mut result = json!({
            "game": name_of(args.game),
            "algorithm": name_of(self.algorithm),
            "depth": self.depth,
            "value": if is_tuple { json!(self.values) } else { json!(self.values[0]) },
            "line": self.line.0,
            "nodes": self.nodes,
            "leaves": self.leaves,
        });
        if let Some(score) = self.units.score(self.values[0]) {
            result["score"] = json!(score);
        }
        result
    }
}

impl fmt::Display for Finding {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let line = if self.line.1.is_empty() { "(none)".to_owned() } else { self.line.1.join(" ") };
        writeln!(f, "Value: {}\nBest line: {line}", self.value())?;
        writeln!(f, "Nodes: {}\nLeaves: {}", self.nodes, self.leaves)
    }
}
