//! A fixed set of searches. On one thread its node count is a fingerprint of search and evaluation.

use std::{fmt, time::Duration};

use super::{Engine, Error, options::DEFAULTS};
use crate::{Limits, eval::Evaluation};

/// Openings, middlegames and endings from the engine's own games.
const POSITIONS: &str = include_str!("bench.epd");

#[derive(Clone, Copy, Default)]
pub struct Speed {
    pub nodes: u64,
    pub elapsed: Duration,
}

impl Speed {
    pub fn nodes_per_second(self) -> u64 {
        (u128::from(self.nodes) * 1_000_000 / self.elapsed.as_micros().max(1)) as u64
    }
}

/// Exactly the form that OpenBench reads.
impl fmt::Display for Speed {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} nodes {} nps", self.nodes, self.nodes_per_second())
    }
}

#[derive(Clone, Copy, Debug)]
pub struct Bench {
    pub depth: u32,
    pub hash_mebibytes: usize,
    pub threads: usize,
    /// Whether it was asked for in Stockfish's words, by a program that waits for Stockfish's reply.
    pub has_long_form: bool,
}

impl Bench {
    pub const DEFAULT: Self = Self::to_depth(15);

    pub const fn to_depth(depth: u32) -> Self {
        Self { depth, hash_mebibytes: DEFAULTS.hash_mebibytes, threads: 1, has_long_form: false }
    }

    /// Searches each position from a clean state, on an engine of its own, so that no option can change
    /// the count.
    pub fn run(self, evaluation: &Evaluation) -> Result<Speed, Error> {
        let mut engine = Engine::with(evaluation, DEFAULTS.hash_mebibytes)?;
        engine.set_option("Hash", &self.hash_mebibytes.to_string())?;
        engine.set_option("Threads", &self.threads.to_string())?;
        let mut total = Speed::default();
        for fen in POSITIONS.lines() {
            engine.new_game();
            engine.set_position(fen, &[]).expect("a valid bench position");
            let report = engine.think(Limits::new().depth(self.depth)).analyse();
            total.nodes += report.nodes;
            total.elapsed += report.elapsed;
        }
        Ok(total)
    }
}
