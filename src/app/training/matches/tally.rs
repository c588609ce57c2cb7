//! The results of paired games, and what they show.
//!
//! Two games from one opening are not independent, so the pair is the unit: it scores 0 to 4 half
//! points (the pentanomial model).

use std::fmt;

use serde::{Deserialize, Serialize};

/// 95% of a normal distribution lies within this many deviations of its mean.
const Z_95: f64 = 1.959_963_984_540_054;
const PAIR_SCORES: [f64; 5] = [0.0, 0.25, 0.5, 0.75, 1.0];
/// A score that no pair has had still needs some chance, or no distribution would fit.
const UNSEEN_COUNT: f64 = 1e-3;
/// Of accepting either hypothesis wrongly.
const SPRT_RISK: f64 = 0.05;

/// From the first player's side.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Tally {
    /// Lost, drawn and won.
    pub games: [u64; 3],
    /// By their half points.
    pub pairs: [u64; 5],
}

/// Either number is infinite when the games set no limit to it.
#[derive(Clone, Copy, Debug)]
pub struct Elo {
    pub value: f64,
    /// Half the width of the 95% interval.
    pub error: f64,
}

impl fmt::Display for Elo {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:+.1} ± {:.1}", self.value, self.error)
    }
}

impl Tally {
    pub fn add(&mut self, half_points: [u8; 2]) {
        half_points.iter().for_each(|&points| self.games[usize::from(points)] += 1);
        self.pairs[usize::from(half_points[0] + half_points[1])] += 1;
    }

    pub fn pair_count(&self) -> u64 {
        self.pairs.iter().sum()
    }

    /// The share of the points, and its standard error.
    pub fn score(&self) -> (f64, f64) {
        let count = self.pair_count() as f64;
        let mean = |of: &dyn Fn(f64) -> f64| {
            self.pairs.iter().zip(PAIR_SCORES).map(|(&n, score)| n as f64 * of(score)).sum::<f64>()
                / count
        };
        if count == 0.0 {
            return (0.5, f64::INFINITY);
        }
        let score = mean(&|score| score);
        (score, (mean(&|other| (other - score).powi(2)) / count).sqrt())
    }

    pub fn elo(&self) -> Elo {
        let elo = |score: f64| 400.0 * (score.max(0.0) / (1.0 - score).max(0.0)).log10();
        let (score, deviation) = self.score();
        let (value, margin) = (elo(score), Z_95 * deviation);
        let error = (elo(score + margin) - elo(score - margin)) / 2.0;
        Elo { value, error: if value.is_finite() { error } else { f64::INFINITY } }
    }

    /// The log-likelihood of the results under the likeliest distribution with this mean score,
    /// less a constant. It is the least value of a convex function of one Lagrange multiplier.
    fn likelihood(&self, mean: f64) -> f64 {
        let counts = self.pairs.map(|count| (count as f64).max(UNSEEN_COUNT));
        let sum = |of: &dyn Fn(f64) -> f64| -> f64 {
            counts.iter().zip(PAIR_SCORES).map(|(count, score)| count * of(score - mean)).sum()
        };
        let (mut low, mut high) = (-1.0 / (1.0 - mean), 1.0 / mean);
        for _ in 0..f64::MANTISSA_DIGITS - 8 {
            let middle = f64::midpoint(low, high);
            let is_too_low = sum(&|excess| excess / (1.0 + middle * excess)) > 0.0;
            *(if is_too_low { &mut low } else { &mut high }) = middle;
        }
        -sum(&|excess| (f64::midpoint(low, high) * excess).ln_1p())
    }
}

/// The sequential probability ratio test between two gains in (logistic) Elo.
#[derive(Clone, Copy)]
pub struct Sprt {
    pub elo0: f64,
    pub elo1: f64,
}

impl Sprt {
    /// The test ends when the ratio is this far from zero.
    pub fn bound() -> f64 {
        ((1.0 - SPRT_RISK) / SPRT_RISK).ln()
    }

    pub fn log_likelihood_ratio(self, tally: &Tally) -> f64 {
        let likelihood = |elo: f64| tally.likelihood(1.0 / (1.0 + 10_f64.powf(-elo / 400.0)));
        likelihood(self.elo1) - likelihood(self.elo0)
    }

    /// Whether `elo1` is accepted, once either is.
    pub fn verdict(self, tally: &Tally) -> Option<bool> {
        let ratio = self.log_likelihood_ratio(tally);
        (ratio.abs() >= Self::bound()).then_some(ratio > 0.0)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn tally(pairs: [u64; 5]) -> Tally {
        Tally { pairs, ..Tally::default() }
    }

    /// The expected figures are what fastchess printed for matches with these results. For the
    /// last error it printed `nan`.
    #[test]
    fn the_figures_agree_with_fastchess() {
        for (pairs, expected) in [
            ([9, 8, 24, 4, 15], "23.20 59.53 0.20"),
            ([1, 0, 12, 6, 21], "227.56 84.77 1.04"),
            ([11, 1, 0, 0, 0], "-668.84 inf -0.35"),
        ] {
            let (Elo { value, error }, sprt) = (tally(pairs).elo(), Sprt { elo0: 0.0, elo1: 10.0 });
            let ratio = sprt.log_likelihood_ratio(&tally(pairs));
            assert_eq!(format!("{value:.2} {error:.2} {ratio:.2}"), expected);
        }
    }

    #[test]
    fn results_that_set_no_limit_say_so() {
        for (pairs, expected) in [
            ([0; 5], "+0.0 ± inf"),
            ([0, 0, 9, 0, 0], "+0.0 ± 0.0"),
            ([0, 0, 0, 0, 9], "+inf ± inf"),
            ([9, 0, 0, 0, 0], "-inf ± inf"),
            ([0, 0, 1, 0, 9], "+511.5 ± inf"),
        ] {
            assert_eq!(tally(pairs).elo().to_string(), expected);
        }
    }

    #[test]
    fn the_test_waits_for_evidence_either_way() {
        let verdict = |pairs| Sprt { elo0: 0.0, elo1: 10.0 }.verdict(&tally(pairs));
        assert_eq!([[0; 5], [0, 0, 0, 0, 3]].map(verdict), [None; 2]);
        assert_eq!([[0, 0, 0, 0, 300], [0, 0, 300, 0, 0]].map(verdict), [Some(true), Some(false)]);
    }
}
