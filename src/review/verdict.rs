//! A move beside the best one.

use shakmaty::{Color, Square};

use super::{Cause, Judgement, cause::Kind, judgement, win_chance};
use crate::{
    Score,
    chess::{Move, Position},
};

#[derive(Clone)]
pub struct Verdict {
    pub before: Position,
    pub after: Position,
    /// Where the opponent has just taken a man.
    pub last_capture: Option<Square>,
    /// `None` is a null move, which is not judged.
    pub played: Option<Move>,
    pub san: String,
    /// The value of the best move, for the mover.
    pub best_score: Score,
    /// That of the move played, for the mover.
    pub score: Score,
    /// Begins with the best move.
    pub best_line: Vec<Move>,
    /// Begins with the move played.
    pub played_line: Vec<Move>,
}

impl Verdict {
    pub fn mover(&self) -> Color {
        self.before.turn()
    }

    /// The value of the position after the move, for White. A checkmate is `Mate(0)`.
    pub fn score_after(&self) -> Score {
        let for_opponent = match self.score {
            Score::Mate(moves @ 1..) => Score::Mate(moves - 1),
            other => other,
        };
        for_opponent.for_white(self.mover())
    }

    /// The values of the best move and of the one played, for White. Both count a mate from before the move.
    pub fn compared_scores(&self) -> [Score; 2] {
        [self.best_score, self.score].map(|score| score.for_white(self.mover()))
    }

    /// White's, after the move.
    pub fn win_chance(&self) -> f64 {
        win_chance(self.score.for_white(self.mover()))
    }

    /// The best score and the one that the move gets, unless nothing can have been lost.
    fn scores(&self) -> Option<(Score, Score)> {
        let is_best = self.best_line.first().copied() == self.played;
        (self.played.is_some() && !is_best).then_some((self.best_score, self.score))
    }

    /// In points of winning chances, of 100.
    pub fn loss(&self) -> f64 {
        self.scores().map_or(0.0, |(best, played)| judgement::loss(best, played))
    }

    pub fn judgement(&self) -> Option<Judgement> {
        self.scores().and_then(|(best, played)| Judgement::of(best, played))
    }

    /// The number of moves of a mate that was passed over.
    pub fn missed_mate(&self) -> Option<i32> {
        self.scores().and_then(|(best, played)| judgement::missed_mate(best, played))
    }

    pub fn centipawn_loss(&self) -> i32 {
        self.scores().map_or(0, judgement::centipawn_loss)
    }

    pub fn is_marked(&self) -> bool {
        self.judgement().is_some() || self.missed_mate().is_some()
    }

    /// What happened at a marked move, if its lines prove it.
    pub fn cause(&self) -> Option<Cause> {
        self.is_marked().then(|| Cause::of(self)).flatten()
    }

    /// How bad a marked move is: `mistake`, or `blunder, missed mate in 2`.
    pub fn fault(&self) -> Option<String> {
        let judgement = self.judgement().map(|judgement| judgement.name().to_owned());
        let mate = self.missed_mate().map(|moves| format!("missed mate in {moves}"));
        judgement.into_iter().chain(mate).reduce(|first, second| format!("{first}, {second}"))
    }

    /// The fault with its cause: `blunder, loses the knight`.
    pub fn remark(&self) -> Option<String> {
        let cause = self.cause().filter(|cause| cause.kind != Kind::MissesMate);
        Some(self.fault()? + &cause.map_or(String::new(), |cause| format!(", {}", cause.words)))
    }

    /// As in `12... Nf6??`.
    pub fn name(&self) -> String {
        let mark = self.judgement().map_or("", Judgement::mark);
        format!("{} {}{mark}", self.before.move_number(), self.san)
    }

    pub fn best_san(&self) -> Option<String> {
        self.best_line.first().map(|&mv| self.before.san(mv))
    }

    /// The opponent's best answer to the move played, and what follows.
    pub fn refutation(&self) -> &[Move] {
        self.played_line.get(1..).unwrap_or_default()
    }
}
