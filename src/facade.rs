//! The engine for other Rust programs: set options, give a position, get its best line.

use std::time::{Duration, Instant};

use crate::{
    chess::{Castling, Game, Position},
    engine::{self, ReportedScore, Request},
    search::{Limits, Signals},
};

/// The engine that the `derakht` program runs, without the protocol.
///
/// ```
/// use derakht::{Engine, Limit, Score};
///
/// let mut engine = Engine::new()?;
/// engine.set_option("Hash", "32")?;
/// engine.set_position("startpos", &["f3", "e5", "g2g4"])?;
/// let analysis = engine.search(Limit::Depth(4));
/// assert_eq!(analysis.moves, ["d8h4"]);
/// assert_eq!(analysis.score, Score::Mate(1));
/// # Ok::<(), derakht::Error>(())
/// ```
pub struct Engine {
    engine: engine::Engine,
    game: Game,
}

/// What ends a search.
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

/// The result of a search.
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

/// A refusal, whose message names the cause. The engine stays usable.
#[derive(Debug, thiserror::Error)]
#[error("{0}")]
pub struct Error(String);

fn refusal(cause: impl ToString) -> Error {
    Error(cause.to_string())
}

impl Engine {
    /// An engine at the start position, with the default options.
    pub fn new() -> Result<Self, Error> {
        Ok(Self { engine: engine::Engine::new().map_err(refusal)?, game: Game::default() })
    }

    /// Sets a UCI option. `Clear Hash` forgets all that earlier searches learnt.
    pub fn set_option(&mut self, name: &str, value: &str) -> Result<(), Error> {
        self.engine.set_option(name, value.as_bytes()).map(drop).map_err(refusal)
    }

    /// Sets a FEN or `startpos`, and plays moves in UCI notation or SAN. Chess960 is detected.
    ///
    /// On an error the previous position stays.
    ///
    /// ```
    /// let error = derakht::Engine::new()?.set_position("startpos", &["e2e5"]).unwrap_err();
    /// assert!(error.to_string().contains("e2e5"));
    /// # Ok::<(), derakht::Error>(())
    /// ```
    pub fn set_position(&mut self, fen: &str, moves: &[&str]) -> Result<(), Error> {
        let mut game = Game::new(match fen.trim() {
            "startpos" => Position::default(),
            fen => Position::from_fen(fen, Castling::Detect).map_err(refusal)?,
        });
        for text in moves {
            game.play(game.position().read_move(text).map_err(refusal)?);
        }
        self.game = game;
        Ok(())
    }

    /// Searches the position, and blocks until the limit is reached. The book is not used.
    pub fn search(&mut self, limit: Limit) -> Analysis {
        let mut limits = Limits::default();
        match limit {
            Limit::Depth(plies) => limits.depth = Some(plies),
            Limit::Nodes(nodes) => limits.nodes = Some(nodes),
            Limit::Time(time) => limits.move_time = Some(time),
        }
        let (game, signals, stopwatch) = (&self.game, &Signals::default(), &Instant::now());
        let request = Request { game, limits, root_moves: &[], signals, stopwatch };
        let outcome = self.engine.search(request, &mut ());
        Analysis {
            moves: outcome.best.moves.iter().map(|&mv| game.position().uci(mv)).collect(),
            score: ReportedScore::new(outcome.best.score, self.engine.scale(game.position())),
            depth: outcome.best.depth as u32,
            nodes: outcome.nodes,
        }
    }
}
