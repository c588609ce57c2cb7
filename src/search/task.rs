//! One search, as all its threads see it.

use std::{
    sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed},
    time::Duration,
};

use super::{
    Limits, Line, Progress, RootMoves, Score, Signals, Stopwatch, Tablebases, TranspositionTable,
};
use crate::chess::Game;

#[derive(Clone, Copy)]
pub struct Task<'a> {
    pub game: &'a Game,
    pub root_moves: &'a RootMoves,
    /// How many principal variations to find.
    pub lines: usize,
    pub limits: Limits,
    /// How much worse than level a draw is for the side to move at the root.
    pub contempt: Score,
    pub table: &'a TranspositionTable,
    pub tablebases: Option<&'a Tablebases>,
    pub signals: &'a Signals,
    pub stopwatch: &'a dyn Stopwatch,
    pub totals: &'a Totals,
}

impl<'a> Task<'a> {
    pub(super) fn progress(&self, lines: &'a [Line]) -> Progress<'a> {
        Progress {
            lines,
            nodes: self.totals.nodes(),
            tablebase_hits: self.totals.tablebase_hits.load(Relaxed)
                + self.root_moves.tablebase_hits(),
            table: self.table,
            elapsed: self.stopwatch.elapsed(),
        }
    }

    pub(super) fn is_late(&self, deadline: Option<Duration>) -> bool {
        !self.signals.is_pondering() && deadline.is_some_and(|end| self.stopwatch.elapsed() >= end)
    }

    pub(super) fn is_interrupted(&self, deadline: Option<Duration>) -> bool {
        self.signals.is_stopped() || self.is_late(deadline)
    }
}

/// What the threads of one search count together.
#[derive(Default)]
pub struct Totals {
    pub(super) nodes: AtomicU64,
    pub(super) tablebase_hits: AtomicU64,
    pub(super) is_over: AtomicBool,
}

impl Totals {
    pub fn nodes(&self) -> u64 {
        self.nodes.load(Relaxed)
    }
}
