//! Dead draws that no search reaches the end of, since the fifty-move rule is too far away.
//!
//! They only cap the static value, so the search still finds a tactic that breaks one.

use shakmaty::{Bitboard, Board, Color, File, Piece, Rank, Role, Square, attacks};

use crate::chess::{pawn_attacks, pawn_pushes};

/// The files a and b, c to f, and g and h.
const THIRDS: [Bitboard; 3] = [
    Bitboard(0x0303_0303_0303_0303),
    Bitboard(0x3c3c_3c3c_3c3c_3c3c),
    Bitboard(0xc0c0_c0c0_c0c0_c0c0),
];

/// Whether `leader` cannot win, however much it is ahead.
#[inline(always)]
pub fn holds_against(board: &Board, leader: Color) -> bool {
    is_possible(board) && has_no_way_to_win(board, leader)
}

/// A quick test that spares most positions the rest, and need not wait for their value.
#[inline(always)]
fn is_possible(board: &Board) -> bool {
    let winners = board.rooks_and_queens() | board.pawns().without(File::A).without(File::H);
    winners.is_subset(board.white()) | winners.is_subset(board.black()) | has_wall(board)
}

#[cold]
fn has_no_way_to_win(board: &Board, leader: Color) -> bool {
    let has_majors = board.by_color(leader).intersects(board.rooks_and_queens());
    (!has_majors && (lacks_force(board, leader) || has_wrong_rook_pawns(board, leader)))
        || (has_wall(board) && is_walled_in(board, leader))
}

/// A side's pawns that stand head to head with the other's.
#[inline(always)]
fn rammed(board: &Board, side: Color) -> Bitboard {
    let theirs = board.pawns() & board.by_color(!side);
    board.pawns() & board.by_color(side) & pawn_pushes(!side, theirs)
}

/// A wall needs rammed pawns on both wings and in the centre.
#[inline(always)]
fn has_wall(board: &Board) -> bool {
    let pawns = rammed(board, Color::White);
    THIRDS.into_iter().fold(true, |so_far, files| so_far & pawns.intersects(files))
}

/// One minor piece, or two knights against a bare king.
fn lacks_force(board: &Board, leader: Color) -> bool {
    let men = board.by_color(leader) & !board.kings();
    let are_harmless_knights = men.is_subset(board.knights())
        && !men.without_first().more_than_one()
        && !board.by_color(!leader).more_than_one();
    men.is_disjoint(board.pawns()) && (!men.more_than_one() || are_harmless_knights)
}

/// The king cannot be driven from the corner without a bishop of the corner's colour.
fn has_wrong_rook_pawns(board: &Board, leader: Color) -> bool {
    let men = board.by_color(leader) & !board.kings();
    let defenders = board.by_color(!leader) & !board.kings();
    [(File::A, File::B), (File::H, File::G)].into_iter().any(|(file, neighbour)| {
        let corner = Square::from_coords(file, (!leader).backrank());
        let wrong_colour =
            if corner.is_light() { Bitboard::DARK_SQUARES } else { Bitboard::LIGHT_SQUARES };
        men.is_subset(board.pawns() & file | board.bishops() & wrong_colour)
            && board.king_of(!leader).is_some_and(|king| king.distance(corner) <= 1)
            // A man that has to move may be taken by a pawn, which then leaves the edge.
            && defenders.is_subset(board.pawns() & !Bitboard::from(neighbour))
    })
}

/// No pawn can get through or capture, and no other man can ever attack a pawn or hunt the king.
fn is_walled_in(board: &Board, leader: Color) -> bool {
    let (ours, theirs) = (board.by_color(leader), board.by_color(!leader));
    let their_pawns = board.pawns() & theirs;
    let advance = |pawns| pawn_pushes(leader, pawns) & !their_pawns;
    let paths = flood(board.pawns() & ours, advance);
    // A path that wraps round the board has crossed this rank, so it changes nothing.
    let last_rank = leader.relative_rank(Rank::Eighth);
    if paths.intersects(last_rank) || pawn_attacks(leader, paths).intersects(their_pawns) {
        return false;
    }
    let rammed = rammed(board, leader);
    let is_confined = |from: Square, piece: Piece| {
        let (barred, targets) = match piece.role {
            Role::King => (rammed | pawn_attacks(!leader, their_pawns), their_pawns),
            // Bishops of one colour cannot mate.
            Role::Bishop => (rammed, their_pawns),
            _ => (rammed, their_pawns | board.kings() & theirs),
        };
        let step = |square| attacks::attacks(square, piece, Bitboard::FULL) & !barred;
        let steps = |squares: Bitboard| squares.into_iter().flat_map(step).collect();
        flood(from.into(), steps).is_disjoint(targets)
    };
    let mut pieces = (ours & !board.pawns()).into_iter();
    pieces.all(|from| board.piece_at(from).is_some_and(|piece| is_confined(from, piece)))
}

/// All squares that any number of steps reach.
fn flood(start: Bitboard, step: impl Fn(Bitboard) -> Bitboard) -> Bitboard {
    let (mut reached, mut frontier) = (start, start);
    while frontier.any() {
        frontier = step(frontier) & !reached;
        reached |= frontier;
    }
    reached
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::chess::testing::position;

    #[test]
    fn a_fortress_is_told_from_a_position_that_nearly_is_one() {
        for (fen, holds) in [
            ("4k3/8/8/p1p1p1p1/P1P1P1P1/8/8/3BK3", true),
            ("4k3/8/8/p1p1p1p1/P1P1P1P1/8/P7/3BK3", true),
            ("4k3/8/1p1p1p1p/pPpPpPpP/P1P1P1P1/8/8/R3K2R", true),
            ("4k3/8/8/p1p1p1p1/P1P1P1P1/8/8/2B1K3", false),
            ("4k3/8/8/p1p1p1p1/P1P1P1P1/8/8/3NK3", false),
            ("4k3/8/8/p1p1p1p1/P1P1P1P1/8/1P6/3BK3", false),
            ("4k3/8/8/p1p1p3/P1P1P3/8/8/3BK3", false),
            ("k7/8/8/P7/P2K4/8/3B4/8", true),
            ("8/6k1/8/7P/3K3p/8/4B3/8", true),
            ("k7/8/8/P7/P2K4/8/4B3/8", false),
            ("k7/1p6/8/P7/3K4/8/3B4/8", false),
            ("8/8/4k3/8/8/2NN4/4K3/8", true),
            ("8/7p/4k3/8/8/2NN4/4K3/8", false),
            ("8/7p/4k3/8/8/2B5/4K3/8", true),
        ] {
            let board = position(&format!("{fen} w")).board().clone();
            assert!(is_possible(&board) || !holds, "{fen}");
            assert_eq!(holds_against(&board, Color::White), holds, "{fen}");
            assert_eq!(holds_against(&board.into_mirrored(), Color::Black), holds, "{fen}");
        }
    }
}
