//! Takes the GUI's lines, so that they are heard while a search runs.

use std::{
    io::{self, BufRead, Read},
    sync::{Arc, mpsc::Sender},
};

use super::{
    command::{Command, MAX_LINE_BYTES},
    go::Go,
    output::Output,
};
use crate::{
    Handle, Instant,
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
    pub handle: Handle,
    pub read_at: Instant,
}

/// A search that has been queued and may not have finished.
struct Outstanding {
    handle: Handle,
    is_endless: bool,
}

/// The side of the protocol that listens. Dropping it is the end of the input: the session finishes
/// its work, and a search that would never end is stopped.
pub struct Input {
    queue: Sender<Job>,
    output: Arc<Output>,
    searches: Vec<Outstanding>,
}

impl Input {
    pub(super) fn new(queue: Sender<Job>, output: Arc<Output>) -> Self {
        Self { queue, output, searches: Vec::new() }
    }

    /// Takes one line. Returns false after `quit`, or once nobody listens: then drop the input.
    pub fn accept(&mut self, line: &[u8]) -> bool {
        log::debug!("< {}", excerpt(decode(line).trim_end()));
        // The session marks a search as stopped when it has finished.
        self.searches.retain(|search| !search.handle.is_stopped());
        let command = Command::parse(line);
        let is_quit = matches!(command, Some(Command::Quit));
        let job = command.and_then(|command| self.act(command));
        let is_over = is_quit
            || job.is_some_and(|job| self.queue.send(job).is_err())
            || self.output.is_closed();
        if is_over {
            self.signal_all(Handle::stop);
        }
        !is_over
    }

    /// Takes the lines of a stream, until it ends or [`Self::accept`] wants no more.
    pub fn accept_all(mut self, mut stream: impl BufRead) {
        while self.accept_next(&mut stream) {}
    }

    /// Takes one line of a stream. Returns false at its end, too.
    pub(crate) fn accept_next(&mut self, stream: &mut impl BufRead) -> bool {
        let mut line = Vec::new();
        read_line(stream, &mut line).unwrap_or(false) && self.accept(&line)
    }

    /// Does what cannot wait, and returns what must.
    fn act(&mut self, command: Command) -> Option<Job> {
        match command {
            Command::Stop | Command::Quit => self.signal_all(Handle::stop),
            Command::PonderHit => self.signal_all(Handle::ponder_hit),
            Command::IsReady => return self.output.ask_ready().map(Job::Ready),
            Command::Go(go) => {
                let handle = if go.is_ponder { Handle::pondering() } else { Handle::new() };
                self.searches
                    .push(Outstanding { handle: handle.clone(), is_endless: go.is_endless() });
                return Some(Job::Search(QueuedSearch { go, handle, read_at: Instant::now() }));
            }
            other => return Some(Job::Command(other)),
        }
        None
    }

    fn signal_all(&self, signal: fn(&Handle)) {
        self.searches.iter().for_each(|search| signal(&search.handle));
    }
}

impl Drop for Input {
    fn drop(&mut self) {
        let endless = self.searches.iter().filter(|it| it.is_endless || it.handle.is_pondering());
        endless.for_each(|search| search.handle.stop());
    }
}

/// Returns false at the end of the input. Of an overlong line, only enough to show that is kept.
fn read_line(input: &mut impl BufRead, line: &mut Vec<u8>) -> io::Result<bool> {
    let length = input.take(MAX_LINE_BYTES as u64 + 1).read_until(b'\n', line)?;
    if line.pop_if(|byte| *byte == b'\n').is_none() && length > MAX_LINE_BYTES {
        input.skip_until(b'\n')?;
    }
    Ok(length > 0)
}
