//! Where a game went wrong. `docs/review.md` gives the method.

mod annotate;
mod assessment;
mod judgement;
mod page;
mod reviewer;

pub use annotate::annotate;
pub use judgement::{Judgement, win_chance};
pub use page::{page_end, page_game, page_start};
pub use reviewer::{DEFAULT_LIMITS, Probe, engine, review};

use shakmaty::Color;

use crate::{
    Score,
    chess::{Move, Position},
    formats::pgn::PgnGame,
};

pub struct Review {
    pub game: PgnGame,
    /// Of the start, for White.
    pub start_score: Score,
    /// One for each ply of the main line.
    pub moves: Vec<Verdict>,
}

pub struct Verdict {
    pub before: Position,
    pub after: Position,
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

/// How one side played.
pub struct Summary {
    /// From 0 to 100. `None`, like the next, if the side made no move.
    pub accuracy: Option<f64>,
    /// In centipawns.
    pub average_loss: Option<f64>,
    /// In the order of [`Judgement::ALL`].
    pub judgements: [usize; 3],
    pub missed_mates: usize,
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

    /// What is wrong with the move, if anything: `mistake`, or `blunder, missed mate in 2`.
    pub fn fault(&self) -> Option<String> {
        let judgement = self.judgement().map(|judgement| judgement.name().to_owned());
        let mate = self.missed_mate().map(|moves| format!("missed mate in {moves}"));
        judgement.into_iter().chain(mate).reduce(|first, second| format!("{first}, {second}"))
    }

    pub fn best_san(&self) -> Option<String> {
        self.best_line.first().map(|&mv| self.before.san(mv))
    }

    /// The opponent's best answer to the move played, and what follows.
    pub fn refutation(&self) -> &[Move] {
        self.played_line.get(1..).unwrap_or_default()
    }
}

impl Review {
    pub fn summary(&self, color: Color) -> Summary {
        let moves = || self.moves.iter().filter(|mv| mv.mover() == color && mv.played.is_some());
        let losses: Vec<f64> = moves().map(Verdict::loss).collect();
        let centipawns = moves().filter_map(Verdict::scores).map(judgement::centipawn_loss);
        let count = |kind| moves().filter(|mv| mv.judgement() == Some(kind)).count();
        Summary {
            accuracy: (!losses.is_empty()).then(|| judgement::accuracy(&losses)),
            average_loss: (!losses.is_empty())
                .then(|| f64::from(centipawns.sum::<i32>()) / losses.len() as f64),
            judgements: Judgement::ALL.map(count),
            missed_mates: moves().filter_map(Verdict::missed_mate).count(),
        }
    }

    pub fn player(&self, color: Color) -> &str {
        self.game.tags.player(color).unwrap_or(color.fold_wb("White", "Black"))
    }

    /// The event and the date, as far as they are known.
    pub fn occasion(&self) -> String {
        let known = ["Event", "Date"].iter().filter_map(|name| self.game.tags.known(name));
        known.map(|value| value.trim_end_matches(".??")).collect::<Vec<_>>().join(", ")
    }
}
