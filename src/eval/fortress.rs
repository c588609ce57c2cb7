//! Dead draws that no search reaches the end of, since the fifty-move rule is too far away.
//!
//! Each rule names a defence that cannot fail, and leaves any doubtful position to the search.

use shakmaty::{Bitboard, Board, Color, File, Rank, Role, Square, attacks};

use crate::chess::{Position, ahead, beside, pawn_attacks, pawn_pushes, whole_files};

/// The files a and b, c to f, and g and h.
const THIRDS: [Bitboard; 3] = [
    Bitboard(0x0303_0303_0303_0303),
    Bitboard(0x3c3c_3c3c_3c3c_3c3c),
    Bitboard(0xc0c0_c0c0_c0c0_c0c0),
];

const EDGES: Bitboard = Bitboard(0xff81_8181_8181_81ff);

/// Whether `leader` cannot win, however much it is ahead.
#[inline(always)]
pub fn holds_against(position: &Position, leader: Color) -> bool {
    is_possible(position.board()) && has_no_way_to_win(position, leader)
}

/// A quick test that spares most positions the rest, and need not wait for their value.
#[inline(always)]
fn is_possible(board: &Board) -> bool {
    let winners = board.rooks_and_queens() | board.pawns().without(File::A).without(File::H);
    winners.is_subset(board.white()) | winners.is_subset(board.black()) | has_wall(board)
}

