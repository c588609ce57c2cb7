//! Random openings, for self-play, matches and OpenBench.

mod book;
mod composed;

use std::path::Path;

use anyhow::{Context, Result};
use fastrand::Rng;

use super::play::DECIDED_SCORE;
use crate::{
    chess::{Game, Position},
    engine::level::offhand_move,
    search::Value,
    text::excerpt,
};

/// The kinds of start in self-play, by their share of twenty games.
const MIX: [(Kind, usize); 5] = [
    (Kind::Offhand, 10),
    (Kind::Standard, 4),
    (Kind::Chess960, 2),
    (Kind::Ending, 3),
    (Kind::Closed, 1),
];
/// Beyond this a deep search seldom lets the win go, so the result tells little.
const LOPSIDED_OPENING: Value = 200;

pub enum Openings {
    Standard,
    /// Mostly standard, with a share of each other kind of start.
    Varied,
    Book(Vec<Position>),
}

#[derive(Clone, Copy)]
pub enum Kind<'a> {
    Standard,
    /// Random moves seldom lead to a centre, developed pieces and castled kings. These do.
    Offhand,
    /// Shuffled for each side.
    Chess960,
    Ending,
    Closed,
    Book(&'a [Position]),
}

impl Openings {
    /// The seed decides which part of a large book is used.
    pub fn read_book(path: &Path, seed: u64) -> Result<Self> {
        let unusable = || format!("cannot use the book {}", excerpt(&path.to_string_lossy()));
        book::read(path, &mut Rng::with_seed(seed)).map(Self::Book).with_context(unusable)
    }

    pub fn shuffle(&mut self, seed: u64) {
        if let Self::Book(positions) = self {
            Rng::with_seed(seed).shuffle(positions);
        }
    }

    pub fn choose_kind(&self, rng: &mut Rng) -> Kind<'_> {
        match self {
            Self::Standard => Kind::Standard,
            Self::Book(positions) => Kind::Book(positions),
            Self::Varied => {
                let kinds = MIX.map(|(kind, share)| vec![kind; share]).concat();
                kinds[rng.usize(..kinds.len())]
            }
        }
    }
}

impl Kind<'_> {
    /// The score from which a start is not worth playing.
    pub fn lopsided(self) -> Value {
        match self {
            // The ones that look won and are not have the most to teach.
            Self::Ending | Self::Closed => DECIDED_SCORE,
            Self::Standard | Self::Offhand | Self::Chess960 | Self::Book(_) => LOPSIDED_OPENING,
        }
    }

    /// A start, and some random moves from it that do not end the game.
    pub fn draw(self, rng: &mut Rng) -> Position {
        let (mut position, plies) = match self {
            Self::Standard => (Position::default(), 8..=9),
            Self::Offhand => (Position::default(), 8..=13),
            Self::Chess960 => (Position::chess960(rng.u32(..960), rng.u32(..960)), 8..=9),
            Self::Book(positions) => (positions[rng.usize(..positions.len())].clone(), 2..=3),
            Self::Ending => return first_playable(|| composed::ending(rng)),
            Self::Closed => return first_playable(|| composed::closed_structure(rng)),
        };
        for _ in 0..rng.u32(plies) {
            let mv = match self {
                Self::Offhand => Some(offhand_move(&position, rng)),
                _ => rng.choice(position.legal_moves()),
            };
            let next = mv.map(|mv| position.after(mv));
            position = next.filter(is_playable).unwrap_or(position);
        }
        position
    }
}

fn first_playable(compose: impl FnMut() -> Option<Position>) -> Position {
    std::iter::repeat_with(compose).flatten().find(is_playable).expect("it tries until one is")
}

fn is_playable(position: &Position) -> bool {
    Game::new(position.clone()).outcome().is_none()
}

#[cfg(test)]
mod tests {
    use std::collections::HashSet;

    use shakmaty::Bitboard;

    use super::*;

    #[test]
    fn offhand_starts_are_all_different_and_have_more_of_a_centre_than_random_ones() {
        let mut rng = Rng::with_seed(1);
        let [random, offhand] = [Kind::Standard, Kind::Offhand].map(|kind| {
            HashSet::<_>::from_iter((0..200).map(|_| kind.draw(&mut rng).board().clone()))
        });
        assert_eq!(offhand.len(), 200);
        let [random, offhand] = [random, offhand].map(|boards| {
            boards.iter().map(|board| (board.pawns() & Bitboard::CENTER).count()).sum::<usize>()
        });
        assert!(offhand > 2 * random, "{offhand} {random}");
    }
}
