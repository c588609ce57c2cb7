//! The engine as its users see it: options, a team of search threads, and scores for people.

pub mod bench;
mod book;
mod glance;
mod level;
mod options;
mod paths;
mod reported;
mod settings;
#[cfg(feature = "spsa")]
pub mod spsa;

use rayon::{ThreadPool, ThreadPoolBuildError, ThreadPoolBuilder};

pub use options::{OPTIONS, OptionError};
pub use reported::{Chances, ReportedScore};
pub use settings::Settings;

use crate::{
    chess::{Game, Move, Position},
    eval::{Evaluation, Scale},
    search::{
        Limits, Observer, OutOfMemory, Outcome, RootMoves, STACK_BYTES, Signals, Stopwatch,
        Tablebases, Task, Team, Totals, TranspositionTable,
    },
};

pub const MAX_THREADS: usize = 1024;
/// A book move is searched just enough for a score and a move to ponder on.
const BOOK_MOVE_DEPTH: u32 = 4;

#[derive(Debug, thiserror::Error)]
pub enum ResourceError {
    #[error(transparent)]
    Memory(#[from] OutOfMemory),
    #[error("the threads cannot be started: {0}")]
    Threads(#[from] ThreadPoolBuildError),
}

/// One search, as it is asked of the engine.
#[derive(Clone, Copy)]
pub struct Request<'a> {
    pub game: &'a Game,
    pub limits: Limits,
    /// Restricts the root to these moves, unless none of them is legal.
    pub root_moves: &'a [Move],
    pub signals: &'a Signals,
    pub stopwatch: &'a dyn Stopwatch,
}

/// How one search departs from plain analysis.
#[derive(Clone, Copy)]
struct Manner {
    lines: usize,
    /// Heads the first line, however good it is.
    chosen: Option<Move>,
    /// In centipawns.
    contempt: i32,
    /// A level must be the same on every machine, so it gets neither helpers nor tablebases.
    is_full_strength: bool,
}

pub struct Engine {
    settings: Settings,
    table: TranspositionTable,
    tablebases: Tablebases,
    /// Has a stack that is deep enough, which the caller's may not be.
    leaders_thread: ThreadPool,
    team: Team,
    /// Whether table and team hold nothing from any search, so that clearing can be skipped.
    is_fresh: bool,
    book: Option<book::Book>,
    /// For book moves and playing levels. Nothing else is random.
    rng: fastrand::Rng,
}

impl Engine {
    pub fn new() -> Result<Self, ResourceError> {
        let settings = Settings::default();
        Ok(Self {
            table: TranspositionTable::new(settings.hash_mebibytes)?,
            tablebases: Tablebases::default(),
            leaders_thread: ThreadPoolBuilder::new()
                .num_threads(1)
                .stack_size(STACK_BYTES)
                .build()?,
            team: Team::new(1, &settings.evaluation())?,
            is_fresh: true,
            book: None,
            rng: fastrand::Rng::new(),
            settings,
        })
    }

    pub fn settings(&self) -> &Settings {
        &self.settings
    }

    /// What this engine's scores mean in a position.
    pub fn scale(&self, position: &Position) -> Scale {
        self.settings.evaluation().scale(position)
    }

    /// Forgets all that earlier searches learnt.
    pub fn new_game(&mut self) {
        if !std::mem::replace(&mut self.is_fresh, true) {
            self.table.clear();
            self.team.forget();
        }
    }

    /// At full strength and without contempt, whatever the options for play say.
    pub fn analyse(&mut self, request: Request, observer: &mut (dyn Observer + Send)) -> Outcome {
        self.run(request, Manner { contempt: 0, is_full_strength: true, ..self.manner() }, observer)
    }

    /// At the level and with the contempt that the options set.
    pub fn search(&mut self, request: Request, observer: &mut (dyn Observer + Send)) -> Outcome {
        if self.is_analysis(request) {
            self.analyse(request, observer)
        } else if self.settings.limits_strength && request.game.position().count_moves() > 0 {
            self.play_at_level(request, observer)
        } else {
            self.run(request, self.manner(), observer)
        }
    }

