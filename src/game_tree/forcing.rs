//! Quiescence as a game of its own: chess in which a player may only capture, or stop.

use std::fmt;

use super::{Chess, ChessMove, Game};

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

    pub(super) fn new(chess: Chess) -> Self {
        Self { chess: chess.with_quiescence(false), has_stopped: false }
    }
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
            Choice::Play(mv) => Self::new(self.chess.play(mv)),
        }
    }

    fn utility(&self, player: usize) -> i32 {
        self.chess.utility(player)
    }
}
