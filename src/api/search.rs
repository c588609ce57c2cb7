//! One search: how it is asked for, and how its observations become reports.

use std::{fmt, time::Instant};

use shakmaty::Move;

use super::{Engine, Error, Handle, Limits, Line, Report, report::Root};
use crate::{
    chess,
    engine::{self, Request},
    eval::Scale,
    search::{self, MAX_LINES, Observer, Outcome, Progress},
};

type Watcher<'a> = Box<dyn FnMut(&Report) + 'a>;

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
    engine: &'a mut Engine,
    limits: Limits,
    lines: Option<usize>,
    root_moves: Vec<chess::Move>,
    tried: Option<chess::Move>,
    handle: Handle,
    watcher: Watcher<'a>,
}

impl<'a> Search<'a> {
    pub(super) fn new(engine: &'a mut Engine, limits: Limits) -> Self {
        let (handle, watcher) = (Handle::new(), Box::new(|_: &Report| {}));
        Self { engine, limits, lines: None, root_moves: Vec::new(), tried: None, handle, watcher }
    }

    /// Finds this many lines, from 1 to 256, in place of the option `MultiPV`'s. Each begins with
    /// another move.
    pub fn lines(self, count: usize) -> Self {
        Self { lines: Some(count.clamp(1, MAX_LINES)), ..self }
    }

    /// Chooses only among these moves, which must be legal. An empty list allows all.
    pub fn root_moves(self, moves: &[Move]) -> Result<Self, Error> {
        let admitted = moves.iter().map(|&mv| self.engine.game.position().admit(mv));
        let root_moves = admitted.collect::<Result<_, _>>().map_err(Error::from_cause)?;
        Ok(Self { root_moves, ..self })
    }

    /// Lets a handle end the search, or its pondering.
    pub fn handle(self, handle: &Handle) -> Self {
        Self { handle: handle.clone(), ..self }
    }

    /// Calls `watcher` on the searching thread after each iteration. The search waits for it.
    pub fn on_progress(self, watcher: impl FnMut(&Report) + 'a) -> Self {
        Self { watcher: Box::new(watcher), ..self }
    }

    /// Searches at full strength, with neither book nor contempt.
    pub fn analyse(self) -> Report {
        self.run(engine::Engine::analyse)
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
        let mv = self.engine.game.position().admit(mv).map_err(Error::from_cause)?;
        if !self.root_moves.is_empty() {
            self.root_moves.push(mv);
        }
        Ok(Self { tried: Some(mv), ..self }.analyse())
    }

    /// Chooses a move for a game: with the book, the level and the contempt that are set. A level
    /// reports its progress only once it has chosen.
    pub fn play(self) -> Report {
        self.run(engine::Engine::play)
    }

    pub(super) fn run(
        self,
        think: fn(&mut engine::Engine, Request, &mut dyn Observer) -> Outcome,
    ) -> Report {
        let (started, castling) = (Instant::now(), self.engine.castling_mode());
        let Engine { engine, game } = self.engine;
        let request = Request {
            game,
            limits: self.limits.for_search(engine.settings().move_overhead),
            lines: self.lines,
            root_moves: &self.root_moves,
            tried: self.tried,
            signals: &self.handle.0,
            stopwatch: &started,
        };
        let mut reporter = Reporter {
            root: Root { position: game.position().clone(), castling },
            scale: engine.scale(game.position()),
            lines_beside_tried: self.tried.map(|_| self.lines.unwrap_or(engine.settings().lines)),
            report: Report::empty(),
            watcher: self.watcher,
        };
        let Outcome { best, nodes } = think(engine, request, &mut reporter);
        let Reporter { root, scale, mut report, .. } = reporter;
        if best.moves.is_empty() {
            report.lines = vec![Line::new(&best, &root, scale)];
        }
        Report { nodes, elapsed: started.elapsed(), ..report }
    }
}

/// Keeps a report up to date, and shows it to the watcher.
struct Reporter<'a> {
    root: Root,
    scale: Scale,
    /// How many lines were asked for, if a tried move has one too.
    lines_beside_tried: Option<usize>,
    report: Report,
    watcher: Watcher<'a>,
}

impl Observer for Reporter<'_> {
    fn lines(&mut self, progress: &Progress) {
        let report = &mut self.report;
        let lines = progress.lines.iter().map(|line| Line::new(line, &self.root, self.scale));
        (report.lines, report.elapsed) = (lines.collect(), progress.elapsed);
        if let Some(wanted) = self.lines_beside_tried {
            let tried = report.lines.remove(0);
            let is_better = |line: &&search::Line| line.score > progress.lines[0].score;
            report.lines.insert(progress.lines.iter().filter(is_better).count(), tried.clone());
            report.lines.truncate(wanted);
            report.tried = Some(tried);
        }
        (report.nodes, report.tablebase_hits) = (progress.nodes, progress.tablebase_hits);
        (self.watcher)(report);
    }

    fn book_move(&mut self) {
        self.report.is_from_book = true;
    }

    fn fault(&mut self, message: fmt::Arguments) {
        self.report.faults.push(message.to_string());
    }
}
