//! The engine as its users see it: options, a pool of search threads, and scores for people.

pub mod bench;
mod book;
mod level;
mod mate;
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
        Limits, Observer, OutOfMemory, Outcome, Progress, RootMoves, STACK_BYTES, Searcher,
        Signals, Stopwatch, Table, Tablebases, Task, Totals,
    },
};

pub const MAX_THREADS: usize = 1024;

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

pub struct Engine {
    settings: Settings,
    table: Table,
    tablebases: Tablebases,
    /// Sleeps between searches, and has a thread for each searcher.
    pool: ThreadPool,
    searchers: Vec<Searcher>,
    /// Whether table and searchers hold nothing from any search, so that clearing can be skipped.
    is_fresh: bool,
    book: Option<book::Book>,
    /// For book moves and playing levels. Nothing else is random.
    rng: fastrand::Rng,
}

impl Engine {
    pub fn new() -> Result<Self, ResourceError> {
        let settings = Settings::default();
        Ok(Self {
            table: Table::new(settings.hash_mebibytes)?,
            tablebases: Tablebases::default(),
            pool: start_threads(1)?,
            searchers: vec![Searcher::new(&settings.evaluation())?],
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
            self.searchers.iter_mut().for_each(Searcher::forget);
        }
    }

    pub fn search(&mut self, request: Request, observer: &mut (dyn Observer + Send)) -> Outcome {
        let has_moves = request.game.position().count_moves() > 0;
        match (request.limits.mate, self.settings.level()) {
            (Some(longest), _) if has_moves => self.solve_mate(request, longest, observer),
            (None, Some(elo)) if has_moves => self.play_at_level(request, elo, observer),
            _ => self.run(request, self.settings.lines, observer),
        }
    }

    /// A move from the opening book, if the options ask for one and it has one.
    pub fn book_move(&mut self, position: &Position) -> Result<Option<Move>, book::BookError> {
        let book =
            self.book.as_ref().filter(|_| self.settings.uses_book && !self.settings.is_analysing);
        book.map_or(Ok(None), |book| book.choose(position, &mut self.rng))
    }

    /// Shows the observer the one line of an outcome.
    fn report(&self, outcome: &Outcome, request: Request, observer: &mut dyn Observer) {
        observer.lines(&Progress {
            lines: std::slice::from_ref(&outcome.best),
            nodes: outcome.nodes,
            tablebase_hits: 0,
            table: &self.table,
            elapsed: request.stopwatch.elapsed(),
        });
    }

    /// Lazy SMP: every thread searches the same root, and they share only the table. The first
    /// thread's result stands.
    fn run(
        &mut self,
        request: Request,
        lines: usize,
        observer: &mut (dyn Observer + Send),
    ) -> Outcome {
        // A level must be the same on every machine, so it gets neither helpers nor tablebases.
        let is_full_strength = self.settings.level().is_none();
        self.is_fresh = false;
        self.table.next_generation();
        let tablebases =
            Some(&self.tablebases).filter(|tables| is_full_strength && tables.reach() > 0);
        let task = Task {
            game: request.game,
            root_moves: &RootMoves::new(request.game, request.root_moves, tablebases),
            lines,
            limits: request.limits,
            contempt: self.scale(request.game.position()).score(self.settings.contempt),
            table: &self.table,
            tablebases,
            signals: request.signals,
            stopwatch: request.stopwatch,
            totals: &Totals::default(),
        };
        let (leader, helpers) = self.searchers.split_first_mut().expect("at least one thread");
        self.pool.scope(|scope| {
            for helper in helpers.iter_mut().filter(|_| is_full_strength) {
                scope.spawn(move |_| helper.help(task));
            }
            leader.search(task, observer)
        })
    }

    /// What was wrong with a tablebase file that the last search read.
    pub fn take_tablebase_failure(&self) -> Option<String> {
        self.tablebases.take_failure()
    }

    /// On failure, the engine stays as it was. The same holds for the other setters.
    pub fn set_threads(&mut self, count: usize) -> Result<(), ResourceError> {
        if count != self.searchers.len() {
            let searchers = searchers(count, &self.settings.evaluation())?;
            self.pool = start_threads(count)?;
            self.searchers = searchers;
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
            self.searchers = searchers(self.searchers.len(), evaluation)?;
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

fn searchers(count: usize, evaluation: &Evaluation) -> Result<Vec<Searcher>, OutOfMemory> {
    (0..count).map(|_| Searcher::new(evaluation)).collect()
}

fn start_threads(count: usize) -> Result<ThreadPool, ThreadPoolBuildError> {
    (ThreadPoolBuilder::new().num_threads(count).stack_size(STACK_BYTES))
        .thread_name(|index| format!("search {index}"))
        .build()
}
