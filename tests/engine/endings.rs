use shakmaty::{CastlingMode, Chess, Position, fen::Fen, uci::UciMove};

use crate::support::Uci;

/// Whether the two engines' play from `fen` ends in mate within the fifty-move rule.
pub fn ends_in_mate(fen: &str, mut engines: [&mut Uci; 2], limits: &str) -> bool {
    let mut chess: Chess =
        fen.parse::<Fen>().unwrap().into_position(CastlingMode::Standard).unwrap();
    let mut position = format!("fen {fen} moves");
    while !chess.is_game_over() && chess.halfmoves() < 100 {
        let search = engines[0].go(&position, limits);
        chess.play_unchecked(
            search.best_move().parse::<UciMove>().unwrap().to_move(&chess).unwrap(),
        );
        position = format!("{position} {}", search.best_move());
        engines.swap(0, 1);
    }
    chess.is_checkmate()
}

#[test]
fn queen_rook_or_two_bishops_mate_a_bare_king() {
    let (mut attacker, mut defender) = (Uci::start(), Uci::start());
    for fen in [
        "8/8/8/4k3/8/8/8/KQ6 w - - 0 1",
        "kr6/8/8/8/4K3/8/8/8 b - - 0 1",
        "8/8/8/4k3/8/8/8/KBB5 w - - 0 1",
    ] {
        assert!(ends_in_mate(fen, [&mut attacker, &mut defender], "nodes 20000"), "{fen}");
    }
}
