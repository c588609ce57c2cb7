use std::path::Path;

use derakht::{
    Engine, ErrorKind, Limits, Score,
    shakmaty::{
        CastlingMode, Chess, KnownOutcome, Move, Position, PositionError, Role, Square, fen::Fen,
    },
};

use crate::engine_at;

fn chess(fen: &str, mode: CastlingMode) -> Chess {
    let position = fen.parse::<Fen>().unwrap().into_position(mode);
    position.or_else(PositionError::ignore_too_much_material).unwrap()
}

#[test]
fn each_refusal_has_its_kind_and_leaves_the_game_as_it_was() {
    let mut engine = Engine::new().unwrap();
    let e4 = engine.read_move("e4").unwrap();
    engine.make_move(e4).unwrap();
    let before = engine.position();
    let crowd = chess("4k3/8/8/8/8/PPPPPPPP/PPPPPPPP/4K3 w - -", CastlingMode::Standard);
    let knights_e5 = Move::Normal {
        role: Role::Knight,
        from: Square::E7,
        capture: None,
        to: Square::E5,
        promotion: None,
    };
    for (result, kind, cause) in [
        (engine.set_position("8/8 w", &[]), ErrorKind::Position, "8/8"),
        (engine.set_game(&crowd, &[]), ErrorKind::Position, "more than 16 men"),
        (engine.set_position("startpos", &["d4", "d4"]), ErrorKind::Move, "d4"),
        (engine.set_game(&Chess::new(), &[e4, e4]), ErrorKind::Move, "e4"),
        (engine.make_move(knights_e5), ErrorKind::Move, "e5"),
        (engine.make_move(Move::Put { role: Role::Queen, to: Square::E5 }), ErrorKind::Move, "e5"),
        (engine.think(Limits::new()).root_moves(&[e4]).map(drop), ErrorKind::Move, "e4"),
        (engine.set_option("Hush", "1"), ErrorKind::UnknownOption, "Hush"),
        (engine.set_level(Some(1)), ErrorKind::OptionValue, "from 500 to 3200"),
        (engine.set_option("EvalFile", "no.nnue"), ErrorKind::File, "no.nnue"),
        (engine.set_option("SyzygyPath", "nowhere"), ErrorKind::File, "nowhere"),
        (engine.set_book(Some(Path::new("no.bin"))), ErrorKind::File, "no.bin"),
    ] {
        let error = result.unwrap_err();
        assert!(error.kind() == kind && error.to_string().contains(cause), "{error:?}");
    }
    assert_eq!(engine.position(), before);
}

#[test]
fn moves_count_towards_a_repetition_until_a_new_game() {
    let mut engine = Engine::new().unwrap();
    for text in ["Nf3", "Nf6", "Ng1", "Ng8"].repeat(2) {
        assert_eq!(engine.outcome(), None);
        engine.make_move(engine.read_move(text).unwrap()).unwrap();
    }
    assert_eq!(engine.outcome(), Some(KnownOutcome::Draw));
    engine.new_game();
    assert_eq!((engine.outcome(), engine.position().fullmoves().get()), (None, 1));
}

#[test]
fn castling_is_spelt_by_the_position_or_the_option() {
    let (fen, mut engine) = ("8/8/4Q3/8/8/5k2/4N3/4K2R w K -", Engine::new().unwrap());
    for (mode, option, spelt) in [
        (CastlingMode::Standard, "false", "e1g1"),
        (CastlingMode::Chess960, "false", "e1h1"),
        (CastlingMode::Standard, "true", "e1h1"),
    ] {
        engine.set_option("UCI_Chess960", option).unwrap();
        engine.set_game(&chess(fen, mode), &[]).unwrap();
        let report = engine.think(Limits::new().depth(3)).analyse();
        assert_eq!(report.best_move(), Some(Move::Castle { king: Square::E1, rook: Square::H1 }));
        assert_eq!(report.best().uci(), [spelt]);
    }
}

#[test]
fn the_static_evaluation_is_for_the_side_to_move() {
    let value = |turn| engine_at(&format!("4k3/pppp4/8/8/8/8/PPPP4/R3K3 {turn}")).evaluate();
    assert!(matches!(
        [value("w"), value("b")],
        [Score::Centipawns(200..), Score::Centipawns(..-200)]
    ));
}
