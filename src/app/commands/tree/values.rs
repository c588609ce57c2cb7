//! A textbook's tree, which has no rules: only values at its leaves. The players take turns.

use std::{fmt, rc::Rc};

use super::values_text::{Branch, read};
use crate::{
    app::drawing::{Board, Shown},
    game_tree::{Game, PositionError, minimax},
};

#[derive(Clone)]
pub struct Values {
    branch: Branch,
    ply: usize,
    /// Of each leaf. A single value is Max's, and Min loses as much.
    payoffs: usize,
}

/// A node's moves are called `a`, `b` and so on.
#[derive(Clone, PartialEq)]
pub struct Letter(usize);

impl fmt::Display for Letter {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.0 >= 26 {
            Self(self.0 / 26 - 1).fmt(f)?;
        }
        write!(f, "{}", char::from(b'a' + (self.0 % 26) as u8))
    }
}

impl Values {
    /// `wants_tuples` says that the innermost brackets hold payoffs, whatever their kind.
    pub fn read(text: &str, wants_tuples: bool) -> Result<Self, PositionError> {
        let (branch, payoffs) = read(text, wants_tuples)?;
        Ok(Self { branch, ply: 0, payoffs })
    }

    pub fn is_zero_sum(&self) -> bool {
        self.payoffs == 1
    }

    pub fn height(&self) -> u32 {
        self.moves().iter().map(|mv| 1 + self.play(mv).height()).max().unwrap_or(0)
    }

    fn children(&self) -> Rc<[Branch]> {
        match &self.branch {
            Branch::Fork(children) => children.clone(),
            Branch::Leaf(_) => Rc::default(),
        }
    }
}

impl Game for Values {
    type Move = Letter;

    fn players(&self) -> usize {
        self.payoffs.max(2)
    }

    fn player(&self) -> usize {
        self.ply % self.players()
    }

    fn moves(&self) -> Vec<Letter> {
        (0..self.children().len()).map(Letter).collect()
    }

    fn play(&self, mv: &Letter) -> Self {
        Self { branch: self.children()[mv.0].clone(), ply: self.ply + 1, ..*self }
    }

    /// There is no estimate for a fork, so a search must reach the leaves.
    fn utility(&self, player: usize) -> i32 {
        match &self.branch {
            Branch::Leaf(value) if self.is_zero_sum() => [1, -1][player] * value[0],
            Branch::Leaf(payoffs) => payoffs[player],
            Branch::Fork(_) => 0,
        }
    }

    /// The true value, which gives the perfect order.
    fn promise(&self, mv: &Letter) -> i32 {
        [1, -1][self.player()] * minimax(&self.play(mv), u32::MAX).value
    }
}

impl Shown for Values {
    fn board(&self) -> Board {
        Board::None
    }

    fn player_name(&self, player: usize) -> String {
        if self.is_zero_sum() {
            ["Max", "Min"][player].to_owned()
        } else {
            format!("Player {}", player + 1)
        }
    }

    fn level(&self) -> String {
        self.player_name(self.player())
    }
}
