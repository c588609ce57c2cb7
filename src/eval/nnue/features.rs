//! The network's inputs and output buckets. The engine and the trainer both index by these.

use shakmaty::{Color, File, Square};

use crate::chess::Placed;

/// One input for each of twelve pieces on each square.
pub const INPUTS: usize = 768;
pub const OUTPUT_BUCKETS: usize = 8;
/// The most inputs that are active at once.
pub const MAX_ACTIVE: usize = 32;

/// How one side sees the board: moving up it, with its king on the queen's wing.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct View {
    is_black: bool,
    is_mirrored: bool,
}

impl View {
    pub const COUNT: usize = 4;

    #[inline(always)]
    pub fn new(side: Color, king: Square) -> Self {
        Self { is_black: side.is_black(), is_mirrored: king.file() >= File::E }
    }

    pub fn index(self) -> usize {
        2 * usize::from(self.is_black) + usize::from(self.is_mirrored)
    }

    #[inline(always)]
    pub fn input(self, Placed { piece, square }: Placed) -> usize {
        let is_theirs = piece.color.is_black() != self.is_black;
        let flips = 56 * usize::from(self.is_black) + 7 * usize::from(self.is_mirrored);
        64 * (6 * usize::from(is_theirs) + piece.role as usize - 1) + (square.to_usize() ^ flips)
    }
}

#[inline(always)]
pub fn output_bucket(men: usize) -> usize {
    (men - 1) / 4
}