    /// As [`Self::search`], but from the book if the options ask for that and it has a move.
    pub fn play(&mut self, request: Request, observer: &mut (dyn Observer + Send)) -> Outcome {
        let is_open =
            self.settings.uses_book && request.root_moves.is_empty() && !self.is_analysis(request);
        let book = self.book.as_ref().filter(|_| is_open);
        match book.map_or(Ok(None), |book| book.choose(request.game, &mut self.rng)) {
            Ok(None) => {}
            Ok(chosen) => {
                observer.remark(format_args!("book move"));
                let depth = Some(request.limits.depth.unwrap_or(u32::MAX).min(BOOK_MOVE_DEPTH));
                let request = Request { limits: Limits { depth, ..request.limits }, ..request };
                return self.run(request, Manner { chosen, ..self.manner() }, observer);
            }
            Err(error) => observer.fault(format_args!("BookFile cannot be used: {error}")),
        }
        self.search(request, observer)
    }

    fn is_analysis(&self, request: Request) -> bool {
        self.settings.is_analysing || request.limits.mate.is_some()
    }

    fn manner(&self) -> Manner {
        let Settings { lines, contempt, limits_strength, .. } = self.settings;
        Manner { lines, chosen: None, contempt, is_full_strength: !limits_strength }
    }

    fn run(
        &mut self,
        request: Request,
        Manner { lines, chosen, contempt, is_full_strength }: Manner,
        observer: &mut (dyn Observer + Send),
    ) -> Outcome {
        let position = request.game.position();
        let tablebases =
            Some(&self.tablebases).filter(|tables| is_full_strength && tables.reach() > 0);
        let mut root_moves = RootMoves::new(request.game, request.root_moves, tablebases);
        chosen.inspect(|&mv| root_moves.choose(mv));
        self.is_fresh = false;
        self.table.next_generation();
        // Both favour the side to move, so the other side must not find the scores that they leave.
        let biases = [contempt, i32::from(root_moves.men_to_keep > 0)];
        self.table.set_terms(biases.map(|bias| position.turn().fold_wb(bias, -bias) as i8));
        let task = Task {
            game: request.game,
            root_moves: &root_moves,
            lines,
            limits: request.limits,
            contempt: self.scale(position).score(contempt),
            table: &self.table,
            tablebases,
            signals: request.signals,
            stopwatch: request.stopwatch,
            totals: &Totals::default(),
        };
        let threads = if is_full_strength { self.team.threads() } else { 1 };
        let outcome = self.leaders_thread.install(|| self.team.search(threads, task, observer));
        self.tablebases.take_failure().inspect(|failure| observer.fault(format_args!("{failure}")));
        outcome
    }

    /// On failure, the engine stays as it was. The same holds for the other setters.
    pub fn set_threads(&mut self, count: usize) -> Result<(), ResourceError> {
        if count != self.team.threads() {
            self.team = Team::new(count, &self.settings.evaluation())?;
        }
        Ok(())
    }

    pub fn set_hash(&mut self, mebibytes: usize) -> Result<(), ResourceError> {
        if mebibytes != self.settings.hash_mebibytes {
            self.table.resize(mebibytes)?;
            self.settings.hash_mebibytes = mebibytes;
        }
        Ok(())
    }

    pub fn set_evaluation(&mut self, evaluation: &Evaluation) -> Result<(), ResourceError> {
        if *evaluation != self.settings.evaluation() {
            self.team = Team::new(self.team.threads(), evaluation)?;
            // The table holds the old evaluation's values.
            self.new_game();
        }
        self.settings.uses_network = *evaluation != Evaluation::Heuristic;
        if let Evaluation::Network(network) = evaluation {
            self.settings.network = network.clone();
        }
        Ok(())
    }
}
