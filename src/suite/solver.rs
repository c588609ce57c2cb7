//! Puts a position to an engine, ours or another, and notes each iteration.

use std::time::{Duration, Instant};

use crate::{
    Bound, Engine, Handle, Limits, Report, Score,
    chess::{Move, Position},
    client::{Client, ClientError},
};

/// Under a depth or node limit, an engine may be silent for this many times as long as it has searched.
const SILENCE_FACTOR: u32 = 10;

#[derive(Clone, Copy, Debug)]
pub struct Iteration {
    pub depth: u32,
    pub nodes: u64,
    pub elapsed: Duration,
    pub mv: Move,
    pub score: Option<Score>,
    pub is_exact: bool,
}

impl Iteration {
    fn of(report: &Report) -> Option<Self> {
        Some(Self {
            depth: report.best().depth,
            nodes: report.nodes,
            elapsed: report.elapsed,
            mv: Move::pack(report.best_move()?),
            score: Some(report.best().score),
            is_exact: report.best().bound == Bound::Exact,
        })
    }
}

pub struct Answer {
    /// `None` if the engine gave no legal move.
    pub mv: Option<Move>,
    pub iterations: Vec<Iteration>,
}

pub enum Solver {
    Own(Box<Engine>),
    Other(Box<Client>),
}

impl Solver {
    /// Searches from a clean state.
    pub fn solve(
        &mut self,
        position: &Position,
        limits: Limits,
        handle: &Handle,
    ) -> Result<Answer, ClientError> {
        match self {
            Self::Other(client) => ask(client, position, limits),
            Self::Own(engine) => {
                engine.new_game();
                engine.set_game(&position.chess(), &[]).expect("the position is the engine's own");
                let mut iterations = Vec::new();
                let note = |report: &Report| iterations.extend(Iteration::of(report));
                let mv = engine.think(limits).handle(handle).on_progress(note).play().best_move();
                if handle.is_stopped() {
                    return Err(ClientError::Interrupted);
                }
                Ok(Answer { mv: mv.map(Move::pack), iterations })
            }
        }
    }
}

fn ask(client: &mut Client, position: &Position, limits: Limits) -> Result<Answer, ClientError> {
    client.send("ucinewgame");
    client.set_position(position, &[])?;
    let mut go = String::from("go");
    for (name, value) in [
        ("depth", limits.depth.map(u64::from)),
        ("nodes", limits.nodes),
        ("movetime", limits.time.map(|time| time.as_millis() as u64)),
        ("mate", limits.mate.map(u64::from)),
    ] {
        go.extend(value.map(|value| format!(" {name} {value}")));
    }
    let (started, mut iterations) = (Instant::now(), Vec::new());
    client.send(go);

    let fixed_deadline = limits.time.map(|time| client.deadline(time));
    loop {
        let deadline =
            fixed_deadline.unwrap_or_else(|| client.deadline(started.elapsed() * SILENCE_FACTOR));
        let line = client.read_line(deadline, "a bestmove")?;
        match line.split_whitespace().collect::<Vec<_>>()[..] {
            ["bestmove", ref rest @ ..] => {
                let mv = rest.first().and_then(|text| position.read_uci(text).ok());
                return Ok(Answer { mv, iterations });
            }
            ["info", "string", ..] => {}
            ["info", ref words @ ..] => {
                iterations.extend(read_info(words, position, started.elapsed()))
            }
            _ => {}
        }
    }
}

/// `None` for a line that does not show the best line.
fn read_info(words: &[&str], position: &Position, elapsed: Duration) -> Option<Iteration> {
    let after = |key: &str| words.windows(2).find(|pair| pair[0] == key).map(|pair| pair[1]);
    let count = |key| after(key).and_then(|word| word.parse::<u64>().ok());
    let signed = |key| after(key).and_then(|word| word.parse::<i32>().ok());
    if count("multipv").is_some_and(|rank| rank > 1) {
        return None;
    }
    Some(Iteration {
        depth: after("depth")?.parse().ok()?,
        nodes: count("nodes").unwrap_or(0),
        elapsed: count("time").map_or(elapsed, Duration::from_millis),
        mv: position.read_uci(after("pv")?).ok()?,
        score: signed("mate").map(Score::Mate).or(signed("cp").map(Score::Centipawns)),
        is_exact: !words.iter().any(|word| word.ends_with("bound")),
    })
}
