//! The thread that reads commands, so that they are heard while a search runs.

use std::{
    io::{self, BufRead, Read},
    sync::{Arc, mpsc::Sender},
    time::Instant,
};

use super::{
    command::{Command, MAX_LINE_BYTES},
    go::Go,
    output::Output,
};
use crate::{
    search::Signals,
    text::{decode, excerpt},
};

pub enum Job {
    Command(Command),
    Search(QueuedSearch),
    /// The turn of the `isready` with this number has come.
    Ready(u64),
}

pub struct QueuedSearch {
    pub go: Box<Go>,
    pub signals: Arc<Signals>,
    pub read_at: Instant,
}

/// A search that has been queued and may not have finished.
struct Outstanding {
    signals: Arc<Signals>,
    is_endless: bool,
}

pub struct Reader {
    queue: Sender<Job>,
    output: Arc<Output>,
    searches: Vec<Outstanding>,
}

impl Reader {
    pub fn new(queue: Sender<Job>, output: Arc<Output>) -> Self {
        Self { queue, output, searches: Vec::new() }
    }

    /// Dropping the queue at the end lets the session finish its work and return.
    pub fn run(mut self, mut input: impl BufRead) {
        let mut line = Vec::new();
        while read_line(&mut input, &mut line).unwrap_or(false) {
            log::debug!("< {}", excerpt(decode(&line).trim_end()));
            // The session marks a search as stopped when it has finished.
            self.searches.retain(|search| !search.signals.is_stopped());
            let command = Command::parse(&line);
            let is_quit = matches!(command, Some(Command::Quit));
            let job = command.and_then(|command| self.act(command));
            if is_quit
                || job.is_some_and(|job| self.queue.send(job).is_err())
                || self.output.is_closed()
            {
                return self.signal_all(Signals::stop);
            }
        }
        for search in &self.searches {
            if search.is_endless || search.signals.is_pondering() {
                search.signals.stop();
            }
        }
    }

    /// Does what cannot wait, and returns what must.
    fn act(&mut self, command: Command) -> Option<Job> {
        match command {
            Command::Stop | Command::Quit => self.signal_all(Signals::stop),
            Command::PonderHit => self.signal_all(Signals::ponder_hit),
            Command::IsReady => return self.output.ask_ready().map(Job::Ready),
            Command::Go(go) => {
                let signals =
                    Arc::new(if go.is_ponder { Signals::pondering() } else { Signals::default() });
                self.searches
                    .push(Outstanding { signals: signals.clone(), is_endless: go.is_endless() });
                return Some(Job::Search(QueuedSearch { go, signals, read_at: Instant::now() }));
            }
            other => return Some(Job::Command(other)),
        }
        None
    }

    fn signal_all(&self, signal: fn(&Signals)) {
        self.searches.iter().for_each(|search| signal(&search.signals));
    }
}

/// Returns false at the end of the input. Of an overlong line, only enough to show that is kept.
fn read_line(input: &mut impl BufRead, line: &mut Vec<u8>) -> io::Result<bool> {
    line.clear();
    let length = input.take(MAX_LINE_BYTES as u64 + 1).read_until(b'\n', line)?;
    if line.pop_if(|byte| *byte == b'\n').is_none() && length > MAX_LINE_BYTES {
        input.skip_until(b'\n')?;
    }
    Ok(length > 0)
}
