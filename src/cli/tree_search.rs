//! Runs one of the game-tree searches for a command: with progress, Ctrl-C and perhaps a recording.

use super::progress::Progress;
use crate::{
    game_tree::{
        Game, Solution,
        drawing::Recorder,
        games::Shown,
        searches::{Best, alpha_beta_node, max_n_node, minimax_node, negamax_node, seen_by},
        watch::{Counting, Watcher, Window},
    },
    search::Signals,
};

#[derive(Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
pub enum Algorithm {
    Minimax,
    Negamax,
    AlphaBeta,
    MaxN,
}

#[derive(Debug, thiserror::Error)]
#[error("interrupted after {0} nodes: a smaller --depth would finish sooner")]
pub struct Interrupted(u64);

/// The value is Max's, or with max^n every player's.
pub fn solve<G: Game, W: Watcher<G>>(
    game: &G,
    depth: u32,
    algorithm: Algorithm,
    watcher: &mut Counting<W>,
) -> Result<Solution<Vec<i32>, G::Move>, W::Stop> {
    let listed = |best: Best<i32, _>, sign| Best {
        value: vec![sign * best.value],
        reversed_line: best.reversed_line,
    };
    let best = match algorithm {
        Algorithm::Minimax => listed(minimax_node(game, depth, watcher)?, 1),
        Algorithm::Negamax => listed(negamax_node(game, depth, watcher)?, seen_by(0, game, 1)),
        Algorithm::AlphaBeta => listed(alpha_beta_node(game, depth, Window::FULL, watcher)?, 1),
        Algorithm::MaxN => max_n_node(game, depth, watcher)?,
    };
    Ok(best.solution(watcher))
}

/// Shows progress, and stops the search on Ctrl-C.
pub struct Supervisor<'a> {
    signals: &'a Signals,
    progress: Progress,
    nodes: u64,
}

impl<'a> Supervisor<'a> {
    pub fn new(signals: &'a Signals) -> Self {
        Self { signals, progress: Progress::open_ended("nodes"), nodes: 0 }
    }
}

impl<G: Game> Watcher<G> for Supervisor<'_> {
    type Stop = Interrupted;

    fn enter(&mut self, _: &G, _: &[G::Move]) -> Result<(), Interrupted> {
        const REPORT_EVERY: u64 = 4096;
        self.nodes += 1;
        if self.nodes.is_multiple_of(REPORT_EVERY) {
            self.progress.advance(REPORT_EVERY);
        }
        if self.signals.is_stopped() { Err(Interrupted(self.nodes)) } else { Ok(()) }
    }
}

/// Supervises a search, and records it if there is a recorder.
impl<G: Shown> Watcher<G> for (Supervisor<'_>, Option<Recorder>) {
    type Stop = Interrupted;

    fn enter(&mut self, game: &G, moves: &[G::Move]) -> Result<(), Interrupted> {
        self.1.iter_mut().for_each(|recorder| recorder.enter(game, moves));
        self.0.enter(game, moves)
    }

    fn cut(&mut self, closed: Window) {
        self.1.iter_mut().for_each(|recorder| recorder.cut::<G>(closed));
    }

    fn leave(&mut self, values: &[i32], window: Window) {
        self.1.iter_mut().for_each(|recorder| recorder.leave::<G>(values, window));
    }
}
