//! What to train towards, how long and how fast. `docs/training.md` explains the defaults.

use crate::{
    app::training::{
        cosine_decay,
        games::{NO_SCORE, ScoredGame},
        sigmoid,
    },
    eval::nnue::SCORE_ONE,
};

/// From random weights. A network that has learnt more moves away from these.
const FIRST: Recipe = Recipe {
    epochs: 20,
    learning_rate: 0.008,
    weight_decay: 0.02,
    smoothing: 0.15,
    keeps_scale: false,
};
const FIRST_TARGETS: Targets = Targets { lookahead: 0.5, result_share: 0.0 };
const MATURE_TARGETS: Targets = Targets { lookahead: 0.75, result_share: 0.04 };
/// A network is half mature after this many positions.
const HALF_MATURE: f32 = 6e6;
/// The rate falls by this power of each of the two shares in [`Recipe::suiting`].
const RATE_EXPONENT: f32 = 0.8;

const LARGEST_BATCH: usize = 4096;
const SMALLEST_BATCH: usize = 256;
/// A small set gets smaller batches, so that an epoch still has about this many steps.
const FEWEST_STEPS: usize = 32;
/// The rate rises over these steps, while the optimiser's averages are still rough.
const WARM_UP_STEPS: f32 = 200.0;
/// A short run spends no more than this share of its steps on that.
const LONGEST_WARM_UP: f32 = 0.1;

#[derive(Clone, Copy)]
pub struct Recipe {
    pub epochs: u32,
    pub learning_rate: f32,
    pub weight_decay: f32,
    /// Like weight decay, but towards the neighbouring squares' weights instead of zero.
    pub smoothing: f32,
    /// Whether scores stay as large as they were, however sharp the targets are.
    pub keeps_scale: bool,
}

impl Recipe {
    /// For a network that has `learnt` from so many positions, and is given `fresh` ones together
    /// with some of those `earlier` ones.
    ///
    /// What it learnt from games that are gone lives only in its weights. So the less of all its
    /// positions is new, and the less of them is at hand, the less it may move.
    pub fn suiting(learnt: u64, fresh: u64, earlier: u64) -> Self {
        let share = |positions: u64| (positions as f32 / (learnt as f32 + fresh as f32)).min(1.0);
        let (new, at_hand) = (share(fresh), share(fresh + earlier));
        Self {
            epochs: 1 + ((FIRST.epochs - 1) as f32 * new * new).round() as u32,
            learning_rate: FIRST.learning_rate * (new * at_hand).powf(RATE_EXPONENT),
            smoothing: FIRST.smoothing * (1.0 - maturity(learnt)),
            keeps_scale: learnt >= 2 * fresh,
            ..FIRST
        }
    }

    /// How much faster the biases, outputs and relations learn. A few games show them enough that
    /// there is little to forget, so their rate falls only by the root of the others' fall.
    pub fn busy_factor(&self) -> f32 {
        (FIRST.learning_rate / self.learning_rate.max(f32::MIN_POSITIVE)).sqrt().max(1.0)
    }
}

impl Targets {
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

/// A run's steps, and the rate at each.
#[derive(Clone, Copy)]
pub struct Schedule {
    pub batch: usize,
    pub steps_per_epoch: u64,
    all_steps: f32,
}

impl Schedule {
    pub fn new(samples: usize, epochs: u32) -> Self {
        let batch = (samples / FEWEST_STEPS).clamp(SMALLEST_BATCH, LARGEST_BATCH);
        let steps_per_epoch = samples.div_ceil(batch) as u64;
        Self { batch, steps_per_epoch, all_steps: steps_per_epoch as f32 * epochs as f32 }
    }

    /// The share of the full rate after `done` steps, of which the optimiser has seen `taken`.
    pub fn rate_share(self, done: u64, taken: u64) -> f32 {
        let warm_up = WARM_UP_STEPS.min(LONGEST_WARM_UP * self.all_steps);
        cosine_decay(done as f32 / self.all_steps) * ((taken + 1) as f32 / warm_up).min(1.0)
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
    use crate::chess::Position;

    #[test]
    fn a_network_moves_less_the_more_it_knows_and_more_with_its_games_at_hand() {
        let rate = |learnt, earlier| Recipe::suiting(learnt, 1_000_000, earlier).learning_rate;
        assert_eq!((rate(0, 0), Recipe::suiting(0, 1000, 0).epochs), (0.008, 20));
        assert!(rate(30_000_000, 0) < rate(1_000_000, 0) / 10.0);
        assert!(rate(30_000_000, 0) < rate(30_000_000, 20_000_000));
    }

    #[test]
    fn a_run_of_any_length_reaches_the_full_rate_and_a_long_one_comes_down_again() {
        for (samples, epochs) in [(1, 1), (3000, 1), (3000, 20), (200_000, 2), (9_000_000, 3)] {
            let schedule = Schedule::new(samples, epochs);
            let steps = 0..schedule.steps_per_epoch * u64::from(epochs);
            let shares: Vec<_> = steps.map(|step| schedule.rate_share(step, step)).collect();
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
