//! Game trees, and the classic ways to search them, written to be read.
//!
//! Implement [`Game`] for the positions of a game, and [`minimax`], [`negamax`] and [`alpha_beta`]
//! will solve it for two players, or [`max_n`] for any number. Each keeps only the line that it is
//! on and the best line so far at each level, never the tree.
//!
//! ```
//! use derakht::game_tree::{Game, alpha_beta, max_n, minimax};
//!
//! /// Two players take one to three sticks in turn. Whoever takes the last one wins.
//! struct Sticks {
//!     left: u32,
//!     player: usize,
//! }
//!
//! impl Game for Sticks {
//!     type Move = u32;
//!
//!     fn player(&self) -> usize {
//!         self.player
//!     }
//!
//!     fn moves(&self) -> Vec<u32> {
//!         (1..=self.left.min(3)).collect()
//!     }
//!
//!     fn play(&self, taken: &u32) -> Self {
//!         Sticks { left: self.left - taken, player: 1 - self.player }
//!     }
//!
//!     fn utility(&self, player: usize) -> i32 {
//!         match self.left {
//!             0 if player == self.player => -1,
//!             0 => 1,
//!             _ => 0,
//!         }
//!     }
//! }
//!
//! let game = Sticks { left: 10, player: 0 };
//! let (plain, pruned) = (minimax(&game, 10), alpha_beta(&game, 10));
//! // The first player wins, by leaving a multiple of four.
//! assert_eq!((plain.value, plain.line[0]), (1, 2));
//! assert_eq!(pruned.value, plain.value);
//! assert!(pruned.nodes < plain.nodes);
//! assert_eq!(max_n(&game, 10).value, [1, -1]);
//! ```

pub(crate) mod chess;
mod in_a_row;
pub(crate) mod searches;
#[cfg(test)]
mod tests;
pub(crate) mod watch;

pub use chess::{Chess, ChessMove};
pub use in_a_row::{Cell, InARow, ThreePlayer, TicTacToe};
pub use searches::{alpha_beta, max_n, minimax, negamax};

/// A position of a game with turns, no chance and nothing hidden.
///
/// The two-player searches call player 0 Max and player 1 Min, and need the game to be zero-sum:
/// `utility(1) == -utility(0)`. A player may move twice in a row.
pub trait Game: Sized {
    /// A choice that the player to move can make.
    type Move;

    /// How many players there are.
    const PLAYERS: usize = 2;

    /// [`Self::PLAYERS`], unless the number differs from game to game. Only [`max_n`] asks.
    fn players(&self) -> usize {
        Self::PLAYERS
    }

    /// The player to move, counted from 0.
    fn player(&self) -> usize;

    /// The legal moves, in the order to try them. There are none when the game is over.
    fn moves(&self) -> Vec<Self::Move>;

    /// The position after one of [`Self::moves`].
    fn play(&self, mv: &Self::Move) -> Self;

    /// What the position is worth to a player: the result if the game is over, and otherwise an
    /// estimate. It must not be `i32::MIN`, which cannot be negated.
    fn utility(&self, player: usize) -> i32;

    /// How good a move looks without a search. [`Ordered`] tries the highest first.
    fn promise(&self, mv: &Self::Move) -> i32 {
        self.play(mv).utility(self.player())
    }
}

/// What a search found.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Solution<Value, Move> {
    /// The value of the position under best play: for Max, or with [`max_n`] for each player.
    pub value: Value,
    /// That play. Among equally good moves, the first is taken.
    pub line: Vec<Move>,
    /// The positions visited, the first one included.
    pub nodes: u64,
    /// Those of them that were evaluated: at the depth limit, or at the end of the game.
    pub leaves: u64,
}

/// The same game with its most promising moves first, which lets [`alpha_beta`] cut off more.
///
/// ```
/// use derakht::game_tree::{Ordered, TicTacToe, alpha_beta};
///
/// let plain = alpha_beta(&TicTacToe::default(), 9);
/// let ordered = alpha_beta(&Ordered(TicTacToe::default()), 9);
/// assert_eq!(ordered.value, plain.value);
/// assert!(ordered.leaves < plain.leaves);
/// ```
#[derive(Clone, Debug)]
pub struct Ordered<G>(pub G);

impl<G: Game> Game for Ordered<G> {
    type Move = G::Move;

    const PLAYERS: usize = G::PLAYERS;

    fn players(&self) -> usize {
        self.0.players()
    }

    fn player(&self) -> usize {
        self.0.player()
    }

    fn moves(&self) -> Vec<G::Move> {
        let mut moves = self.0.moves();
        moves.sort_by_cached_key(|mv| std::cmp::Reverse(self.0.promise(mv)));
        moves
    }

    fn play(&self, mv: &G::Move) -> Self {
        Self(self.0.play(mv))
    }

    fn utility(&self, player: usize) -> i32 {
        self.0.utility(player)
    }
}

/// Says why a text is not a position.
#[derive(Clone, Debug, thiserror::Error)]
#[error("{0}")]
pub struct PositionError(pub(crate) String);
