//! One search: how it is asked for, how it becomes a task for the threads, and its reports.

use std::sync::atomic::Ordering::Relaxed;

use shakmaty::Move;

use super::{Engine, Error, Line, Report};
use crate::{
    Handle, Instant, Limits, chess,
    search::{
        Budget, MAX_LINES, Progress, RootLine, RootMoves, Stopwatch, Task, Timer, Totals,
        trace::Tracer,
    },
};

/// A book move is searched just enough for a score and a move to ponder on.
const BOOK_MOVE_DEPTH: u32 = 4;

type Observer<'a> = Box<dyn FnMut(Progress<Report>) + 'a>;

/// A search that has not begun. [`Self::analyse`] or [`Self::play`] runs it to its end.
///
/// It runs on the calling thread, for which a stack of 1 MiB is enough. Only if the option `Threads` is
/// above 1 does it start others, and those end with it.
///
/// ```
/// use derakht::{Engine, Limits};
///
/// let (mut engine, mut depths) = (Engine::new()?, Vec::new());
/// let moves = [engine.read_move("e4")?, engine.read_move("d4")?, engine.read_move("g4")?];
/// let report = engine
///     .think(Limits::new().depth(3))
///     .root_moves(&moves)?
///     .lines(2)
///     .on_progress(|report| depths.push(report.best().depth))
///     .analyse();
/// assert_eq!((report.lines.len(), depths), (2, vec![1, 2, 3]));
/// # Ok::<(), derakht::Error>(())
/// ```
#[must_use = "it does nothing until `analyse` or `play`"]
pub struct Search<'a> {
    pub(super) engine: &'a mut Engine,
    pub(super) limits: Limits,
    pub(super) lines: usize,
    pub(super) root_moves: Vec<chess::Move>,
    /// Heads the first line, however good it is: a book's move, a level's, or one that is tried.
    pub(super) first: Option<chess::Move>,
    is_first_tried: bool,
    /// Whether contempt and the level apply.
    is_play: bool,
    handle: Handle,
    /// For a search whose time began before it did.
    pub(crate) stopwatch: Option<&'a dyn Stopwatch>,
    /// Hears of every node, and keeps the search to one thread.
    pub(crate) tracer: Option<Tracer<'a>>,
    pub(super) observer: Option<Observer<'a>>,
    report: Report,
}

impl<'a> Search<'a> {
    pub(super) fn new(engine: &'a mut Engine, limits: Limits) -> Self {
        Self {
            limits: Limits { mate: limits.mate.map(|moves| moves.max(1)), ..limits },
            lines: engine.settings.lines,
            engine,
            root_moves: Vec::new(),
            first: None,
            is_first_tried: false,
            is_play: false,
            handle: Handle::new(),
            stopwatch: None,
            tracer: None,
            observer: None,
            report: Report::EMPTY,
        }
    }

    /// Finds this many lines, from 1 to 256, in place of the option `MultiPV`'s. Each begins with
    /// another move.
    pub fn lines(self, count: usize) -> Self {
        Self { lines: count.clamp(1, MAX_LINES), ..self }
    }

    /// Chooses only among these moves, which must be legal. An empty list allows all.
    pub fn root_moves(self, moves: &[Move]) -> Result<Self, Error> {
        let admitted = moves.iter().map(|&mv| self.engine.game.position().admit(mv));
        let root_moves = admitted.collect::<Result<_, _>>()?;
        Ok(Self { root_moves, ..self })
    }

    /// Lets a handle end the search, or its pondering.
    pub fn handle(self, handle: &Handle) -> Self {
        Self { handle: handle.clone(), ..self }
    }

    /// Calls `observer` on the searching thread after each iteration. The search waits for it.
    pub fn on_progress(self, mut observer: impl FnMut(&Report) + 'a) -> Self {
        self.observe(move |progress| {
            if let Progress::Iteration(report) = progress {
                observer(report);
            }
        })
    }

    /// As [`Self::on_progress`], with all else that UCI shows.
    pub(crate) fn observe(self, observer: impl FnMut(Progress<Report>) + 'a) -> Self {
        Self { observer: Some(Box::new(observer)), ..self }
    }

    /// Searches at full strength, with neither book nor contempt.
    pub fn analyse(mut self) -> Report {
        self.run()
    }

    /// As [`Self::analyse`], and also searches a legal move as deeply as the best ones, however bad
    /// it is. Its line is [`Report::tried`].
    ///
    /// ```
    /// use derakht::{Engine, Limits, Score};
    ///
    /// let mut engine = Engine::new()?;
    /// engine.set_position("startpos", &["f3", "e5"])?;
    /// let blunder = engine.read_move("g4")?;
    /// let tried = engine.think(Limits::new().depth(4)).analyse_beside(blunder)?.tried.unwrap();
    /// assert_eq!((tried.score, tried.numbered_san().as_str()), (Score::Mate(-1), "2. g4 Qh4#"));
    /// # Ok::<(), derakht::Error>(())
    /// ```
    pub fn analyse_beside(mut self, mv: Move) -> Result<Report, Error> {
        let mv = self.engine.game.position().admit(mv)?;
        if !self.root_moves.is_empty() {
            self.root_moves.push(mv);
        }
        Ok(Self { first: Some(mv), is_first_tried: true, ..self }.analyse())
    }

