//! The GUI's side of UCI: runs another engine, and never waits for it without a deadline.

mod declaration;
mod search;

use std::{
    io::{self, BufRead, BufReader, Read, Write},
    path::Path,
    process::{Command, Stdio},
    sync::mpsc::{self, Receiver, RecvTimeoutError, Sender},
    time::{Duration, Instant},
};

use process_wrap::std::{ChildWrapper, CommandWrap};

use crate::{
    Handle,
    chess::{Move, Position},
    text::{decode, excerpt},
};
use declaration::Declaration;

/// Longer lines are read in pieces.
const LONGEST_LINE: u64 = 1 << 16;
/// How soon Ctrl-C is noticed.
const POLL_INTERVAL: Duration = Duration::from_millis(50);

#[derive(Debug, thiserror::Error)]
pub enum ClientError {
    #[error("it cannot be started: {0}")]
    Start(io::Error),
    #[error("it did not give {0} in time (--timeout allows it more)")]
    Silent(&'static str),
    #[error("it ended ({status}) before it gave {awaited}")]
    Ended { status: String, awaited: &'static str },
    #[error("{0}")]
    Option(String),
    #[error("it played {}, which is illegal in {fen}", excerpt(.played))]
    IllegalMove { played: String, fen: String },
    #[error("interrupted")]
    Interrupted,
}

pub struct Client {
    /// What it calls itself.
    pub name: Option<String>,
    child: Box<dyn ChildWrapper>,
    /// Both pipes have their own thread, since an engine that hangs could block either.
    input: Sender<String>,
    output: Receiver<String>,
    /// Added to the time that any answer should take.
    patience: Duration,
    interrupt: Handle,
    options: Vec<Declaration>,
    is_chess960: bool,
    /// How it ended. From then on its process number may belong to someone else.
    ending: Option<String>,
}

impl Client {
    /// Starts the engine and waits for `uciok`.
    pub fn start(path: &Path, patience: Duration, interrupt: Handle) -> Result<Self, ClientError> {
        let mut command = Command::new(path);
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::null());
        // In a group of its own, so that a wrapper script's children end with it.
        let mut command = CommandWrap::from(command);
        #[cfg(unix)]
        command.wrap(process_wrap::std::ProcessGroup::leader());
        #[cfg(windows)]
        command.wrap(process_wrap::std::JobObject);
        let mut child = command.spawn().map_err(ClientError::Start)?;
        let (mut stdin, stdout) =
            child.stdin().take().zip(child.stdout().take()).expect("both are piped");

        let (input, commands) = mpsc::channel::<String>();
        let (lines, output) = mpsc::sync_channel(256);
        let mut client = Self {
            name: None,
            child,
            input,
            output,
            patience,
            interrupt,
            options: Vec::new(),
            is_chess960: false,
            ending: None,
        };
        let write = move || commands.iter().try_for_each(|line| stdin.write_all(line.as_bytes()));
        let read = move || {
            let (mut stdout, mut line) = (BufReader::new(stdout), Vec::new());
            while (&mut stdout).take(LONGEST_LINE).read_until(b'\n', &mut line).is_ok_and(|n| n > 0)
                && lines.send(decode(line.trim_ascii())).is_ok()
            {
                line.clear();
            }
        };
        std::thread::Builder::new().spawn(write).map_err(ClientError::Start)?;
        std::thread::Builder::new().spawn(read).map_err(ClientError::Start)?;

        client.send("uci");
        let deadline = client.deadline(Duration::ZERO);
        loop {
            let line = client.read_line(deadline, "uciok")?;
            if line == "uciok" {
                return Ok(client);
            }
            if let Some(name) = line.strip_prefix("id name ") {
                client.name = Some(name.trim().to_owned());
            }
            client.options.extend(Declaration::read(&line));
        }
    }

    /// If the engine has gone, the next read says so.
    pub fn send(&mut self, command: impl std::fmt::Display) {
        log::debug!("to the engine: {command}");
        let _ = self.input.send(format!("{command}\n"));
    }

    /// For an answer that should take `expected`.
    pub fn deadline(&self, expected: Duration) -> Option<Instant> {
        Instant::now().checked_add(self.patience.saturating_add(expected))
    }

    pub fn read_line(
        &mut self,
        deadline: Option<Instant>,
        awaited: &'static str,
    ) -> Result<String, ClientError> {
        loop {
            if self.interrupt.is_stopped() {
                return Err(ClientError::Interrupted);
            }
            if deadline.is_some_and(|deadline| Instant::now() >= deadline) {
                return Err(ClientError::Silent(awaited));
            }
            match self.output.recv_timeout(POLL_INTERVAL) {
                Ok(line) => return Ok(line),
                Err(RecvTimeoutError::Timeout) => {}
                Err(RecvTimeoutError::Disconnected) => {
                    return Err(ClientError::Ended { status: self.end(), awaited });
                }
            }
        }
    }

    /// Waits until the engine is ready. Returns the first line before that which tells of an error.
    fn synchronise(&mut self) -> Result<Option<String>, ClientError> {
        self.send("isready");
        let (deadline, mut complaint) = (self.deadline(Duration::ZERO), None);
        loop {
            let line = self.read_line(deadline, "readyok")?;
            if line == "readyok" {
                return Ok(complaint);
            }
            let is_error = |word: &str| word.trim_end_matches(':').eq_ignore_ascii_case("error");
            complaint = complaint.or(line.split(' ').any(is_error).then_some(line));
        }
    }

    pub fn option(&self, name: &str) -> Option<&Declaration> {
        self.options.iter().find(|option| option.name.eq_ignore_ascii_case(name))
    }

    pub fn set_option(&mut self, name: &str, value: &str) -> Result<(), ClientError> {
        let unknown = || ClientError::Option(format!("it has no option {}", excerpt(name)));
        let option = self.option(name).ok_or_else(unknown)?;
        let name = option.name.clone();
        let refusal =
            |range| format!("its option {name} must be {range}, and not {}", excerpt(value));
        let spelt = option.spell(value).map_err(refusal).map_err(ClientError::Option)?;
        self.send(format!("setoption name {name} value {spelt}"));
        let Some(answer) = self.synchronise()? else { return Ok(()) };
        Err(ClientError::Option(format!("it answered its option {name} with {}", excerpt(&answer))))
    }

    /// Also waits for the engine, which clears away whatever it printed after its last answer.
    pub fn set_position(&mut self, start: &Position, moves: &[Move]) -> Result<(), ClientError> {
        let is_chess960 = start.castles().mode().is_chess960();
        if is_chess960 != self.is_chess960 {
            self.set_option("UCI_Chess960", &is_chess960.to_string())?;
            self.is_chess960 = is_chess960;
        }
        let moves: String = moves.iter().map(|&mv| format!(" {}", start.uci(mv))).collect();
        let keyword = if moves.is_empty() { "" } else { " moves" };
        self.send(format!("position fen {}{keyword}{moves}", start.fen()));
        self.synchronise().map(drop)
    }

    /// Ends the engine if it still runs, and describes how it ended.
    fn end(&mut self) -> String {
        let child = &mut self.child;
        let kill = || {
            let _ = child.start_kill();
            child.wait().map_or_else(|error| error.to_string(), |status| status.to_string())
        };
        self.ending.get_or_insert_with(kill).clone()
    }
}

impl Drop for Client {
    fn drop(&mut self) {
        self.end();
    }
}
