use fearless_simd::{Level, dispatch};
use shakmaty::Board;

use super::{tables::*, *};
use crate::chess::testing::{position, random_positions};

fn sorted(board: &Board, turn: Color) -> Vec<usize> {
    let mut inputs = Vec::new();
    let push = |input| inputs.push(input ^ usize::from(turn.is_black()));
    dispatch!(Level::new(), simd => find_relations(simd, board, push));
    inputs.sort_unstable();
    inputs
}

#[test]
fn they_are_the_same_for_either_colour_and_either_wing() {
    for position in random_positions(19, 2000) {
        let (mut board, turn) = (position.board().clone(), position.turn());
        let inputs = sorted(&board, turn);
        assert!(inputs.iter().all(|&input| input < RELATIONS));
        assert_eq!(sorted(&board.clone().into_mirrored(), !turn), inputs, "{}", position.fen());
        board.flip_horizontal();
        assert_eq!(sorted(&board, turn), inputs, "{}", position.fen());
    }
}

#[test]
fn they_state_what_a_player_would() {
    let pinned_knight = "4r1k1/8/8/3p4/4N3/8/8/4K3 w";
    let back_rank = "3r2k1/8/8/8/8/8/5PPP/6K1 w";
    let passer = "8/8/1P6/8/8/k7/8/1K6 w";
    let far_king = "4K3/8/8/k7/8/8/8/r7 w";
    for (fen, relation) in [
        (pinned_knight, PIN.at([0, 1, 1, 1, 1])),
        (pinned_knight, THREAT.at([1, 0b00101, 1, 0])),
        (pinned_knight, EN_PRISE.at([0b0001, 0b00010, 0])),
        (pinned_knight, MOBILITY.at([0, 1, 8])),
        (pinned_knight, NEXT_THREATS.at([0, 2, 0, 1])),
        (back_rank, CHECKS.at([0b0100, 0b0100, 0])),
        (back_rank, KING_RING.at([0, 0, 2, 0])),
        (far_king, KING_ZONE.at([0, 0])),
        (passer, PASSED_PAWN.at([5, 1, 0, 0, 0])),
        (passer, PASSER_TO_KING.at([1, 5, 4])),
        (passer, WEAK_PAWNS.at([1, 1, 0])),
    ] {
        let inputs = sorted(position(fen).board(), Color::White);
        assert!(inputs.contains(&(2 * relation)), "{fen}: {relation}");
    }
}
