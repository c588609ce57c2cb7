//! Carries out queued commands, one after another.

use std::sync::{Arc, mpsc::Receiver};

use super::{
    command::{Command, InputError, Setup},
    info::Info,
    input::{Job, QueuedSearch},
    inspect,
    output::Output,
};
use crate::{
    Engine, Error, ErrorKind, Instant,
    chess::{Castling, Position},
    engine::options,
};

const NO_POSITION: &str = "there is no position, since the last one was rejected";

/// The side of the protocol that works and answers.
pub struct Session {
    engine: Engine,
    jobs: Receiver<Job>,
    output: Arc<Output>,
    /// What gave the engine its game. `None` after a rejected `position`: a move for any other
    /// position would lose the game.
    setup: Option<Setup>,
    /// Carries out `genfens`, given its arguments. That takes the program's self-play.
    pub(crate) genfens: fn(&str, &Engine, &Output) -> Result<(), String>,
    ending: Result<(), Error>,
}

impl Session {
    pub(super) fn new(engine: Engine, jobs: Receiver<Job>, output: Arc<Output>) -> Self {
        let genfens = |_: &str, _: &Engine, _: &Output| Err("only the program has genfens".into());
        Self { engine, jobs, output, setup: Some(Setup::default()), genfens, ending: Ok(()) }
    }

    /// Works until the input has been dropped and all its commands are done, or nobody listens.
    ///
    /// The only error is that of a `genfens`, since OpenBench reads an exit status and no message.
    pub fn run(mut self) -> Result<(), Error> {
        while !self.output.is_closed() {
            let free_since = Instant::now();
            let Ok(job) = self.jobs.recv() else { break };
            self.work(job, free_since);
        }
        self.ending
    }

    /// For a program with one thread: does the commands that have come so far. Nothing can stop a
    /// search meanwhile, so each `go` needs a limit.
    pub fn run_queued(&mut self) {
        while let Ok(job) = self.jobs.try_recv() {
            self.work(job, Instant::now());
        }
    }

    fn work(&mut self, job: Job, free_since: Instant) {
        match job {
            Job::Command(command) => self.execute(command),
            // A search that had to wait is timed from its turn.
            Job::Search(search) => self.go(&search, search.read_at.max(free_since)),
            Job::Ready(number) => self.output.answer_ready(number),
        }
    }

    fn execute(&mut self, command: Command) {
        let (engine, output) = (&mut self.engine, &self.output);
        match command {
            Command::Uci => {
                let (version, network) = (env!("CARGO_PKG_VERSION"), engine.network.checksum());
                output.send(format_args!("id name Derakht {version} {network:08x}"));
                output.send("id author the Derakht developers");
                options::declarations()
                    .for_each(|option| output.send(format_args!("option {option}")));
                output.send("uciok");
            }
            Command::Help => output.send(include_str!("help.txt").trim_end()),
            Command::SetOption { name, value } => self.set_option(&name, &value),
            Command::NewGame => engine.clear_hash(),
            Command::Position(setup) => self.set_position(setup),
            // A wrapper waits for the last line of each reply.
            Command::Perft(_) if self.setup.is_none() => {
                output.refuse(NO_POSITION);
                output.send("\nNodes searched: 0\n");
            }
            Command::Eval if self.setup.is_none() => {
                output.refuse(NO_POSITION);
                output.send("Final evaluation: none (no position)");
            }
            Command::Flip if self.setup.is_none() => output.refuse(NO_POSITION),
            Command::Perft(depth) => inspect::divide(&engine.root(), depth, output),
            Command::Eval => inspect::evaluate(engine, output),
            Command::Flip => self.set_position(Ok(Setup::mirror_of(&self.engine.root()))),
            Command::Display => {
                if self.setup.is_none() {
                    output.refuse(format_args!("{NO_POSITION}; this is the one before it"));
                }
                inspect::display(&engine.root(), output);
            }
            Command::Bench(bench) => match bench.run(&engine.evaluation) {
                Ok(speed) if bench.has_long_form => {
                    let speed_alone = speed.nodes_per_second();
                    output.send(format_args!("Nodes/second    : {speed_alone}\n{speed}"));
                }
                Ok(speed) => output.send(speed),
                Err(error) => output.refuse(format_args!("bench cannot run: {error}")),
            },
            Command::GenFens(arguments) => {
                if let Err(message) = (self.genfens)(&arguments, engine, output) {
                    output.refuse(&message);
                    self.ending = Err(Error::new(ErrorKind::File, message));
                }
            }
            Command::Invalid(error) => output.refuse(error),
            Command::IsReady
            | Command::Go(_)
            | Command::Stop
            | Command::PonderHit
            | Command::Quit => {
                unreachable!("the input acts on these")
            }
        }
    }

