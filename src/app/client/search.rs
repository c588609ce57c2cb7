//! Asks an engine for a search, and reads what it says of it.

use std::time::{Duration, Instant};

use super::{Client, ClientError};
use crate::{
    Limits, Score,
    app::player::{Choice, Iteration},
    chess::{Move, Position},
};

/// A search of unknown length may be silent for this many times as long as it has taken so far.
const SILENCE_FACTOR: u32 = 10;

impl Client {
    /// With an `expected` time the deadline is fixed, since a program that ignores its limit may
    /// print without end.
    pub fn search(
        &mut self,
        (start, moves): (&Position, &[Move]),
        limits: Limits,
        expected: Option<Duration>,
        mut each: impl FnMut(Iteration),
    ) -> Result<Choice, ClientError> {
        self.set_position(start, moves)?;
        self.send(go(limits));
        let (position, started) = (start.after_line(moves), Instant::now());
        let fixed_deadline = expected.map(|time| self.deadline(time));
        // The last score of each move, and under `None` the last that came without one.
        let mut scores: Vec<(Option<Move>, (Score, u32))> = Vec::new();
        let played = loop {
            let deadline =
                fixed_deadline.unwrap_or_else(|| self.deadline(started.elapsed() * SILENCE_FACTOR));
            let line = self.read_line(deadline, "a bestmove")?;
            let words: Vec<_> =
                line.split_whitespace().take_while(|&word| word != "string").collect();
            match words[..] {
                ["bestmove", ..] => break words.get(1).unwrap_or(&"").to_string(),
                ["info", ..] => {}
                _ => continue,
            }
            let Some(depth) = field(&words, "depth") else { continue };
            let mv = field::<String>(&words, "pv").and_then(|mv| position.read_uci(&mv).ok());
            let score = field(&words, "mate")
                .map(Score::Mate)
                .or(field(&words, "cp").map(Score::Centipawns));
            if let Some(score) = score {
                scores.retain(|&(scored, _)| scored != mv);
                scores.push((mv, (score, depth)));
            }
            if let Some(mv) = mv.filter(|_| field(&words, "multipv").unwrap_or(1_u64) <= 1) {
                let elapsed =
                    field(&words, "time").map_or(started.elapsed(), Duration::from_millis);
                let is_exact = !words.iter().any(|word| word.ends_with("bound"));
                each(Iteration {
                    depth,
                    nodes: field(&words, "nodes").unwrap_or(0),
                    elapsed,
                    mv,
                    score,
                    is_exact,
                });
            }
        };
        let Ok(mv) = position.read_uci(&played) else {
            return Err(ClientError::IllegalMove { played, fen: position.fen() });
        };
        let last = scores.into_iter().rfind(|(scored, _)| scored.is_none_or(|scored| scored == mv));
        Ok(Choice { mv, reported: last.map(|(_, reported)| reported), value: None, fault: None })
    }
}

fn go(limits: Limits) -> String {
    let given = [
        ("depth", limits.depth.map(u64::from)),
        ("nodes", limits.nodes),
        ("movetime", limits.time.map(|time| time.as_millis() as u64)),
        ("mate", limits.mate.map(u64::from)),
    ];
    let words = given.into_iter().filter_map(|(name, value)| Some(format!(" {name} {}", value?)));
    format!("go{}", String::from_iter(words))
}

/// What follows a key in an `info` line.
fn field<T: std::str::FromStr>(words: &[&str], key: &str) -> Option<T> {
    words.windows(2).find(|pair| pair[0] == key)?[1].parse().ok()
}
