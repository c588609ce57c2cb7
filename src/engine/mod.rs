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

pub use options::{OPTIONS, OptionError, Refusal};
pub use reported::{Chances, ReportedScore};
pub use settings::Settings;

use crate::{
    chess::{Game, Move, Position},
    eval::{Evaluation, Scale},
    search::{
        Budget, Limits, Observer, OutOfMemory, Outcome, RootMoves, Signals, Stopwatch, Tablebases,
        Task, Team, Totals, TranspositionTable, trace::Tracer,
    },
};

pub const MAX_THREADS: usize = 1024;
/// A book move is searched just enough for a score and a move to ponder on.
const BOOK_MOVE_DEPTH: u32 = 4;

/// One search, as it is asked of the engine.
#[derive(Clone, Copy)]
pub struct Request<'a> {
    pub game: &'a Game,
    pub limits: Limits,
    /// In place of the option `MultiPV`.
    pub lines: Option<usize>,
    /// Restricts the root to these moves, unless none of them is legal.
    pub root_moves: &'a [Move],
    /// In analysis, it heads a line of its own, which comes before the best ones.
    pub tried: Option<Move>,
    pub signals: &'a Signals,
    pub stopwatch: &'a dyn Stopwatch,
}

impl<'a> Request<'a> {
    /// Whether the work before the search has had its share of the time.
    fn is_short_of_time(&self) -> bool {
        let by_clock = self.limits.clock.map(|clock| Budget::new(clock).soft);
        let mut times = by_clock.into_iter().chain(self.limits.move_time);
        let is_late = times.any(|time| self.stopwatch.elapsed() > time / 2);
        self.signals.is_stopped() || is_late && !self.signals.is_pondering()
    }

    /// For any root move, and as many lines as the options say.
    pub fn new(
        game: &'a Game,
        limits: Limits,
        signals: &'a Signals,
        stopwatch: &'a dyn Stopwatch,
    ) -> Self {
        Self { game, limits, lines: None, root_moves: &[], tried: None, signals, stopwatch }
    }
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
    team: Team,
    /// Whether table and team hold nothing from any search, so that clearing can be skipped.
    is_fresh: bool,
    book: Option<book::Book>,
    /// For book moves and playing levels. Nothing else is random.
    rng: fastrand::Rng,
}

