"""The installed wheel, driven by the clients that Python programs use."""

import importlib.metadata

import chess
import chess.engine
import pytest
from stockfish import Stockfish

MATE_IN_ONE = "6k1/5ppp/8/8/8/8/8/R3K3 w - - 0 1"


@pytest.fixture
def wrapper():
    return Stockfish("derakht", depth=8)


def test_python_chess_plays_and_analyses():
    with chess.engine.SimpleEngine.popen_uci("derakht") as engine:
        assert engine.id["name"].split()[1] == importlib.metadata.version("derakht")
        engine.configure({"Skill Level": 2})
        board, limit = chess.Board(), chess.engine.Limit(time=10)
        played = engine.play(board, limit, info=chess.engine.INFO_ALL)
        assert played.move in board.legal_moves and played.info["nodes"] < 5000
        found = engine.analyse(chess.Board(MATE_IN_ONE), chess.engine.Limit(depth=5))
        assert found["score"].white() == chess.engine.Mate(1)


def test_the_wrapper_reads_the_board(wrapper):
    wrapper.make_moves_from_start(["e2e4", "d7d5"])
    assert wrapper.get_board_visual().splitlines()[1] == "| r | n | b | q | k | b | n | r | 8"
    assert wrapper.get_what_is_on_square("e4") == Stockfish.Piece.WHITE_PAWN
    assert wrapper.will_move_be_a_capture("e4d5") == Stockfish.Capture.DIRECT_CAPTURE
    wrapper.flip()
    assert wrapper.get_what_is_on_square("e5") == Stockfish.Piece.BLACK_PAWN


def test_the_wrapper_reads_the_static_evaluation(wrapper):
    wrapper.make_moves_from_start(["e2e4", "d7d5", "d1g4", "c8g4"])
    assert wrapper.get_static_eval() < -3
    wrapper.make_moves_from_current_position(["a2a3"])
    assert wrapper.get_static_eval() > 3
    wrapper.make_moves_from_start(["e2e4", "f7f6", "d1h5"])
    assert wrapper.get_static_eval() is None


def test_the_wrapper_searches(wrapper):
    assert len(wrapper.get_top_moves(3, verbose=True)) == 3
    assert len(wrapper.get_top_moves(2, num_nodes=5000)) == 2
    assert sum(wrapper.get_wdl_stats()) == 1000
    assert wrapper.get_perft(3)[0] == 8902
    assert wrapper.benchmark(Stockfish.BenchmarkParameters(limit=2)).startswith("Nodes/second")
    wrapper.set_fen_position(MATE_IN_ONE)
    assert wrapper.get_top_moves(1)[0]["Mate"] == 1
    assert wrapper.get_evaluation() == {"type": "mate", "value": 1}
    wrapper.set_skill_level(0)
    assert wrapper.get_best_move_time(1000) == "a1a8"


def test_the_wrapper_hears_of_bad_input(wrapper):
    with pytest.raises(ValueError, match="Incorrect move"):
        wrapper.make_moves_from_start(["e2e5"])
    assert wrapper.get_fen_position() == chess.STARTING_FEN
    assert not wrapper.is_fen_valid("4k3/4R3/8/8/8/8/8/4K3 w - - 0 1")