    fn set_option(&mut self, name: &str, value: &[u8]) {
        let was_chess960 = self.engine.settings.chess960;
        match self.engine.set_option_bytes(name, value) {
            Ok(news) => news.iter().for_each(|news| self.output.tell(news)),
            Err(error) => self.output.refuse(error),
        }
        self.engine.take_fault().inspect(|fault| self.output.refuse(fault));
        // Which castling rights a FEN may give depends on that option.
        if let Some(setup) = self.setup.take_if(|_| was_chess960 != self.engine.settings.chess960) {
            self.set_position(Ok(setup));
        }
    }

    fn set_position(&mut self, setup: Result<Setup, InputError>) {
        let castling =
            if self.engine.settings.chess960 { Castling::Chess960 } else { Castling::Standard };
        let accepted = setup.and_then(|setup| {
            self.engine.game = setup.game(castling)?;
            Ok(setup)
        });
        self.setup = accepted.map_err(|error| self.output.refuse(error)).ok();
    }

    fn go(&mut self, QueuedSearch { go, handle, .. }: &QueuedSearch, started: Instant) {
        let (engine, output) = (&mut self.engine, &*self.output);
        output.begin_search(handle.clone());
        go.fault.iter().for_each(|fault| output.refuse(fault));
        let info = Info { output, root: engine.root(), shows_wdl: engine.settings.shows_wdl };
        let report = self.setup.is_some().then(|| {
            let limits = go.limits(info.root.turn(), engine.settings.move_overhead);
            let root_moves = legal_moves(&go.root_moves, &info.root, output);
            let search = engine.think(limits).root_moves(&root_moves).expect("they are legal");
            let mut search = search.handle(handle).observe(|progress| info.show(progress));
            search.stopwatch = Some(&started);
            if go.is_analysis() { search.analyse() } else { search.play() }
        });
        // With no legal move there was no iteration to show.
        report.iter().filter(|it| it.best().pv.is_empty()).for_each(|it| info.show_lines(it));

        handle.wait_while(|| !handle.is_stopped() && (go.is_infinite || handle.is_pondering()));
        // A client may discard what came before `ponderhit`, and would then have no score.
        report.iter().filter(|_| go.is_ponder).for_each(|report| info.show_lines(report));
        // Before the GUI can reply, so that its next commands find no search running.
        handle.stop();
        match &report.map_or(Vec::new(), |report| report.best().uci())[..] {
            [] => output.send("bestmove (none)"),
            [best] => output.send(format_args!("bestmove {best}")),
            [best, reply, ..] => output.send(format_args!("bestmove {best} ponder {reply}")),
        }
    }
}

/// Those of `searchmoves` that are legal. The first that is not is reported.
fn legal_moves(texts: &[String], root: &Position, output: &Output) -> Vec<shakmaty::Move> {
    let read = texts.iter().map(|text| root.read_uci(text));
    if let Some(error) = read.clone().find_map(Result::err) {
        output.refuse(format_args!("in searchmoves: {error}"));
    }
    read.flatten().map(|mv| root.unpack(mv)).collect()
}

#[cfg(test)]
mod tests {
    use std::{sync::mpsc, time::Duration};

    use super::*;
    use crate::{Handle, uci::go::Go};

    #[test]
    fn a_search_that_had_to_wait_is_timed_from_its_turn() {
        let ((sink, replies), (queue, jobs)) = (mpsc::channel(), mpsc::channel());
        let go = Box::new(Go::parse(&["movetime", "20000", "depth", "3"]));
        let read_at = Instant::now() - Duration::from_secs(20);
        queue.send(Job::Search(QueuedSearch { go, handle: Handle::new(), read_at })).unwrap();
        drop(queue);
        let output = Output::new(move |line| sink.send(line.to_owned()).is_ok());
        Session::new(Engine::new().unwrap(), jobs, output.into()).run().unwrap();
        assert!(replies.iter().any(|line| line.starts_with("info depth 3")));
    }
}
