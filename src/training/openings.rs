//! Random openings, for self-play and for OpenBench.

use std::path::Path;

use crate::{
    chess::Position,
    suite::epd::Record,
    text::{LineError, excerpt, read_lines},
};

const CHESS960_SHARE: f32 = 0.15;

pub enum Openings {
    Standard,
    /// Mostly standard, with a share of starts that are shuffled for each side.
    WithChess960,
    Book(Vec<Position>),
}

#[derive(Debug, thiserror::Error)]
#[error("cannot use the book {}: {cause}", excerpt(.path))]
pub struct BookError {
    path: String,
    cause: String,
}

impl Openings {
    pub fn read_book(path: &Path) -> Result<Self, BookError> {
        let refuse = |cause: &dyn ToString| BookError {
            path: path.display().to_string(),
            cause: cause.to_string(),
        };
        let lines = read_lines(path).map_err(|error| refuse(&error))?;
        let read = lines
            .iter()
            .map(|line| Record::split(&line.text).position().map_err(|e| line.error(e)));
        let mut positions: Vec<_> =
            read.collect::<Result<_, LineError>>().map_err(|error| refuse(&error))?;
        positions.retain(is_playable);
        if positions.is_empty() {
            Err(refuse(&"it has no position to play from"))
        } else {
            Ok(Self::Book(positions))
        }
    }

    /// A start, and some random moves from it that do not end the game.
    pub fn draw(&self, rng: &mut fastrand::Rng) -> Position {
        let (mut position, plies) = match self {
            Self::Book(positions) => (positions[rng.usize(..positions.len())].clone(), 2..=3),
            Self::WithChess960 if rng.f32() < CHESS960_SHARE => {
                (Position::chess960(rng.u32(..960), rng.u32(..960)), 8..=9)
            }
            Self::Standard | Self::WithChess960 => (Position::default(), 8..=9),
        };
        for _ in 0..rng.u32(plies) {
            let next = rng.choice(position.legal_moves()).map(|mv| position.after(mv));
            position = next.filter(is_playable).unwrap_or(position);
        }
        position
    }
}

fn is_playable(position: &Position) -> bool {
    crate::chess::Game::new(position.clone()).outcome().is_none()
}
