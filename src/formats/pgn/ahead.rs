//! Lines, with a look at those that follow.

use std::{collections::VecDeque, iter::Fuse};

use crate::formats::{LineError, TextLine};

/// In bytes. It spans a long comment.
const REACH: usize = 8 << 10;

pub struct Ahead<L> {
    lines: Fuse<L>,
    held: VecDeque<Result<TextLine, LineError>>,
    held_bytes: usize,
}

impl<L: Iterator<Item = Result<TextLine, LineError>>> Ahead<L> {
    pub fn new(lines: L) -> Self {
        Self { lines: lines.fuse(), held: VecDeque::new(), held_bytes: 0 }
    }

    /// The next few lines, up to one that cannot be read.
    pub fn peek(&mut self) -> impl Iterator<Item = &str> {
        while self.held_bytes < REACH
            && let Some(line) = self.lines.next()
        {
            self.held_bytes += size(&line);
            self.held.push_back(line);
        }
        self.held.iter().map_while(|line| Some(line.as_ref().ok()?.text.as_str()))
    }
}

impl<L: Iterator<Item = Result<TextLine, LineError>>> Iterator for Ahead<L> {
    type Item = L::Item;

    fn next(&mut self) -> Option<L::Item> {
        let held = self.held.pop_front().inspect(|line| self.held_bytes -= size(line));
        held.or_else(|| self.lines.next())
    }
}

fn size(line: &Result<TextLine, LineError>) -> usize {
    1 + line.as_ref().map_or(0, |line| line.text.len())
}
