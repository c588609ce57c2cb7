//! Puts a position to an engine, ours or another, and notes each iteration.

use std::time::{Duration, Instant};

use crate::{
    Bound, Engine, Handle, Limits, Report, Score,
    chess::{Move, Position},
    client::{Client, ClientError, Info, Reply},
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
    let (started, mut iterations) = (Instant::now(), Vec::new());
    client.go(limits);

    let fixed_deadline = limits.time.map(|time| client.deadline(time));
    loop {
        let deadline =
            fixed_deadline.unwrap_or_else(|| client.deadline(started.elapsed() * SILENCE_FACTOR));
        match client.read_reply(position, deadline)? {
            Some(Reply::BestMove(text)) => {
                return Ok(Answer { mv: position.read_uci(&text).ok(), iterations });
            }
            Some(Reply::Info(Info {
                rank: ..=1,
                depth: Some(depth),
                mv: Some(mv),
                nodes,
                elapsed,
                score,
                is_exact,
            })) => {
                let (nodes, elapsed) = (nodes.unwrap_or(0), elapsed.unwrap_or(started.elapsed()));
                iterations.push(Iteration { depth, nodes, elapsed, mv, score, is_exact });
            }
            _ => {}
        }
    }
}
