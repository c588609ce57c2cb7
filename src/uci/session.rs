//! Carries out queued commands, one after another.

use std::{sync::mpsc::Receiver, time::Instant};

use shakmaty::CastlingMode;

use super::{
    command::{Command, Setup},
    error::InputError,
    genfens::GenFens,
    go::Go,
    input::{Job, QueuedSearch},
    output::Output,
    reply::{self, Reporter},
};
use crate::{
    chess::{Castling, Diagram, Game, Move, Position},
    engine::{Engine, OPTIONS, Request, bench::Speed},
    eval::Explanation,
    perft,
    search::{OutOfMemory, Signals, Variation},
};

pub struct Session<'a> {
    engine: Engine,
    output: &'a Output,
    /// `None` after a rejected `position`: a move for any other position would lose the game.
    position: Option<(Setup, Game)>,
    /// That of `genfens`. OpenBench reads no message, so the exit status has to show it.
    failure: Option<anyhow::Error>,
}

impl<'a> Session<'a> {
    pub fn new(engine: Engine, output: &'a Output) -> Self {
        Self { engine, output, position: Some(Default::default()), failure: None }
    }

    pub fn run(mut self, jobs: Receiver<Job>) -> anyhow::Result<()> {
        let mut free_since = Instant::now();
        while !self.output.is_closed()
            && let Ok(job) = jobs.recv()
        {
            match job {
                Job::Command(command) => self.execute(command),
                // A search that had to wait is timed from its turn.
                Job::Search(search) => self.go(&search, search.read_at.max(free_since)),
                Job::Ready(number) => self.output.answer_ready(number),
            }
            free_since = Instant::now();
        }
        self.failure.map_or(Ok(()), Err)
    }

    fn execute(&mut self, command: Command) {
        match command {
            Command::Uci => self.identify(),
            Command::Help => self.output.send(include_str!("help.txt").trim_end()),
            Command::SetOption { name, value } => self.set_option(&name, &value),
            Command::NewGame => self.engine.new_game(),
            Command::Position(setup) => self.set_position(setup),
            Command::Perft(depth) => self.with_game(|game| self.perft(game, depth)),
            Command::Display => self.with_game(|game| self.display(game)),
            Command::Eval => self.with_game(|game| {
                let network = &self.engine.settings().network;
                self.output.send(Explanation { position: game.position(), network });
            }),
            Command::Bench(depth) => match self.bench(depth) {
                Ok(speed) => self.output.send(speed),
                Err(error) => self.output.refuse(format_args!("bench cannot run: {error}")),
            },
            Command::GenFens(request) => self.generate_openings(request),
            Command::Invalid(error) => self.output.refuse(error),
            Command::IsReady
            | Command::Go(_)
            | Command::Stop
            | Command::PonderHit
            | Command::Quit => {
                unreachable!("the reader acts on these")
            }
        }
    }

    fn identify(&self) {
        self.output.send(concat!("id name Derakht ", env!("CARGO_PKG_VERSION")));
        self.output.send("id author the Derakht developers");
        OPTIONS.iter().for_each(|option| self.output.send(format_args!("option {option}")));
        #[cfg(feature = "spsa")]
        crate::engine::spsa::declarations()
            .for_each(|o| self.output.send(format_args!("option {o}")));
        self.output.send("uciok");
    }

    fn castling_mode(&self) -> CastlingMode {
        CastlingMode::from_chess960(self.engine.settings().chess960)
    }

    fn set_option(&mut self, name: &str, value: &[u8]) {
        let mode = self.castling_mode();
        match self.engine.set_option(name, value) {
            Ok(None) => {}
            Ok(Some(news)) => self.output.tell(news),
            Err(error) => self.output.refuse(error),
        }
        self.engine.take_fault().inspect(|fault| self.output.refuse(fault));
        // The position's castling rights depend on the mode.
        if mode != self.castling_mode()
            && let Some((setup, _)) = self.position.take()
        {
            self.set_position(Ok(setup));
        }
    }

    fn set_position(&mut self, setup: Result<Setup, InputError>) {
        let is_chess960 = self.engine.settings().chess960;
        let castling = if is_chess960 { Castling::Chess960 } else { Castling::Standard };
        let position = setup.and_then(|setup| setup.game(castling).map(|game| (setup, game)));
        self.position = position.map_err(|error| self.output.refuse(error)).ok();
    }

    fn with_game(&self, action: impl FnOnce(&Game)) {
        match &self.position {
            Some((_, game)) => action(game),
            None => self.output.refuse("there is no position, since the last one was rejected"),
        }
    }

