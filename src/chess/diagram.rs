//! The board as text.

use std::fmt;

use shakmaty::{Color, File, Rank, Square};

/// A board with one right-aligned label a square.
pub struct Diagram {
    labels: [String; 64],
    bottom: Color,
}

impl Diagram {
    pub fn labelled(label: impl FnMut(Square) -> String) -> Self {
        Self { labels: Square::ALL.map(label), bottom: Color::White }
    }

    #[cfg(feature = "cli")]
    pub fn of(position: &super::Position, bottom: Color) -> Self {
        let man = |square| position.board().piece_at(square).map_or('.', |man| man.char()).into();
        Self { bottom, ..Self::labelled(man) }
    }
}

impl fmt::Display for Diagram {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let width = self.labels.iter().map(String::len).max().unwrap_or(1);
        let files = File::ALL.map(|file| self.bottom.fold_wb(file, file.flip_horizontal()));
        for rank in Rank::ALL.map(|rank| (!self.bottom).relative_rank(rank)) {
            write!(f, " {rank} |")?;
            for file in files {
                write!(f, " {:>width$}", self.labels[Square::from_coords(file, rank).to_usize()])?;
            }
            writeln!(f)?;
        }
        write!(f, "   +{}\n    ", "-".repeat(8 * (width + 1)))?;
        files.iter().try_for_each(|file| write!(f, " {:>width$}", file.char()))
    }
}
