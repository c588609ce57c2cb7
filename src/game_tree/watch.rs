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

/// Only counts, and never stops a search.
#[derive(Default)]
pub struct Counts {
    pub nodes: u64,
    pub leaves: u64,
}

impl<G: Game> Watcher<G> for Counts {
    type Stop = Infallible;

    fn enter(&mut self, _: &G, moves: &[G::Move], _: Option<Window>) -> Result<(), Infallible> {
        self.nodes += 1;
        self.leaves += u64::from(moves.is_empty());
        Ok(())
    }
}