    fn go(&mut self, QueuedSearch { go, signals, .. }: &QueuedSearch, started: Instant) {
        self.output.begin_search(signals.clone());
        go.fault.iter().for_each(|fault| self.output.refuse(fault));
        let (best_moves, last_lines) = self.think(go, signals, started);

        signals.wait_while(|| !signals.is_stopped() && (go.is_infinite || signals.is_pondering()));
        // A client may discard what came before `ponderhit`, and would then have no score.
        last_lines.filter(|_| go.is_ponder).inspect(|lines| self.output.send(lines));
        // Before the GUI can reply, so that its next commands find no search running.
        signals.stop();
        reply::best_move(self.output, &best_moves, self.castling_mode());
    }

    /// The best line, which is empty if there is no position or no legal move, and the last report.
    fn think(
        &mut self,
        go: &Go,
        signals: &Signals,
        started: Instant,
    ) -> (Variation, Option<String>) {
        let Some((_, game)) = &self.position else { return Default::default() };
        let (position, settings) = (game.position(), self.engine.settings());
        let mut reporter = Reporter {
            output: self.output,
            root: position,
            mode: self.castling_mode(),
            shows_wdl: settings.shows_wdl,
            scale: self.engine.scale(position),
            last_lines: String::new(),
        };
        let limits = go.limits(position.turn(), settings.move_overhead);
        let root_moves = &self.root_moves(go, position);
        let request = Request { root_moves, ..Request::new(game, limits, signals, &started) };
        let think = if go.is_analysis() { Engine::analyse } else { Engine::play };
        let best = think(&mut self.engine, request, &mut reporter).best;
        if best.moves.is_empty() {
            reporter.game_over(&best);
        }
        (best.moves, Some(reporter.last_lines))
    }

    fn root_moves(&self, go: &Go, position: &Position) -> Vec<Move> {
        let read = go.root_moves.iter().map(|text| position.read_uci(text));
        if let Some(error) = read.clone().find_map(Result::err) {
            self.output.refuse(format_args!("in searchmoves: {error}"));
        }
        read.flatten().collect()
    }

    fn generate_openings(&mut self, request: Result<GenFens, InputError>) {
        let generate = || request?.run(&self.engine.settings().evaluation(), self.output);
        if let Err(error) = generate() {
            self.output.refuse(&error);
            self.failure = Some(error);
        }
    }

    fn perft(&self, game: &Game, depth: u32) {
        let total = perft::Counter::default().divide(game.position(), depth, |mv, count| {
            self.output.send(format_args!("{}: {count}", mv.to_uci(self.castling_mode())));
            anyhow::ensure!(!self.output.is_closed(), "nobody is reading");
            Ok(())
        });
        match total {
            Ok(total) => self.output.send(format_args!("\nNodes searched: {total}\n")),
            Err(error) => self.output.refuse(error),
        }
    }

    fn display(&self, game: &Game) {
        let position = game.position();
        let checkers: String = position.checkers().into_iter().map(|s| format!(" {s}")).collect();
        self.output.send(format_args!(
            "{}\n\nFen: {}\nKey: {:016X}\nCheckers:{checkers}",
            Diagram::of(position),
            position.fen(),
            position.key()
        ));
    }

    /// On an engine of its own, so that only the choice of evaluation can change the count.
    fn bench(&self, depth: u32) -> Result<Speed, OutOfMemory> {
        let mut engine = Engine::new()?;
        engine.set_evaluation(&self.engine.settings().evaluation())?;
        Ok(engine.bench(depth))
    }
}

#[cfg(test)]
mod tests {
    use std::{
        io::Read,
        sync::{Arc, mpsc},
        time::Duration,
    };

    use super::*;

    #[test]
    fn a_search_that_had_to_wait_is_timed_from_its_turn() {
        let ((mut reader, writer), (queue, jobs)) = (std::io::pipe().unwrap(), mpsc::channel());
        let go = Box::new(Go::parse(&["movetime", "20000", "depth", "3"]));
        let read_at = Instant::now() - Duration::from_secs(20);
        queue.send(Job::Search(QueuedSearch { go, signals: Arc::default(), read_at })).unwrap();
        drop(queue);
        Session::new(Engine::new().unwrap(), &Output::new(writer)).run(jobs).unwrap();
        let mut output = String::new();
        reader.read_to_string(&mut output).unwrap();
        assert!(output.contains("info depth 3"), "{output}");
    }
}