#[cold]
fn has_no_way_to_win(position: &Position, leader: Color) -> bool {
    let board = position.board();
    let has_majors = board.by_color(leader).intersects(board.rooks_and_queens());
    (!has_majors && (lacks_force(position, leader) || has_wrong_rook_pawns(board, leader)))
        || (has_wall(board) && position.en_passant().is_none() && is_walled_in(board, leader))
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

/// One minor piece, or two knights against a bare king. They mate only a king that is hemmed in.
fn lacks_force(position: &Position, leader: Color) -> bool {
    let (board, king) = (position.board(), position.king(!leader));
    let [men, defenders] = [leader, !leader].map(|side| board.by_color(side) & !board.kings());
    let are_harmless_knights =
        men.is_subset(board.knights()) && men.count() == 2 && defenders.is_empty();
    if men.intersects(board.pawns()) || men.more_than_one() && !are_harmless_knights {
        false
    } else if men.is_empty() {
        true
    } else if defenders.intersects(board.pawns()) || defenders.more_than_one() {
        // These can be forced to block their own king, so it must be out in the open.
        !EDGES.contains(king) && (attacks::king_attacks(king) & defenders).count() < 2
    } else {
        let is_near = || EDGES.contains(king) && king.distance(position.king(leader)) == 2;
        let mates = |mv| position.after(mv).is_checkmate();
        !(position.turn() == leader && is_near() && position.legal_moves().into_iter().any(mates))
    }
}

/// The king cannot be driven from the corner without a bishop of the corner's colour.
fn has_wrong_rook_pawns(board: &Board, leader: Color) -> bool {
    let [men, defenders] = [leader, !leader].map(|side| board.by_color(side) & !board.kings());
    [File::A, File::H].into_iter().any(|file| {
        let corner = Square::from_coords(file, (!leader).backrank());
        let wrong_colour =
            if corner.is_light() { Bitboard::DARK_SQUARES } else { Bitboard::LIGHT_SQUARES };
        // A man that has to move may be taken by a pawn, which then leaves the edge. And a pawn may
        // be forced to come within reach, by one file for each bishop that it has to take.
        let neighbours = beside(file.into());
        let ranks_ahead = ahead(leader, men & board.pawns()).into_iter().map(Square::rank);
        let ranks_ahead = ranks_ahead.fold(Bitboard::EMPTY, |all, rank| all | rank);
        let widen = |files, _| files | whole_files(beside(files));
        let exposed =
            neighbours | ranks_ahead & (men & board.bishops()).into_iter().fold(neighbours, widen);
        men.is_subset(board.pawns() & file | board.bishops() & wrong_colour)
            && board.king_of(!leader).is_some_and(|king| king.distance(corner) <= 1)
            && defenders.is_subset(board.pawns() & !exposed)
    })
}

/// The king can step to and fro on two squares that nothing can ever attack, and while it does, no
/// pawn can get through, capture or be captured.
fn is_walled_in(board: &Board, leader: Color) -> bool {
    let (ours, theirs) = (board.by_color(leader), board.by_color(!leader));
    let their_pawns = board.pawns() & theirs;
    let advance = |pawns| pawn_pushes(leader, pawns) & !their_pawns;
    let paths = flood(board.pawns() & ours, advance);
    let mut attacked = pawn_attacks(leader, paths);
    // A path that wraps round the board has crossed this rank, so it changes nothing.
    let last_rank = leader.relative_rank(Rank::Eighth);
    if paths.intersects(last_rank) || attacked.intersects(theirs & !board.kings()) {
        return false;
    }
    let (rammed, guarded) = (rammed(board, leader), pawn_attacks(!leader, their_pawns));
    for (from, piece) in
        board.iter().filter(|(_, man)| man.color == leader && man.role != Role::Pawn)
    {
        let barred = if piece.role == Role::King { rammed | guarded } else { rammed };
        let step = |square| attacks::attacks(square, piece, Bitboard::FULL);
        let steps = |squares: Bitboard| squares.into_iter().flat_map(step).collect::<Bitboard>();
        let reached = flood(from.into(), |squares| steps(squares) & !barred);
        if reached.intersects(their_pawns) {
            return false;
        }
        attacked |= steps(reached);
    }
    let haven = !(attacked | paths | board.occupied() & !board.kings());
    let steps = |from| attacks::king_attacks(from) & haven;
    board.king_of(!leader).is_some_and(|king| steps(king).into_iter().any(|to| steps(to).any()))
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
    use shakmaty::{EnPassantMode, Piece, Position as _, Setup};

    use super::*;
    use crate::chess::{
        Castling,
        testing::{can_hold, position},
    };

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
            // Mate in one, and Stamma's mate in four.
            ("7k/4N3/6K1/6N1/8/8/8/8", false),
            ("8/8/8/8/8/p7/k1K5/3N4", false),
            // The bishop is forced on the c-pawn, which the a-pawn then takes.
            ("k7/2p5/8/8/P2K4/8/3B4/8", false),
            // A pawn can take the knight, and the king is shut in with the bishop.
            ("4k3/8/8/pnp1p1p1/P1P1P1P1/8/8/3BK3", false),
            ("kb6/p1p5/2P5/p1p1p1p1/P1P1P1P1/8/8/3BK3", false),
        ] {
            let [white, black] = [false, true].map(|is_mirrored| {
                let setup = position(&format!("{fen} w")).chess().to_setup(EnPassantMode::Legal);
                let setup = if is_mirrored { setup.into_mirrored() } else { setup };
                Position::from_setup(setup, Castling::Standard).unwrap()
            });
            assert_eq!(holds_against(&white, Color::White), holds, "{fen}");
            assert_eq!(holds_against(&black, Color::Black), holds, "{fen}");
        }
    }

    /// Pawns head to head on most files, and the `men` anywhere. Black is to move.
    fn random_wall(men: &str, rng: &mut fastrand::Rng) -> Option<Position> {
        let mut setup = Setup { turn: Color::Black, ..Setup::empty() };
        for file in File::ALL {
            let square = Square::from_coords(file, Rank::new(rng.u32(2..4)));
            if rng.u32(..4) > 0 {
                setup.board.set_piece_at(square, Color::White.pawn());
                setup.board.set_piece_at(square.offset(8)?, Color::Black.pawn());
            }
        }
        for man in men.chars() {
            setup.board.set_piece_at(Square::new(rng.u32(..64)), Piece::from_char(man)?);
        }
        Position::from_setup(setup, Castling::Standard).ok()
    }

    #[test]
    fn behind_every_wall_the_king_alone_keeps_all_as_it_is() {
        let mut rng = fastrand::Rng::with_seed(36);
        let pawns = |at: &Position| at.board().by_piece(Color::Black.pawn());
        for men in ["Kk", "KPk", "KBk", "KRk", "KBkb", "KPkp"] {
            let walls = std::iter::repeat_with(|| random_wall(men, &mut rng)).flatten();
            for wall in walls.filter(|at| holds_against(at, Color::White)).take(8) {
                let is_held = can_hold(
                    &wall,
                    |at, after| {
                        after.king(Color::Black) != at.king(Color::Black) && after.us() == at.them()
                    },
                    |at, after| pawns(after) == pawns(at) && after.board().queens().is_empty(),
                );
                assert!(is_held, "{}", wall.fen());
            }
        }
    }
}
