//! The engine for other Rust programs. It speaks shakmaty's types and text, and hides the search's.

mod analysis;
mod error;
mod handle;
mod limits;
mod report;
mod search;

use std::path::Path;

use shakmaty::{CastlingMode, Chess, KnownOutcome, Move};

pub use analysis::{Analysis, Limit};
pub use error::{Error, ErrorKind};
pub use handle::Handle;
pub use limits::{Clock, Limits};
pub use report::{Line, Report};
pub use search::Search;

use crate::{
    chess::{Castling, Game, Position},
    engine::{self, ReportedScore},
};

/// The engine that the `derakht` program runs, without the protocol. It holds one game.
///
/// ```
/// use derakht::{Engine, Limits, Score};
///
/// let mut engine = Engine::new()?;
/// engine.set_option("Hash", "32")?;
/// engine.set_position("startpos", &["f3", "e5", "g2g4"])?;
/// let report = engine.think(Limits::new().depth(4)).analyse();
/// assert_eq!(report.best().san(), ["Qh4#"]);
/// assert_eq!(report.best().score, Score::Mate(1));
/// # Ok::<(), derakht::Error>(())
/// ```
pub struct Engine {
    engine: engine::Engine,
    game: Game,
}

/// Options. One that is refused keeps its value, unless its error says otherwise.
impl Engine {
    /// An engine at the start position, with the default options.
    pub fn new() -> Result<Self, Error> {
        Ok(Self {
            engine: engine::Engine::new().map_err(Error::from_cause)?,
            game: Game::default(),
        })
    }

    /// Sets any UCI option, by its name in any letter case.
    pub fn set_option(&mut self, name: &str, value: &str) -> Result<(), Error> {
        self.set_bytes(name, value.as_bytes())
    }

    /// Makes [`Search::play`] play at a rating from 500 to 3200, or with `None` at full strength.
    pub fn set_level(&mut self, elo: Option<u32>) -> Result<(), Error> {
        if let Some(elo) = elo {
            self.set_option("UCI_Elo", &elo.to_string())?;
        }
        self.set_option("UCI_LimitStrength", &elo.is_some().to_string())
    }

    /// Gives [`Search::play`] a Polyglot opening book. After `None` or an error it has none.
    pub fn set_book(&mut self, path: Option<&Path>) -> Result<(), Error> {
        self.set_bytes("BookFile", path.map_or(b"", |path| path.as_os_str().as_encoded_bytes()))?;
        self.set_option("OwnBook", &path.is_some().to_string())
    }

    fn set_bytes(&mut self, name: &str, value: &[u8]) -> Result<(), Error> {
        self.engine.set_option(name, value).map(drop).map_err(Error::from_cause)
    }
}

/// The game. After an error it is as it was.
impl Engine {
    /// Goes to the start position, and forgets all that earlier searches learnt.
    pub fn new_game(&mut self) {
        self.engine.new_game();
        self.game = Game::default();
    }

    /// Sets a FEN or `startpos`, and plays moves in UCI notation or SAN. Chess960 is detected.
    ///
    /// ```
    /// let error = derakht::Engine::new()?.set_position("startpos", &["e2e5"]).unwrap_err();
    /// assert!(error.to_string().contains("e2e5"));
    /// # Ok::<(), derakht::Error>(())
    /// ```
    pub fn set_position(&mut self, fen: &str, moves: &[&str]) -> Result<(), Error> {
        let mut game = Game::new(match fen.trim() {
            "startpos" => Position::default(),
            fen => Position::from_fen(fen, Castling::Detect).map_err(Error::from_cause)?,
        });
        for text in moves {
            game.play(game.position().read_move(text).map_err(Error::from_cause)?);
        }
        self.game = game;
        Ok(())
    }

    /// Sets a position, and plays moves from it. Only moves given so count towards a repetition.
    ///
    /// ```
    /// use derakht::shakmaty::{Chess, Position};
    ///
    /// let (mut engine, start) = (derakht::Engine::new()?, Chess::new());
    /// engine.set_game(&start, &start.legal_moves()[..1])?;
    /// assert!(engine.position().turn().is_black());
    /// # Ok::<(), derakht::Error>(())
    /// ```
    pub fn set_game(&mut self, start: &Chess, moves: &[Move]) -> Result<(), Error> {
        let mut game = Game::new(Position::from_chess(start).map_err(Error::from_cause)?);
        for &mv in moves {
            game.play(game.position().admit(mv).map_err(Error::from_cause)?);
        }
        self.game = game;
        Ok(())
    }

    /// The legal move that UCI notation or SAN names in the present position.
    pub fn read_move(&self, text: &str) -> Result<Move, Error> {
        let position = self.game.position();
        position.read_move(text).map(|mv| position.unpack(mv)).map_err(Error::from_cause)
    }

    /// Plays one more move, for either side.
    ///
    /// ```
    /// let mut engine = derakht::Engine::new()?;
    /// for text in ["f3", "e5", "g4", "Qh4"] {
    ///     engine.make_move(engine.read_move(text)?)?;
    /// }
    /// assert_eq!(engine.outcome().unwrap().to_string(), "0-1");
    /// # Ok::<(), derakht::Error>(())
    /// ```
    pub fn make_move(&mut self, mv: Move) -> Result<(), Error> {
        self.game.play(self.game.position().admit(mv).map_err(Error::from_cause)?);
        Ok(())
    }

    /// The present position.
    pub fn position(&self) -> Chess {
        self.game.position().chess()
    }

    /// The result, if the game is over or a draw can be claimed.
    pub fn outcome(&self) -> Option<KnownOutcome> {
        self.game.outcome()
    }
}

/// Judging the present position.
impl Engine {
    /// Prepares a search, which [`Search::analyse`] or [`Search::play`] then runs.
    pub fn think(&mut self, limits: Limits) -> Search<'_> {
        Search::new(self, limits)
    }

    /// The static evaluation, for the side to move. It sees no capture, check or mate that is due.
    ///
    /// ```
    /// let mut engine = derakht::Engine::new()?;
    /// engine.set_position("startpos", &["e4", "d5", "Qg4", "Bxg4"])?;
    /// assert!(matches!(engine.evaluate(), derakht::Score::Centipawns(..-300)));
    /// # Ok::<(), derakht::Error>(())
    /// ```
    pub fn evaluate(&self) -> ReportedScore {
        let position = self.game.position();
        let value = self.engine.settings().evaluation().of(position);
        let bound = crate::search::score::MAX_EVALUATION;
        ReportedScore::new(value.clamp(-bound, bound), self.engine.scale(position))
    }

    /// The option `UCI_ShowWDL`.
    pub(crate) fn shows_chances(&self) -> bool {
        self.engine.settings().shows_wdl
    }

    fn castling_mode(&self) -> CastlingMode {
        let is_detected = self.game.position().castles().mode().is_chess960();
        CastlingMode::from_chess960(is_detected || self.engine.settings().chess960)
    }
}
