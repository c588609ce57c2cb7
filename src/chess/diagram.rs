//! The board as text.

use std::fmt;

use shakmaty::{File, Piece, Rank, Square};

use super::Position;

/// A board seen from White's side, with one right-aligned label a square.
pub struct Diagram([String; 64]);

impl Diagram {
    pub fn labelled(label: impl FnMut(Square) -> String) -> Self {
        Self(Square::ALL.map(label))
    }

    pub fn of(position: &Position) -> Self {
        Self::labelled(|square| position.board().piece_at(square).map_or('.', Piece::char).into())
    }
}

impl fmt::Display for Diagram {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let width = self.0.iter().map(String::len).max().unwrap_or(1);
        for rank in Rank::ALL.into_iter().rev() {
            write!(f, " {rank} |")?;
            for file in File::ALL {
                write!(f, " {:>width$}", self.0[Square::from_coords(file, rank).to_usize()])?;
            }
            writeln!(f)?;
        }
        write!(f, "   +{}\n    ", "-".repeat(8 * (width + 1)))?;
        File::ALL.iter().try_for_each(|file| write!(f, " {:>width$}", file.char()))
    }
}