    /// Chooses a move for a game: with the book, the level and the contempt that are set. A level
    /// reports its progress only once it has chosen.
    pub fn play(mut self) -> Report {
        self.is_play = !self.engine.settings.is_analysing && self.limits.mate.is_none();
        if let Some(mv) = self.book_move() {
            self.tell(Progress::Remark(format_args!("book move")));
            let depth = self.limits.depth.unwrap_or(u32::MAX).min(BOOK_MOVE_DEPTH);
            (self.first, self.limits.depth, self.report.is_from_book) =
                (Some(mv), Some(depth), true);
        } else if let Some(elo) = self.level()
            && self.engine.game.position().count_moves() > 0
        {
            return self.play_at_level(elo);
        }
        self.run()
    }

    fn level(&self) -> Option<i32> {
        self.engine.settings.level().filter(|_| self.is_play)
    }

    fn book_move(&mut self) -> Option<chess::Move> {
        let Engine { book, settings, game, rng, .. } = self.engine;
        let is_open = self.is_play && settings.uses_book && self.root_moves.is_empty();
        let chosen = book.as_ref().filter(|_| is_open)?.choose(game, rng);
        chosen.map_err(|error| self.fault(format!("BookFile cannot be used: {error}"))).ok()?
    }

    /// Ranks the root's moves, searches them, and turns the lines into reports.
    pub(super) fn run(&mut self) -> Report {
        let (started, root, plays_at_level) =
            (Instant::now(), self.engine.root(), self.level().is_some());
        let Engine { game, settings, evaluation, tablebases, tt, threads, is_fresh, .. } =
            self.engine;
        let timer = Timer {
            stopwatch: self.stopwatch.unwrap_or(&started),
            handle: &self.handle,
            budget: self.limits.clock.map(|clock| Budget::new(clock, settings.move_overhead)),
        };
        // A level must be the same on every machine, so it gets neither tablebases nor helpers.
        let tablebases = tablebases.as_ref().filter(|it| !plays_at_level && it.reach > 0);
        let thread_count = if plays_at_level { 1 } else { threads.count() };

        let mut root_moves = RootMoves::new(game, &self.root_moves);
        if let Some(tablebases) = tablebases {
            let half_the_time = timer.soft_limit_or(self.limits.time).map(|time| time / 2);
            root_moves.rank_by(tablebases, game, &|| timer.is_interrupted(half_the_time));
        }
        self.first.inspect(|&mv| root_moves.choose(mv));

        let (scale, contempt) =
            (evaluation.scale(&root), if self.is_play { settings.contempt } else { 0 });
        // Contempt and `men_to_keep` bend scores for the root's side. The TT mixes them into its
        // keys, so that a search for the other side does not find those scores.
        let biases = [contempt, i32::from(root_moves.men_to_keep > 0)];
        tt.begin_search(biases.map(|bias| root.turn().fold_wb(bias, -bias) as i8));
        *is_fresh = false;
        let task = Task {
            game,
            root_moves: &root_moves,
            lines: self.lines + usize::from(self.is_first_tried),
            limits: self.limits,
            contempt: scale.to_value(contempt),
            tt,
            tablebases,
            timer,
            totals: &Totals::default(),
        };

        let update = |report: &mut Report, lines: &[RootLine]| {
            report.lines = lines.iter().map(|line| Line::new(line, &root, scale)).collect();
            if self.is_first_tried {
                report.set_tried_apart(self.lines);
            }
            (report.nodes, report.elapsed) =
                (task.totals.nodes.load(Relaxed), timer.stopwatch.elapsed());
            report.tablebase_hits =
                task.totals.tablebase_hits.load(Relaxed) + root_moves.tablebase_hits();
        };
        let relay = &mut |progress: Progress| {
            let (Some(observer), report) = (&mut self.observer, &mut self.report) else { return };
            if let Progress::Iteration(lines) | Progress::Bound(lines) = progress {
                update(report, lines);
                report.hashfull = task.tt.permille_full();
            }
            observer(progress.with_lines(report));
        };
        let failure = match &mut self.tracer {
            // Only the program traces. Without it, a second copy of the search is left out.
            Some(tracer) if cfg!(feature = "cli") => {
                threads.trace(task, tracer);
                None
            }
            _ => threads.search(thread_count, task, relay).err(),
        };
        update(&mut self.report, threads.lines());

        let failure = failure.map(|error| format!("not all threads could be started: {error}"));
        failure.into_iter().chain(self.engine.take_fault()).for_each(|fault| self.fault(fault));
        std::mem::replace(&mut self.report, Report::EMPTY)
    }

    fn fault(&mut self, message: String) {
        self.tell(Progress::Fault(&message));
        self.report.faults.push(message);
    }

    pub(super) fn tell(&mut self, progress: Progress<Report>) {
        if let Some(observer) = &mut self.observer {
            observer(progress);
        }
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
    use crate::Score;

    const THREADS: usize = 3;

    /// Stops a search once every thread has looked at the time often enough to have searched.
    #[derive(Default)]
    struct RollCall(Mutex<HashMap<ThreadId, u32>>, Handle);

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
        engine.set_option("Threads", &THREADS.to_string()).unwrap();
        engine.set_position("r2r2k1/5ppp/8/8/8/4R3/4RPPP/4R1K1 w - -", &[]).unwrap();
        // A second line has no mate, so no thread runs out of work.
        let search = engine.think(Limits::new().nodes(5_000_000).time(Duration::MAX)).lines(2);
        let report = Search { stopwatch: Some(&roll), ..search }.handle(&roll.1).play();
        assert!(roll.1.is_stopped());
        assert_eq!(
            (report.best().san()[0].as_str(), report.best().score),
            ("Re8+", Score::Mate(3))
        );
    }
}
