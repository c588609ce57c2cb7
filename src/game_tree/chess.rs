//! Chess as a [`Game`]. Its moves come from shakmaty, so that it can check the engine's own.

use std::{fmt, str::FromStr};

use shakmaty::{CastlingMode, Position as _};

use super::{Game, PositionError, alpha_beta, searches::MAX};
use crate::{
    chess::{Castling, Move, Position},
    eval::heuristic,
    search::value::{self, DRAW},
};

/// A chess position, read from a FEN. White is player 0.
///
/// It is judged by the engine's heuristic, in which a pawn is worth about 100. Mate is worth 32,000,
/// less the plies played since the FEN. The fifty-move rule and insufficient material end the game,
/// but repetition does not, since a position does not know its history.
#[derive(Clone, Debug, Default)]
pub struct Chess {
    pub(crate) position: Position,
    ply: usize,
    quiescence: bool,
}

/// A chess move. It is displayed in UCI notation.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct ChessMove(pub(crate) Move, pub(super) CastlingMode);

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

    /// The game that is played out before this position is judged.
    pub(crate) fn quiescent(&self) -> Option<Forcing> {
        let chess = || self.clone().with_quiescence(false);
        self.quiescence.then(|| Forcing { chess: chess(), has_stopped: false })
    }

    fn is_drawn(&self) -> bool {
        self.position.is_fifty_move_draw() || self.position.is_insufficient_material()
    }

    /// For the side to move.
    fn static_value(&self) -> i32 {
        if self.position.is_checkmate() {
            value::mated_in(self.ply)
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
        let (value, whose) = match self.quiescent() {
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

/// Quiescence as a game of its own: chess in which a player may only capture, or stop.
#[derive(Clone)]
pub struct Forcing {
    pub chess: Chess,
    has_stopped: bool,
}

#[derive(Clone, PartialEq)]
pub enum Choice {
    /// Nobody has to capture, so the position may be judged as it is.
    StandPat,
    Play(ChessMove),
}

impl fmt::Display for Choice {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::StandPat => f.write_str("stand pat"),
            Self::Play(mv) => mv.fmt(f),
        }
    }
}

impl Forcing {
    /// Ends the rare line in which the sides answer check with check for ever.
    pub const DEPTH: u32 = 64;
}

impl Game for Forcing {
    type Move = Choice;

    fn player(&self) -> usize {
        self.chess.player() ^ usize::from(self.has_stopped)
    }

    /// A quiet position has none. In check, every escape counts.
    fn moves(&self) -> Vec<Choice> {
        let position = &self.chess.position;
        let mut moves = if self.has_stopped { Vec::new() } else { self.chess.moves() };
        moves.retain(|&ChessMove(mv, _)| {
            position.in_check() || (position.is_noisy(mv) && !mv.is_underpromotion())
        });
        // The most valuable victim first, and by the least valuable attacker.
        moves.sort_by_key(|&ChessMove(mv, _)| (-position.gain(mv), position.mover(mv).role));
        let stand_pat = (!moves.is_empty() && !position.in_check()).then_some(Choice::StandPat);
        stand_pat.into_iter().chain(moves.into_iter().map(Choice::Play)).collect()
    }

    fn play(&self, choice: &Choice) -> Self {
        match choice {
            Choice::StandPat => Self { has_stopped: true, ..self.clone() },
            Choice::Play(mv) => Self { chess: self.chess.play(mv), has_stopped: false },
        }
    }

    fn utility(&self, player: usize) -> i32 {
        self.chess.utility(player)
    }
}