impl Engine {
    pub fn new() -> Result<Self, OutOfMemory> {
        let settings = Settings::default();
        Ok(Self {
            table: TranspositionTable::new(settings.hash_mebibytes)?,
            tablebases: Tablebases::default(),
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

    /// Makes the choices of a book and a level repeatable.
    pub fn set_seed(&mut self, seed: u64) {
        self.rng.seed(seed);
    }

    /// At full strength and without contempt, whatever the options for play say.
    pub fn analyse(&mut self, request: Request, observer: &mut dyn Observer) -> Outcome {
        self.run(request, self.analytic_manner(request), observer)
    }

    /// As [`Self::analyse`] on one thread, and `tracer` hears of every step.
    pub fn trace(&mut self, request: Request, tracer: Tracer) -> Outcome {
        self.with_task(request, self.analytic_manner(request), |team, task| {
            team.trace(task, tracer)
        })
    }

    /// At the level and with the contempt that the options set.
    pub fn search(&mut self, request: Request, observer: &mut dyn Observer) -> Outcome {
        if self.is_analysis(request) {
            self.analyse(request, observer)
        } else if self.settings.limits_strength && request.game.position().count_moves() > 0 {
            self.play_at_level(request, observer)
        } else {
            self.run(request, self.manner(request), observer)
        }
    }

    /// As [`Self::search`], but from the book if the options ask for that and it has a move.
    pub fn play(&mut self, request: Request, observer: &mut dyn Observer) -> Outcome {
        let is_open =
            self.settings.uses_book && request.root_moves.is_empty() && !self.is_analysis(request);
        let book = self.book.as_ref().filter(|_| is_open);
        match book.map_or(Ok(None), |book| book.choose(request.game, &mut self.rng)) {
            Ok(None) => {}
            Ok(chosen) => {
                observer.book_move();
                let depth = Some(request.limits.depth.unwrap_or(u32::MAX).min(BOOK_MOVE_DEPTH));
                let request = Request { limits: Limits { depth, ..request.limits }, ..request };
                return self.run(request, Manner { chosen, ..self.manner(request) }, observer);
            }
            Err(error) => observer.fault(format_args!("BookFile cannot be used: {error}")),
        }
        self.search(request, observer)
    }

    fn is_analysis(&self, request: Request) -> bool {
        self.settings.is_analysing || request.limits.mate.is_some()
    }

    fn manner(&self, request: Request) -> Manner {
        let Settings { contempt, limits_strength, .. } = self.settings;
        let lines = request.lines.unwrap_or(self.settings.lines);
        Manner { lines, chosen: None, contempt, is_full_strength: !limits_strength }
    }

    fn analytic_manner(&self, request: Request) -> Manner {
        let lines = self.manner(request).lines + usize::from(request.tried.is_some());
        Manner { lines, chosen: request.tried, contempt: 0, is_full_strength: true }
    }

    fn run(&mut self, request: Request, manner: Manner, observer: &mut dyn Observer) -> Outcome {
        let threads = if manner.is_full_strength { self.team.threads() } else { 1 };
        let outcome =
            self.with_task(request, manner, |team, task| team.search(threads, task, observer));
        self.take_fault().inspect(|failure| observer.fault(format_args!("{failure}")));
        outcome
    }

    /// What the engine has to do without. Unless it is taken sooner, the next search reports it.
    pub fn take_fault(&self) -> Option<String> {
        self.tablebases.take_failure()
    }

    fn with_task(
        &mut self,
        request: Request,
        Manner { lines, chosen, contempt, is_full_strength }: Manner,
        search: impl FnOnce(&mut Team, Task) -> Outcome,
    ) -> Outcome {
        let position = request.game.position();
        let tablebases =
            Some(&self.tablebases).filter(|tables| is_full_strength && tables.reach() > 0);
        let mut root_moves = RootMoves::new(request.game, request.root_moves);
        tablebases
            .inspect(|it| root_moves.consult(it, request.game, &|| request.is_short_of_time()));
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
        search(&mut self.team, task)
    }

    /// On failure, the engine stays as it was. The same holds for the other setters.
    pub fn set_threads(&mut self, count: usize) -> Result<(), OutOfMemory> {
        if count != self.team.threads() {
            self.team = Team::new(count, &self.settings.evaluation())?;
        }
        Ok(())
    }

    pub fn set_hash(&mut self, mebibytes: usize) -> Result<(), OutOfMemory> {
        if mebibytes != self.settings.hash_mebibytes {
            self.table.resize(mebibytes)?;
            self.settings.hash_mebibytes = mebibytes;
        }
        Ok(())
    }

    pub fn set_evaluation(&mut self, evaluation: &Evaluation) -> Result<(), OutOfMemory> {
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

#[cfg(test)]
mod tests {
    use std::{
        collections::HashMap,
        sync::Mutex,
        thread::{self, ThreadId},
        time::Duration,
    };

    use super::*;
    use crate::{chess::testing::game, search::score};

    const THREADS: usize = 3;

    /// Stops a search once every thread has looked at the time often enough to have searched.
    #[derive(Default)]
    struct RollCall(Mutex<HashMap<ThreadId, u32>>, Signals);

    impl Stopwatch for RollCall {
        fn elapsed(&self) -> Duration {
            let mut looks = self.0.lock().unwrap();
            *looks.entry(thread::current().id()).or_default() += 1;
            if looks.values().filter(|&&count| count > 100).count() == THREADS {
                self.1.stop();
            }
            Duration::ZERO
        }
    }

    #[test]
    fn all_threads_search_and_agree_on_a_forced_mate() {
        let (mut engine, roll) = (Engine::new().unwrap(), RollCall::default());
        engine.set_option("Threads", THREADS.to_string().as_bytes()).unwrap();
        let game = game("r2r2k1/5ppp/8/8/8/4R3/4RPPP/4R1K1 w - -", "");
        let limits =
            Limits { nodes: Some(5_000_000), move_time: Some(Duration::MAX), ..Limits::default() };
        // A second line has no mate, so no thread runs out of work.
        let request = Request { lines: Some(2), ..Request::new(&game, limits, &roll.1, &roll) };
        let best = engine.search(request, &mut ()).best;
        assert!(roll.1.is_stopped());
        assert_eq!(
            (game.position().san(best.moves[0]).as_str(), best.score),
            ("Re8+", score::mate_in(5))
        );
    }
}
