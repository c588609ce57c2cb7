//! What to train towards, how long and how fast. `docs/training.md` explains the defaults.

use std::ops::Range;

use crate::{
    app::training::{
        cosine_decay,
        games::{NO_SCORE, ScoredGame},
        sigmoid,
    },
    eval::nnue::SCORE_ONE,
};

/// For random weights and few games.
const FIRST_RATE: f32 = 0.008;
/// Deep games are few and their results noisy, so they may only mend what many positions share.
const FINISHING_RATE: f32 = 4e-5;
const WEIGHT_DECAY: f32 = 0.02;
/// For a network that has learnt nothing yet.
const FIRST_SMOOTHING: f32 = 0.15;
const FIRST_TARGETS: Targets = Targets { lookahead: 0.5, result_share: 0.0 };
const MATURE_TARGETS: Targets = Targets { lookahead: 0.75, result_share: 0.04 };
/// A network is half mature after this many positions.
const HALF_MATURE: f32 = 6e6;
/// A position at hand counts for this many that are gone, since its label is from a search.
const WORTH_AT_HAND: f32 = 2.0;

pub const LARGEST_BATCH: usize = 4096;
const SMALLEST_BATCH: usize = 256;
/// A small set gets smaller batches, so that an epoch still has about this many steps.
const FEWEST_STEPS: usize = 32;
/// The rate rises over these steps, while the optimiser's averages are still rough.
const WARM_UP_STEPS: f32 = 200.0;
/// A short run spends no more than this share of its steps on that.
const LONGEST_WARM_UP: f32 = 0.1;

#[derive(Clone, Copy)]
pub struct Recipe {
    pub learning_rate: f32,
    pub weight_decay: f32,
    /// Like weight decay, but towards the neighbouring squares' weights instead of zero.
    pub smoothing: f32,
    /// The share of each target that is the first network's own score.
    pub rehearsal: f32,
    /// Whether scores stay as large as they were, however sharp the targets are.
    pub keeps_scale: bool,
}

impl Recipe {
    /// For a network that has `learnt` from so many positions, of which some are `gone`.
    ///
    /// What it learnt from those lives only in its weights. So the more of them there are beside
    /// the positions `at_hand`, the more it rehearses, and the less it moves. A lower rate also
    /// averages over more games, so it suits a larger sum of the two.
    pub fn suiting(learnt: u64, gone: u64, at_hand: u64) -> Self {
        let rehearsal = gone as f32 / (gone as f32 + WORTH_AT_HAND * at_hand as f32);
        Self {
            learning_rate: FIRST_RATE
                * (1.0 - rehearsal)
                * (1.0 - maturity(gone.saturating_add(at_hand))).sqrt(),
            weight_decay: WEIGHT_DECAY,
            smoothing: FIRST_SMOOTHING * (1.0 - maturity(learnt)),
            rehearsal,
            keeps_scale: maturity(learnt) >= 0.5,
        }
    }

    /// For a last pass, over deep games.
    pub fn finishing(self) -> Self {
        Self { learning_rate: FINISHING_RATE, ..self }
    }
}

impl Targets {
    /// For deep games. They show what an advantage comes to in the long run, where shallow ones
    /// are decided by blunders.
    pub const DEEP: Self = Self { lookahead: 0.985, result_share: 0.0 };

    /// The better a network plays, the more the course of its games is worth.
    pub fn suiting(learnt: u64) -> Self {
        let between = |first: f32, mature: f32| first + (mature - first) * maturity(learnt);
        Self {
            lookahead: between(FIRST_TARGETS.lookahead, MATURE_TARGETS.lookahead),
            result_share: between(FIRST_TARGETS.result_share, MATURE_TARGETS.result_share),
        }
    }
}

/// From 0 towards 1.
fn maturity(learnt: u64) -> f32 {
    learnt as f32 / (learnt as f32 + HALF_MATURE)
}

/// The steps of one pass, and the rate at each.
pub struct Schedule {
    pub batch: usize,
    pub steps: u64,
    decay: Range<f32>,
}

