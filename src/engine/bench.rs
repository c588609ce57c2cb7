//! A fixed set of searches. On one thread its node count is a fingerprint of search and evaluation.

use std::{fmt, time::Duration};

use super::Engine;
use crate::Limits;

pub const DEFAULT_DEPTH: u32 = 15;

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

impl Engine {
    /// Searches each position from a clean state.
    pub(crate) fn bench(&mut self, depth: u32) -> Speed {
        let mut total = Speed::default();
        for fen in POSITIONS.lines() {
            self.new_game();
            self.set_position(fen, &[]).expect("a valid bench position");
            let report = self.think(Limits::new().depth(depth)).analyse();
            total.nodes += report.nodes;
            total.elapsed += report.elapsed;
        }
        total
    }
}
