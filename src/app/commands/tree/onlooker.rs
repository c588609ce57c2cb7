//! Runs a classic search for the command: with progress, Ctrl-C and perhaps a recording.

use super::Algorithm;
use crate::{
    Handle,
    app::{
        drawing::{Recorder, Shown},
        progress::Progress,
    },
    game_tree::{
        Game, Ordered, Solution,
        chess::Forcing,
        searches::{
            Best, MAX, alpha_beta_node, max_n_node, minimax_node, negamax_node, pays_more, seen_by,
        },
        watch::{Counts, Watcher, Window},
    },
};

#[derive(Debug, thiserror::Error)]
#[error("interrupted after {0} nodes: a smaller --depth would finish sooner")]
pub struct Interrupted(pub u64);

/// The value is Max's, or with max^n every player's.
pub fn solve<G: Shown>(
    game: &G,
    depth: u32,
    algorithm: Algorithm,
    watcher: &mut Onlooker,
) -> Result<Solution<Vec<i32>, G::Move>, Interrupted> {
    let listed = |best: Best<i32, _>, sign| Best {
        value: vec![sign * best.value],
        reversed_line: best.reversed_line,
    };
    let best = match algorithm {
        Algorithm::Minimax => listed(minimax_node(game, depth, watcher)?, 1),
        Algorithm::Negamax => listed(negamax_node(game, depth, watcher)?, seen_by(MAX, game, 1)),
        Algorithm::AlphaBeta => listed(alpha_beta_node(game, depth, Window::FULL, watcher)?, 1),
        Algorithm::Ordered => {
            listed(alpha_beta_node(&Ordered(game.clone()), depth, Window::FULL, watcher)?, 1)
        }
        Algorithm::MaxN => max_n_node(game, depth, pays_more, watcher)?,
        Algorithm::Engine => unreachable!("the engine's search is not a classic one"),
    };
    Ok(best.solution(&watcher.counts))
}

/// It plays out a leaf's captures itself, so that those too are drawn and can be interrupted.
pub struct Onlooker<'a> {
    handle: &'a Handle,
    progress: Progress,
    /// Of the search itself, while `nodes` has those past its horizon too.
    counts: Counts,
    nodes: u64,
    is_past_horizon: bool,
    pub recorder: Option<Recorder>,
    /// The current leaf, if it has been played out.
    settled: Option<Settled>,
}

struct Settled {
    for_max: i32,
    has_changed: bool,
}

impl<'a> Onlooker<'a> {
    pub fn new(handle: &'a Handle, recorder: Option<Recorder>) -> Self {
        let progress = Progress::open_ended("nodes");
        let (counts, nodes, is_past_horizon, settled) = Default::default();
        Self { handle, progress, counts, nodes, is_past_horizon, recorder, settled }
    }
}

impl<G: Shown> Watcher<G> for Onlooker<'_> {
    type Stop = Interrupted;

    fn enter(
        &mut self,
        game: &G,
        moves: &[G::Move],
        window: Option<Window>,
    ) -> Result<(), Interrupted> {
        if !self.is_past_horizon {
            let Ok(()) = self.counts.enter(game, moves, window);
        }
        if moves.is_empty()
            && let Some(forcing) = game.forcing()
        {
            let window = window.unwrap_or(Window::FULL);
            self.is_past_horizon = true;
            let for_max = alpha_beta_node(&forcing, Forcing::DEPTH, window, self)?.value;
            self.is_past_horizon = false;
            self.settled = Some(Settled { for_max, has_changed: for_max != forcing.utility(MAX) });
            return Ok(());
        }
        self.recorder.iter_mut().for_each(|recorder| recorder.enter(game, moves, window));
        self.progress.count(&mut self.nodes);
        if self.handle.is_stopped() { Err(Interrupted(self.nodes)) } else { Ok(()) }
    }

    fn judge(&self, game: &G, player: usize) -> i32 {
        match &self.settled {
            Some(settled) => [1, -1][player] * settled.for_max,
            None => game.utility(player),
        }
    }

    fn prefer(&mut self, values: &[i32], window: Option<Window>) {
        self.recorder.iter_mut().for_each(|recorder| recorder.prefer(values, window));
    }

    fn cut(&mut self, closed: Window) {
        self.recorder.iter_mut().for_each(|recorder| recorder.cut(closed));
    }

    fn leave(&mut self, values: &[i32]) {
        match (self.settled.take(), &mut self.recorder) {
            (Some(settled), Some(recorder)) => recorder.leave_horizon(values, settled.has_changed),
            (None, Some(recorder)) => recorder.leave(values),
            (_, None) => {}
        }
    }
}