impl Schedule {
    pub fn new(samples: usize, decay: Range<f32>) -> Self {
        let batch = (samples / FEWEST_STEPS).clamp(SMALLEST_BATCH, LARGEST_BATCH);
        Self { batch, steps: samples.div_ceil(batch) as u64, decay }
    }

    /// The share of the full rate after `done` of these steps, and so many `taken` in all.
    pub fn rate_share(&self, done: u64, taken: u64) -> f32 {
        let (Range { start, end }, steps) = (&self.decay, self.steps as f32);
        let warm_up = WARM_UP_STEPS.min(LONGEST_WARM_UP * steps / (end - start));
        let warmth = ((taken + 1) as f32 / warm_up).min(1.0);
        warmth * cosine_decay(start + (end - start) * done as f32 / steps)
    }
}

#[derive(Clone, Copy, Default)]
pub struct Targets {
    /// The share that comes from the next ply's target, as in TD(λ). Later searches saw further,
    /// and averaging them costs less noise than the game's result does.
    pub lookahead: f32,
    /// The share that is the game's result.
    pub result_share: f32,
}

impl Targets {
    /// White's expected result, from 0 to 1, before each move.
    pub fn of(self, game: &ScoredGame) -> Vec<f32> {
        let blend = |base: f32, other: f32, share: f32| base + (other - base) * share;
        let result = f32::from(game.half_points()) / 2.0;
        let mut targets = vec![result; game.moves.len()];
        let mut later = result;
        for (target, &(_, score)) in targets.iter_mut().zip(&game.moves).rev() {
            if score != NO_SCORE {
                later = blend(sigmoid(f32::from(score) / SCORE_ONE), later, self.lookahead);
            }
            *target = blend(later, result, self.result_share);
        }
        targets
    }
}

#[cfg(test)]
mod tests {
    use shakmaty::{Color, KnownOutcome};

    use super::*;
    use crate::{app::training::trainer::stretch, chess::Position};

    #[test]
    fn the_more_games_are_gone_the_more_a_network_rehearses_and_the_less_it_moves() {
        let recipes = [0, 1_000_000, 90_000_000].map(|gone| Recipe::suiting(gone, gone, 1_000_000));
        assert!(recipes.is_sorted_by(|a, b| a.rehearsal < b.rehearsal));
        assert!(recipes.is_sorted_by(|a, b| a.learning_rate > b.learning_rate));
        assert!(recipes[0].rehearsal == 0.0 && recipes[2].rehearsal > 0.95);
    }

    #[test]
    fn a_run_of_any_length_reaches_the_full_rate_and_a_long_one_comes_down_again() {
        for (samples, epochs) in [(1, 1), (3000, 1), (3000, 20), (200_000, 2), (9_000_000, 3)] {
            let mut shares = Vec::new();
            for done in 0..epochs {
                let schedule = Schedule::new(samples, stretch(done, epochs));
                for step in 0..schedule.steps {
                    shares.push(schedule.rate_share(step, shares.len() as u64));
                }
            }
            assert!(shares.iter().any(|&share| share > 0.95), "{samples} {epochs}");
            assert!(samples == 1 || shares[shares.len() - 1] < 0.05, "{samples} {epochs}");
        }
    }

    fn lost_by_white(scores: &[i16]) -> ScoredGame {
        let start = Position::default();
        let moves = scores.iter().map(|&score| (start.legal_moves()[0], score)).collect();
        ScoredGame { start, moves, outcome: KnownOutcome::Decisive { winner: Color::Black } }
    }

    #[test]
    fn what_comes_later_counts_for_less_with_each_ply() {
        let game = lost_by_white(&[0, 0, 0]);
        assert_eq!(Targets::default().of(&game), [0.5; 3]);
        assert_eq!(Targets { lookahead: 0.5, result_share: 0.0 }.of(&game), [0.4375, 0.375, 0.25]);
        assert_eq!(Targets { lookahead: 0.0, result_share: 0.5 }.of(&game), [0.25; 3]);
    }

    #[test]
    fn a_move_without_a_score_is_passed_over() {
        let targets = Targets { lookahead: 0.5, result_share: 0.0 };
        assert_eq!(targets.of(&lost_by_white(&[0, NO_SCORE, 0]))[0], 0.375);
    }
}
