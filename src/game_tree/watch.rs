//! Follows a search from outside, so that the algorithms need know nothing of counting or drawing.

use std::convert::Infallible;

use super::Game;

/// The scores between which alpha-beta needs a node's exact value, both for Max.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Window {
    pub alpha: i64,
    pub beta: i64,
}

impl Window {
    /// Wider than any utility.
    pub const FULL: Self = Self { alpha: i64::MIN, beta: i64::MAX };
}

pub trait Watcher<G: Game> {
    /// Why a search was given up.
    type Stop;

    /// A node is entered. It is a leaf if it has no `moves` to search. Only alpha-beta has a window.
    fn enter(
        &mut self,
        game: &G,
        moves: &[G::Move],
        window: Option<Window>,
    ) -> Result<(), Self::Stop>;

    /// The utility of the current leaf. A watcher that has worked it out need not have that repeated.
    fn judge(&self, game: &G, player: usize) -> i32 {
        game.utility(player)
    }

    /// The move just searched is the best so far, and leaves the current node with these.
    fn prefer(&mut self, _values: &[i32], _window: Option<Window>) {}

    /// Alpha-beta skips the current node's remaining moves, since its window has closed to this.
    fn cut(&mut self, _closed: Window) {}

    fn leave(&mut self, _values: &[i32]) {}
}

/// Counts nodes and leaves, and passes everything on.
pub struct Counting<W> {
    pub inner: W,
    pub nodes: u64,
    pub leaves: u64,
}

impl<W> Counting<W> {
    pub fn new(inner: W) -> Self {
        Self { inner, nodes: 0, leaves: 0 }
    }
}

impl<G: Game, W: Watcher<G>> Watcher<G> for Counting<W> {
    type Stop = W::Stop;

    fn enter(
        &mut self,
        game: &G,
        moves: &[G::Move],
        window: Option<Window>,
    ) -> Result<(), W::Stop> {
        self.nodes += 1;
        self.leaves += u64::from(moves.is_empty());
        self.inner.enter(game, moves, window)
    }

    fn judge(&self, game: &G, player: usize) -> i32 {
        self.inner.judge(game, player)
    }

    fn prefer(&mut self, values: &[i32], window: Option<Window>) {
        self.inner.prefer(values, window);
    }

    fn cut(&mut self, closed: Window) {
        self.inner.cut(closed);
    }

    fn leave(&mut self, values: &[i32]) {
        self.inner.leave(values);
    }
}

/// Never stops a search.
impl<G: Game> Watcher<G> for () {
    type Stop = Infallible;

    fn enter(&mut self, _: &G, _: &[G::Move], _: Option<Window>) -> Result<(), Infallible> {
        Ok(())
    }
}
