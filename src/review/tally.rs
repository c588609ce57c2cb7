//! How well some moves were played.

use serde::Serialize;

use super::{Judgement, Verdict, judgement};

#[derive(Clone, Copy, Default)]
pub struct Tally {
    pub games: usize,
    pub moves: usize,
    /// Of each game's accuracy, times its moves.
    accuracy_sum: f64,
    centipawns_lost: f64,
    /// In the order of [`Judgement::ALL`].
    judgements: [usize; 3],
    missed_mates: usize,
}

/// A tally as it is shown.
#[derive(Serialize)]
pub struct Figures {
    /// From 0 to 100. `None`, like the next, for lack of moves.
    pub accuracy: Option<f64>,
    /// In centipawns.
    pub average_loss: Option<f64>,
    pub inaccuracies: usize,
    pub mistakes: usize,
    pub blunders: usize,
    pub missed_mates: usize,
}

impl Tally {
    /// Counts moves that are all of one game.
    pub fn add_game(&mut self, moves: &[&Verdict]) {
        let losses: Vec<f64> = moves.iter().map(|mv| mv.loss()).collect();
        let count = |kind| moves.iter().filter(|mv| mv.judgement() == Some(kind)).count();
        self.add(&Self {
            games: 1,
            moves: moves.len(),
            accuracy_sum: judgement::accuracy(&losses).map_or(0.0, |it| it * moves.len() as f64),
            centipawns_lost: moves.iter().map(|mv| f64::from(mv.centipawn_loss())).sum(),
            judgements: Judgement::ALL.map(count),
            missed_mates: moves.iter().filter_map(|mv| mv.missed_mate()).count(),
        });
    }

    pub fn add(&mut self, other: &Self) {
        self.games += other.games;
        self.moves += other.moves;
        self.accuracy_sum += other.accuracy_sum;
        self.centipawns_lost += other.centipawns_lost;
        self.judgements = std::array::from_fn(|it| self.judgements[it] + other.judgements[it]);
        self.missed_mates += other.missed_mates;
    }

    /// Mistakes and blunders.
    pub fn serious(&self) -> usize {
        self.judgements[Judgement::Mistake as usize..].iter().sum()
    }

    pub fn figures(&self) -> Figures {
        let [inaccuracies, mistakes, blunders] = self.judgements;
        let mean = |sum: f64| (self.moves > 0).then(|| rounded(sum / self.moves as f64));
        Figures {
            accuracy: mean(self.accuracy_sum),
            average_loss: mean(self.centipawns_lost),
            inaccuracies,
            mistakes,
            blunders,
            missed_mates: self.missed_mates,
        }
    }
}

/// To a tenth.
pub fn rounded(number: f64) -> f64 {
    (10.0 * number).round() / 10.0
}
