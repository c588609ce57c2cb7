//! Whoever finds the moves in a suite or a match: Derakht inside this process, or any UCI program.

use std::time::Duration;

use super::client::{Client, ClientError};
use crate::{
    Bound, Engine, Handle, Limits, Line, Report, Score,
    chess::{Game, Move, Position},
    search::Value,
};

pub enum Player {
    Own(Box<Engine>),
    Program(Box<Client>),
}

/// The best line of one iteration.
#[derive(Clone, Copy, Debug)]
pub struct Iteration {
    pub depth: u32,
    pub nodes: u64,
    pub elapsed: Duration,
    pub mv: Move,
    pub score: Option<Score>,
    pub is_exact: bool,
}

/// A move, and what its player thought of it.
pub struct Choice {
    pub mv: Move,
    /// For the mover, and with its depth.
    pub reported: Option<(Score, u32)>,
    /// In the search's units, which another program's scores are not.
    pub value: Option<Value>,
    /// A book or a tablebase that the search had to do without.
    pub fault: Option<String>,
}

impl Player {
    /// `seed` decides Derakht's book moves and a level's errors.
    pub fn new_game(&mut self, seed: u64) {
        match self {
            Self::Own(engine) => {
                engine.new_game();
                engine.rng.seed(seed);
            }
            Self::Program(client) => client.send("ucinewgame"),
        }
    }

    /// Searches the position that the moves lead to, which must have a legal move. `expected` is as
    /// for [`Client::search`].
    pub fn think(
        &mut self,
        (start, moves): (&Position, &[Move]),
        (limits, expected): (Limits, Option<Duration>),
        handle: &Handle,
        mut each: impl FnMut(Iteration),
    ) -> Result<Choice, ClientError> {
        let engine = match self {
            Self::Own(engine) => engine,
            Self::Program(client) => return client.search((start, moves), limits, expected, each),
        };
        engine.game = Game::after(start, moves);
        let note = |report: &Report| {
            let (&Report { nodes, elapsed, .. }, best) = (report, report.best());
            let (score, is_exact) = (Some(best.score), best.bound == Bound::Exact);
            each(Iteration { depth: best.depth, nodes, elapsed, mv: best.pv[0], score, is_exact });
        };
        let Report { lines, mut faults, .. } =
            engine.think(limits).handle(handle).on_progress(note).play();
        let Line { score, depth, value, ref pv, .. } = lines[0];
        let choice = Choice {
            mv: pv[0],
            reported: Some((score, depth)),
            value: Some(value),
            fault: faults.pop(),
        };
        if handle.is_stopped() { Err(ClientError::Interrupted) } else { Ok(choice) }
    }
}
