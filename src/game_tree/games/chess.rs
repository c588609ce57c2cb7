//! Chess as a [`Game`]. Its moves come from shakmaty, so that it can check the engine's own.

use std::{fmt, str::FromStr};

use shakmaty::{CastlingMode, File, Piece, Position as _, Rank, Role, Square};

use super::{PositionError, Shown};
use crate::{
    chess::{Castling, Move, Position},
    eval::heuristic,
    game_tree::Game,
    search::score::{self, DRAW, INFINITY},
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
pub struct ChessMove(Move, CastlingMode);

impl fmt::Display for ChessMove {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.to_uci(self.1).fmt(f)
    }
}

/// Ends the rare line in which the sides answer check with check for ever.
const LONGEST_QUIESCENCE: u32 = 64;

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

    /// Alpha-beta over the forcing moves, for the side to move. With no `plies`, the static value.
    fn settle(&self, mut alpha: i32, beta: i32, plies: u32) -> i32 {
        let (position, mut moves) = (&self.position, self.moves());
        if moves.is_empty() {
            return if position.is_checkmate() { score::mated_in(self.ply) } else { DRAW };
        }
        if plies == 0 {
            return heuristic::evaluate(position);
        }
        if !position.in_check() {
            // Nobody has to capture: the side to move may stand pat.
            alpha = alpha.max(heuristic::evaluate(position));
            moves.retain(|&ChessMove(mv, _)| {
                position.is_noisy(mv) && mv.promotion().is_none_or(|role| role == Role::Queen)
            });
        }
        // The most valuable victim first, and by the least valuable attacker.
        moves.sort_by_key(|&ChessMove(mv, _)| (-position.gain(mv), position.mover(mv).role));
        for mv in moves {
            if alpha >= beta {
                break;
            }
            alpha = alpha.max(-self.play(&mv).settle(-beta, -alpha, plies - 1));
        }
        alpha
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
        let value =
            self.settle(-INFINITY, INFINITY, if self.quiescence { LONGEST_QUIESCENCE } else { 0 });
        if player == self.player() { value } else { -value }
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
    const PLAYER_NAMES: &[&str] = &["White", "Black"];
    /// Under the fifty-move rule: 126 pawn moves and captures at most, and 100 plies after each.
    const LONGEST_GAME: u32 = 12_700;

    fn rows(&self) -> Vec<String> {
        let letter = |square| self.position.board().piece_at(square).map_or('.', Piece::char);
        let row =
            |rank| File::ALL.iter().map(|&file| letter(Square::from_coords(file, rank))).collect();
        Rank::ALL.into_iter().rev().map(row).collect()
    }

    fn identity(&self) -> u64 {
        self.position.key()
    }

    fn winner(&self) -> Option<usize> {
        self.position.is_checkmate().then(|| 1 - self.player())
    }

    fn name(&self, mv: &ChessMove) -> String {
        self.position.san(mv.0)
    }

    fn value_name(value: i32) -> String {
        score::mate_moves(value).map_or_else(|| value.to_string(), |moves| format!("#{moves}"))
    }
}
