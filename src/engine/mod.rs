//! The engine. UCI, every tool and other Rust programs all go through [`Engine`].

pub mod bench;
mod book;
mod error;
mod glance;
mod habit;
pub mod level;
pub mod options;
mod paths;
mod report;
mod score;
mod search;

pub use error::{Error, ErrorKind};
pub use report::{Line, Report};
pub use score::{Chances, Score};
pub use search::Search;

use std::{path::Path, sync::Arc};

use shakmaty::{Chess, KnownOutcome, Move};

use crate::{
    Limits,
    chess::{Castling, Game, Position},
    eval::{Evaluation, nnue::Network},
    search::{Tablebases, Threads, TranspositionTable, value::MAX_EVALUATION},
};
use book::Book;
use options::Settings;

/// A chess engine, with its options and one game. [`uci`](crate::uci) puts the protocol on it.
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
    pub(crate) game: Game,
    pub(crate) settings: Settings,
    pub(crate) evaluation: Evaluation,
    /// That of the option `EvalFile`, which is kept while the heuristic evaluates.
    pub(crate) network: Arc<Network>,
    pub(crate) tablebases: Option<Tablebases>,
    /// For book moves and playing levels. Nothing else is random.
    pub(crate) rng: fastrand::Rng,
    book: Option<Book>,
    /// The paths last accepted, since match runners send them again before every game.
    eval_file: Vec<u8>,
    syzygy_path: Option<Vec<u8>>,
    tt: TranspositionTable,
    threads: Threads,
    /// Whether no search has left anything behind, so that clearing can be skipped.
    is_fresh: bool,
}

/// Options. One that is refused keeps its value, unless its error says otherwise.
impl Engine {
    /// An engine at the start position, with the default options.
    pub fn new() -> Result<Self, Error> {
        Self::with(&Evaluation::default(), options::DEFAULTS.hash_mebibytes)
    }

    pub(crate) fn with(evaluation: &Evaluation, hash_mebibytes: usize) -> Result<Self, Error> {
        Ok(Self {
            game: Game::default(),
            settings: Settings { hash_mebibytes, ..options::DEFAULTS },
            evaluation: evaluation.clone(),
            network: match evaluation {
                Evaluation::Network(network) => network.clone(),
                Evaluation::Heuristic => Network::embedded(),
            },
            tablebases: None,
            #[cfg(npm)]
            rng: fastrand::Rng::with_seed(crate::npm::host::seed()),
            #[cfg(not(npm))]
            rng: fastrand::Rng::new(),
            book: None,
            eval_file: Vec::new(),
            syzygy_path: Some(Vec::new()),
            tt: TranspositionTable::new(hash_mebibytes)?,
            threads: Threads::new(1, evaluation)?,
            is_fresh: true,
        })
    }

    /// Sets any UCI option, by its name in any letter case.
    pub fn set_option(&mut self, name: &str, value: &str) -> Result<(), Error> {
        self.set_option_bytes(name, value.as_bytes()).map(drop)
    }

    /// Makes [`Search::play`] play at a rating from 500 to 3200, or with `None` at full strength.
    pub fn set_level(&mut self, elo: Option<u32>) -> Result<(), Error> {
        if let Some(elo) = elo {
            self.set_option("UCI_Elo", &elo.to_string())?;
        }
        self.settings.skill = level::FULL_SKILL;
        self.set_option("UCI_LimitStrength", &elo.is_some().to_string())
    }

    /// Gives [`Search::play`] a Polyglot opening book. After `None` or an error it has none.
    pub fn set_book(&mut self, path: Option<&Path>) -> Result<(), Error> {
        let bytes = path.map_or(&b""[..], |path| path.as_os_str().as_encoded_bytes());
        self.set_option_bytes("BookFile", bytes)?;
        self.set_option("OwnBook", &path.is_some().to_string())
    }

    /// Forgets all that earlier searches learnt.
    pub(crate) fn clear_hash(&mut self) {
        if !std::mem::replace(&mut self.is_fresh, true) {
            self.tt.clear();
            self.threads.forget();
        }
    }
}

/// The game. After an error it is as it was.
impl Engine {
    /// Goes to the start position, and forgets all that earlier searches learnt.
    pub fn new_game(&mut self) {
        self.clear_hash();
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
            fen => Position::from_fen(fen, Castling::Detect)?,
        });
        for text in moves {
            game.play(game.position().read_move(text)?);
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
        let mut game = Game::new(Position::from_chess(start)?);
        for &mv in moves {
            game.play(game.position().admit(mv)?);
        }
        self.game = game;
        Ok(())
    }

    /// The legal move that UCI notation or SAN names in the present position.
    pub fn read_move(&self, text: &str) -> Result<Move, Error> {
        let position = self.game.position();
        Ok(position.unpack(position.read_move(text)?))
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
        self.game.play(self.game.position().admit(mv)?);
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
    pub fn evaluate(&self) -> Score {
        let position = self.game.position();
        let value = self.evaluation.of(position).clamp(-MAX_EVALUATION, MAX_EVALUATION);
        Score::new(value, self.evaluation.scale(position))
    }

    /// The present position, which writes castling as `UCI_Chess960` asks.
    pub(crate) fn root(&self) -> Position {
        let position = self.game.position();
        if self.settings.chess960 { position.in_chess960() } else { position.clone() }
    }

    /// What the tablebases have to do without. Unless it is taken sooner, the next search reports it.
    pub(crate) fn take_fault(&self) -> Option<String> {
        self.tablebases.as_ref()?.take_failure()
    }
}
