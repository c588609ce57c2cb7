//! Chess as a [`Game`]. Its moves come from shakmaty, so that it can check the engine's own.

use std::{fmt, str::FromStr};

use shakmaty::{CastlingMode, Position as _};

use super::{Board, Countable, Forcing, PositionError, Shown, Units};
use crate::{
    chess::{Castling, Move, Position},
    eval::{Evaluation, heuristic},
    game_tree::{Game, alpha_beta, searches::MAX},
    search::score::{self, DRAW},
};

/// A chess position, read from a FEN. White is player 0.
///
/// It is judged by the engine's heuristic, in which a pawn is worth about 100. Mate is worth 32,000,
/// less the plies played since the FEN. The fifty-move rule and insufficient material end the game,
/// but repetition does not, since a position does not know its history.
#[derive(Clone, Debug, Default)]
pub struct Chess {
    position: Position,
    ply: usize,
    quiescence: bool,
}

/// A chess move. It is displayed in UCI notation.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct ChessMove(pub(super) Move, pub(super) CastlingMode);

impl fmt::Display for ChessMove {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.to_uci(self.1).fmt(f)
    }
}

impl Chess {
    /// Whether to judge a position only after its captures, queen promotions and escapes from check
    /// have been played out. Those positions are not counted as nodes.
    #[must_use]
    pub fn with_quiescence(self, quiescence: bool) -> Self {
        Self { quiescence, ..self }
    }

    pub(crate) fn position(&self) -> &Position {
        &self.position
    }

    fn is_drawn(&self) -> bool {
        self.position.is_fifty_move_draw() || self.position.is_insufficient_material()
    }

    /// For the side to move.
    fn static_value(&self) -> i32 {
        if self.position.is_checkmate() {
            score::mated_in(self.ply)
        } else if self.is_drawn() || self.position.is_stalemate() {
            DRAW
        } else {
            heuristic::evaluate(&self.position)
        }
    }
}

impl Game for Chess {
    type Move = ChessMove;

    fn player(&self) -> usize {
        self.position.turn().fold_wb(0, 1)
    }

    fn moves(&self) -> Vec<ChessMove> {
        if self.is_drawn() {
            return Vec::new();
        }
        let (moves, mode) = (self.position.chess().legal_moves(), self.position.castles().mode());
        moves.into_iter().map(|mv| ChessMove(Move::pack(mv), mode)).collect()
    }

    fn play(&self, mv: &ChessMove) -> Self {
        Self { position: self.position.after(mv.0), ply: self.ply + 1, ..*self }
    }

    fn utility(&self, player: usize) -> i32 {
        let (value, whose) = match self.forcing() {
            Some(forcing) => (alpha_beta(&forcing, Forcing::DEPTH).value, MAX),
            None => (self.static_value(), self.player()),
        };
        if player == whose { value } else { -value }
    }

    fn promise(&self, mv: &ChessMove) -> i32 {
        -heuristic::evaluate(&self.position.after(mv.0))
    }
}

impl FromStr for Chess {
    type Err = PositionError;

    fn from_str(fen: &str) -> Result<Self, PositionError> {
        let position =
            Position::from_fen(fen, Castling::Detect).map_err(|e| PositionError(e.to_string()))?;
        Ok(Self { position, ..Self::default() })
    }
}

impl Shown for Chess {
    fn board(&self) -> Board {
        Board::Chess(Box::new(self.position.clone()))
    }

    fn player_name(&self, player: usize) -> String {
        ["White", "Black"][player].to_owned()
    }

    fn name(&self, mv: &ChessMove) -> String {
        self.position.san(mv.0)
    }

    fn units(&self) -> Units {
        Units::Pawns(Evaluation::Heuristic.scale(&self.position))
    }

    fn forcing(&self) -> Option<Forcing> {
        self.quiescence.then(|| Forcing::new(self.clone()))
    }
}

impl Countable for Chess {
    /// Under the fifty-move rule: 126 pawn moves and captures at most, and 100 plies after each.
    const LONGEST_GAME: u32 = 12_700;

    fn identity(&self) -> u64 {
        self.position.key()
    }

    fn winner(&self) -> Option<usize> {
        self.position.is_checkmate().then(|| 1 - self.player())
    }
}
