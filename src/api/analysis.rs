//! The short way to search: one limit in, and one line out as text.

use std::time::Duration;

use super::{Engine, Limits};
use crate::engine::{self, ReportedScore};

/// What ends an [`Engine::search`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Limit {
    /// A depth in plies.
    Depth(u32),
    /// A number of nodes.
    Nodes(u64),
    /// A length of time.
    Time(Duration),
}

/// The result of an [`Engine::search`].
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Analysis {
    /// The best line in UCI notation. It is empty only if there is no legal move.
    pub moves: Vec<String>,
    /// The line's value for the side to move.
    pub score: ReportedScore,
    /// The depth reached, in plies.
    pub depth: u32,
    /// The nodes searched.
    pub nodes: u64,
}

impl Engine {
    /// Searches to one limit, at the level that is set but without the book. [`Self::think`] offers more.
    ///
    /// ```
    /// use derakht::{Engine, Limit, Score};
    ///
    /// let mut engine = Engine::new()?;
    /// engine.set_position("startpos", &["f3", "e5", "g2g4"])?;
    /// let analysis = engine.search(Limit::Depth(4));
    /// assert_eq!(analysis.moves, ["d8h4"]);
    /// assert_eq!(analysis.score, Score::Mate(1));
    /// # Ok::<(), derakht::Error>(())
    /// ```
    pub fn search(&mut self, limit: Limit) -> Analysis {
        let limits = match limit {
            Limit::Depth(plies) => Limits::new().depth(plies),
            Limit::Nodes(nodes) => Limits::new().nodes(nodes),
            Limit::Time(time) => Limits::new().time(time),
        };
        let report = self.think(limits).run(engine::Engine::search);
        let (best, mode) = (report.best(), self.game.position().castles().mode());
        Analysis {
            moves: best.moves().iter().map(|mv| mv.to_uci(mode).to_string()).collect(),
            score: best.score,
            depth: best.depth,
            nodes: report.nodes,
        }
    }
}
