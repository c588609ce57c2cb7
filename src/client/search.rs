//! Asks an engine for a search, and reads what it says of it.

use std::time::{Duration, Instant};

use super::{Client, ClientError};
use crate::{
    Limits, Score,
    chess::{Move, Position},
};

pub enum Reply {
    Info(Info),
    /// As it was written, since it may not be legal.
    BestMove(String),
}

pub struct Info {
    /// Among several lines, from 1.
    pub rank: u64,
    pub depth: Option<u32>,
    pub nodes: Option<u64>,
    pub elapsed: Option<Duration>,
    /// The first of its line.
    pub mv: Option<Move>,
    pub score: Option<Score>,
    pub is_exact: bool,
}

impl Client {
    pub fn go(&mut self, limits: Limits) {
        let mut go = String::from("go");
        for (name, value) in [
            ("depth", limits.depth.map(u64::from)),
            ("nodes", limits.nodes),
            ("movetime", limits.time.map(|time| time.as_millis() as u64)),
            ("mate", limits.mate.map(u64::from)),
        ] {
            go.extend(value.map(|value| format!(" {name} {value}")));
        }
        self.send(go);
    }

    /// Reads one line of the search of `position`. `None` if it is about something else.
    pub fn read_reply(
        &mut self,
        position: &Position,
        deadline: Option<Instant>,
    ) -> Result<Option<Reply>, ClientError> {
        let line = self.read_line(deadline, "a bestmove")?;
        let words: Vec<_> = line.split_whitespace().take_while(|&word| word != "string").collect();
        Ok(match words[..] {
            ["bestmove", ref rest @ ..] => {
                Some(Reply::BestMove(rest.first().unwrap_or(&"").to_string()))
            }
            ["info", ref words @ ..] => Some(Reply::Info(read_info(words, position))),
            _ => None,
        })
    }
}

fn read_info(words: &[&str], position: &Position) -> Info {
    let after = |key: &str| words.windows(2).find(|pair| pair[0] == key).map(|pair| pair[1]);
    let count = |key| after(key).and_then(|word| word.parse::<u64>().ok());
    let signed = |key| after(key).and_then(|word| word.parse::<i32>().ok());
    Info {
        rank: count("multipv").unwrap_or(1),
        depth: after("depth").and_then(|word| word.parse().ok()),
        nodes: count("nodes"),
        elapsed: count("time").map(Duration::from_millis),
        mv: after("pv").and_then(|word| position.read_uci(word).ok()),
        score: signed("mate").map(Score::Mate).or(signed("cp").map(Score::Centipawns)),
        is_exact: !words.iter().any(|word| word.ends_with("bound")),
    }
}
