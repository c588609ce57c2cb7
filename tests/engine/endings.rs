use shakmaty::Position;

use crate::support::{Search, Uci, after_moves};

/// The searches of a game from `fen`, if it ends in mate within the fifty-move rule.
pub fn game_to_mate(fen: &str, engines: [&mut Uci; 2], limits: &str) -> Option<Vec<Search>> {
    let mut searches: Vec<Search> = Vec::new();
    loop {
        let moves: Vec<_> = searches.iter().map(Search::best_move).collect();
        let chess = after_moves(fen, &moves);
        if chess.is_game_over() || chess.halfmoves() >= 100 {
            return chess.is_checkmate().then_some(searches);
        }
        let position = format!("fen {fen} moves {}", moves.join(" "));
        searches.push(engines[moves.len() % 2].go(&position, limits));
    }
}

pub fn ends_in_mate(fen: &str, engines: [&mut Uci; 2], limits: &str) -> bool {
    game_to_mate(fen, engines, limits).is_some()
}

#[test]
fn dead_draws_read_as_draws() {
    for fen in [
        "4k3/8/8/p1p1p1p1/P1P1P1P1/8/8/3BK3 w",
        "4k3/8/1p1p1p1p/pPpPpPpP/P1P1P1P1/8/8/R3K2R w",
        "k7/8/8/P7/P2K4/8/3B4/8 w",
        "8/8/3b4/8/5k1p/8/8/6K1 b",
        "k2K4/P5R1/8/4r3/8/6P1/8/8 b",
    ] {
        let search = Uci::start().go(&format!("fen {fen}"), "nodes 500000");
        assert!(search.number("cp").abs() <= 10, "{fen}: {}", search.score());
    }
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
