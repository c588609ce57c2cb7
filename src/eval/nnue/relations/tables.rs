//! The kinds of relation, and how their inputs are numbered. Stored networks depend on all of it.

/// An input for each combination of some small counts. A set of men counts by role, as a number with
/// the cheapest in its lowest bit.
#[derive(Clone, Copy)]
pub struct Table<const AXES: usize> {
    start: usize,
    sizes: [usize; AXES],
}

const FLAG: usize = 2;
/// Knight to queen.
const PIECES: usize = 4;
/// Pawn to queen.
const MEN: usize = 5;
const RANKS: usize = 8;
const HALF_FILES: usize = 4;
const DISTANCES: usize = 8;

/// A piece: its role, whether a cheaper man attacks it, and its moves to where none does.
pub const MOBILITY: Table<3> = Table { start: 0, sizes: [PIECES, FLAG, 20] };
/// An attacked man: its role; the set of its attackers among pawn, minor piece, rook, queen and king;
/// whether there are several; and whether it is defended not at all, once, twice or by a pawn.
pub const THREAT: Table<4> = MOBILITY.next([MEN, 1 << 5, FLAG, 4]);
/// An attacked man: its role, whether it is defended, its rank and its distance from the edge.
pub const THREAT_SQUARE: Table<4> = THREAT.next([MEN, FLAG, RANKS, HALF_FILES]);
/// The set of pieces that a cheaper man attacks, the set of men with too few defenders, and whether
/// several pieces are among them all.
pub const EN_PRISE: Table<3> = THREAT_SQUARE.next([1 << PIECES, 1 << MEN, FLAG]);
/// The set of men that are neither attacked nor defended, and how many of them are pawns.
pub const LOOSE: Table<2> = EN_PRISE.next([1 << MEN, 4]);
/// What could be attacked next move: pieces by a pawn's push, and rook, queen or king by a knight;
/// the ways for a bishop or rook to attack the queen; and whether a knight can fork.
pub const NEXT_THREATS: Table<4> = LOOSE.next([3, 3, 3, FLAG]);
/// The sets of enemy pieces that can check, and that can do so safely, and whether the queen can
/// safely touch the king.
pub const CHECKS: Table<3> = NEXT_THREATS.next([1 << PIECES, 1 << PIECES, FLAG]);
/// The squares beside the king: attacked and left to it alone, attacked twice, and free to flee to;
/// and whether the enemy has a queen.
pub const KING_RING: Table<4> = CHECKS.next([4, 4, 4, FLAG]);
/// The squares beside the king and before those: the set of men that attack them, and how many of
/// them are attacked and have no pawn to guard them.
pub const KING_ZONE: Table<2> = KING_RING.next([1 << MEN, 10]);
/// The one man between an enemy slider and the king or queen: which of those two, the slider's role,
/// the man's role, whether it is ours, and whether it is attacked twice or by a pawn.
pub const PIN: Table<5> = KING_ZONE.next([2, 3, MEN + 1, FLAG, FLAG]);
/// A passed pawn: its rank, its distance from the edge, whether it is blocked, whether the enemy
/// holds none of its way, a later square or the next, and whether a pawn stands by it.
pub const PASSED_PAWN: Table<5> = PIN.next([RANKS, HALF_FILES, FLAG, 3, FLAG]);
/// A passed pawn's rank, and how far our king, or theirs, is from the square before it.
pub const PASSER_TO_KING: Table<3> = PASSED_PAWN.next([2, RANKS, DISTANCES]);
/// The pawns that are isolated, that no pawn can defend and none opposes, and that are doubled.
pub const WEAK_PAWNS: Table<3> = PASSER_TO_KING.next([4, 4, 4]);
/// Knights, bishops, rooks and queens.
pub const PIECE_COUNTS: Table<4> = WEAK_PAWNS.next([3, 3, 3, 2]);
/// Pawns, whether they are on both wings, and whether the bishops are of opposite colours.
pub const PAWN_COUNT: Table<3> = PIECE_COUNTS.next([9, FLAG, FLAG]);

/// Each combination has two inputs: for a side's own men, and for the other's.
pub const RELATIONS: usize = 2 * PAWN_COUNT.end();

impl<const AXES: usize> Table<AXES> {
    const fn end(self) -> usize {
        let (mut size, mut axis) = (1, 0);
        while axis < AXES {
            (size, axis) = (size * self.sizes[axis], axis + 1);
        }
        self.start + size
    }

    const fn next<const NEXT: usize>(self, sizes: [usize; NEXT]) -> Table<NEXT> {
        Table { start: self.end(), sizes }
    }

    /// A count too large for its axis takes the last place there.
    #[inline(always)]
    pub fn at(self, counts: [usize; AXES]) -> usize {
        let mut index = 0;
        for (count, size) in counts.into_iter().zip(self.sizes) {
            index = index * size + count.min(size - 1);
        }
        self.start + index
    }
}
