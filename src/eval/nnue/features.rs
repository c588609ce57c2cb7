//! The network's inputs and output buckets. The engine and the trainer both index by these.

use shakmaty::{ByColor, Color, File, Square};

use crate::chess::Placed;

/// One input for each of twelve pieces on each square.
pub const PIECE_SQUARES: usize = 768;
pub const OUTPUT_BUCKETS: usize = 8;
/// The most inputs that are active at once.
pub const MAX_ACTIVE: usize = 32;
/// A side's own king is always seen on files a to d.
pub const KING_SQUARES: usize = 32;

/// The men on their squares, with a whole set of inputs for each king bucket: a region in which the
/// side's own king may stand.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Inputs {
    /// By the king's rank, and then its file.
    buckets: [u8; KING_SQUARES],
}

impl Inputs {
    /// The regions that [`Self::with_king_buckets`] knows.
    pub const REGIONS: u8 = 5;

    /// The castled king, the rest of the first rank, the second rank, the next two, and the far
    /// half. With fewer buckets the last regions share one, so more buckets only ever split them.
    pub fn with_king_buckets(count: u8) -> Self {
        let region = |square| match square {
            0..2 => 0,
            2..4 => 1,
            4..8 => 2,
            8..16 => 3,
            _ => 4,
        };
        Self { buckets: std::array::from_fn(|square| region(square).min(count - 1)) }
    }

    /// `None` if there would be more buckets than squares.
    pub fn from_map(buckets: [u8; KING_SQUARES]) -> Option<Self> {
        buckets.iter().all(|&bucket| usize::from(bucket) < KING_SQUARES).then_some(Self { buckets })
    }

    pub fn map(&self) -> [u8; KING_SQUARES] {
        self.buckets
    }

    pub fn king_buckets(&self) -> usize {
        1 + usize::from(self.buckets.into_iter().fold(0, u8::max))
    }

    pub fn count(&self) -> usize {
        self.king_buckets() * PIECE_SQUARES
    }

    /// For each of these inputs, the one of `coarser` that is active whenever it is. `None` if one
    /// of these buckets straddles two of those.
    pub fn origins_in(&self, coarser: &Self) -> Option<Vec<usize>> {
        let pairs = || self.buckets.map(usize::from).into_iter().zip(coarser.buckets);
        let mut origins = [0; KING_SQUARES];
        pairs().for_each(|(bucket, origin)| origins[bucket] = origin);
        let origin = |input: usize| {
            usize::from(origins[input / PIECE_SQUARES]) * PIECE_SQUARES + input % PIECE_SQUARES
        };
        (pairs().all(|(bucket, origin)| origins[bucket] == origin))
            .then(|| (0..self.count()).map(origin).collect())
    }

    /// How many different views there are.
    pub fn views(&self) -> usize {
        4 * self.king_buckets()
    }

    #[inline(always)]
    pub fn view(&self, side: Color, king: Square) -> View {
        let flips = 56 * u8::from(side.is_black()) + 7 * u8::from(king.file() >= File::E);
        let seen = usize::from(u8::from(king) ^ flips);
        let bucket = self.buckets[seen / 8 % 8 * 4 + seen % 4];
        let first = |color| {
            PIECE_SQUARES as u16 * u16::from(bucket)
                + PIECE_SQUARES as u16 / 2 * u16::from(color != side)
        };
        View { flips, bucket, first: ByColor::new_with(first) }
    }
}

/// How one side sees the board: moving up it, with its king on the queen's wing.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct View {
    /// The bits of a square's number that are inverted: the rank's for Black, the file's to mirror.
    flips: u8,
    bucket: u8,
    /// The first input of each colour's men.
    first: ByColor<u16>,
}

impl View {
    #[inline(always)]
    fn is_black(self) -> bool {
        self.flips >= 8
    }

    pub fn bucket(self) -> u8 {
        self.bucket
    }

    /// Below [`Inputs::views`].
    pub fn index(self) -> usize {
        4 * usize::from(self.bucket)
            + 2 * usize::from(self.is_black())
            + usize::from(self.flips & 1)
    }

    #[inline(always)]
    pub fn input(&self, Placed { piece, square }: Placed) -> usize {
        let man = 64 * (piece.role as usize - 1) + square.to_usize();
        usize::from(self.first[piece.color]) + (man ^ usize::from(self.flips))
    }
}

#[inline(always)]
pub fn output_bucket(men: usize) -> usize {
    (men - 1) / 4
}
