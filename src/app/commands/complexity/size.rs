//! The size of a game: counted where that is quick, and otherwise estimated.

use std::collections::{HashMap, HashSet};

use crate::app::drawing::Countable;

/// An exact count of the tree down to some ply.
#[derive(Debug, Default, PartialEq, Eq)]
pub struct Census {
    pub nodes: u128,
    /// Different ones, however they were reached.
    pub positions: usize,
    /// By player.
    pub wins: Vec<u128>,
    pub draws: u128,
    /// Games that were still going at the last ply.
    pub unfinished: u128,
    /// The length of the shortest finished games, and their number.
    pub shortest: Option<(u32, u128)>,
}

impl Census {
    /// Goes ply by ply, with the number of ways to reach each position. `None` if that would mean
    /// more than `budget` positions, or numbers beyond 128 bits.
    pub fn take<G: Countable>(start: &G, plies: u32, budget: usize) -> Option<Self> {
        let mut census = Self { wins: vec![0; G::PLAYERS], ..Self::default() };
        let mut seen = HashSet::new();
        let mut level = HashMap::from([(start.identity(), (start.clone(), 1_u128))]);
        let mut visited = 0;
        for ply in 0..=plies {
            let (mut next, mut ended) = (HashMap::new(), 0);
            for (identity, (game, ways)) in level {
                seen.insert(identity);
                census.nodes = census.nodes.checked_add(ways)?;
                let moves = game.moves();
                if moves.is_empty() {
                    *game.winner().map_or(&mut census.draws, |player| &mut census.wins[player]) +=
                        ways;
                    ended += ways;
                } else if ply == plies {
                    census.unfinished += ways;
                    continue;
                }
                for child in moves.iter().map(|mv| game.play(mv)) {
                    let (_, count) = next.entry(child.identity()).or_insert((child, 0_u128));
                    *count = count.checked_add(ways)?;
                }
                if visited + next.len() > budget {
                    return None;
                }
            }
            census.shortest = census.shortest.or((ended > 0).then_some((ply, ended)));
            visited += next.len();
            level = next;
        }
        Some(Self { positions: seen.len(), ..census })
    }

    pub fn games(&self) -> u128 {
        self.wins.iter().sum::<u128>() + self.draws + self.unfinished
    }

    /// Moves from each node that has any. `None` if none has.
    pub fn branching_factor(&self) -> Option<f64> {
        (self.nodes > 1).then(|| (self.nodes - 1) as f64 / (self.nodes - self.games()) as f64)
    }
}

/// Knuth's estimator. A random descent that meets b₁, b₂, … choices is one of b₁·b₂·… like it, and
/// the mean of that product is the number of leaves.
///
/// The sums are kept relative to the largest product, since a long game's overflows any float.
#[derive(Clone, Copy, Debug, Default)]
pub struct Estimate {
    pub samples: u64,
    log10_largest: f64,
    sum: f64,
    sum_of_squares: f64,
    choices: u64,
    turns: u64,
}

impl Estimate {
    pub fn descend<G: Countable>(start: &G, plies: u32, rng: &mut fastrand::Rng) -> Self {
        let mut one = Self { samples: 1, sum: 1.0, sum_of_squares: 1.0, ..Self::default() };
        let mut game = start.clone();
        for _ in 0..plies {
            let moves = game.moves();
            let Some(mv) = rng.choice(&moves) else { break };
            one.log10_largest += (moves.len() as f64).log10();
            one.choices += moves.len() as u64;
            one.turns += 1;
            game = game.play(mv);
        }
        one
    }

    pub fn merge(self, other: Self) -> Self {
        let log10_largest = self.log10_largest.max(other.log10_largest);
        let [own, others] =
            [self, other].map(|part| 10_f64.powf(part.log10_largest - log10_largest));
        Self {
            samples: self.samples + other.samples,
            log10_largest,
            sum: own * self.sum + others * other.sum,
            sum_of_squares: own * own * self.sum_of_squares
                + others * others * other.sum_of_squares,
            choices: self.choices + other.choices,
            turns: self.turns + other.turns,
        }
    }

    pub fn log10_games(&self) -> f64 {
        self.log10_largest + (self.sum / self.samples as f64).log10()
    }

    /// The standard error as a share of the estimate.
    pub fn relative_error(&self) -> f64 {
        let samples = self.samples as f64;
        ((samples / self.effective_samples() - 1.0).max(0.0) / (samples - 1.0).max(1.0)).sqrt()
    }

    /// How many descents of equal weight would say as much. Near 1, a single descent decides all.
    pub fn effective_samples(&self) -> f64 {
        self.sum * self.sum / self.sum_of_squares
    }

    /// The mean number of moves along the descents.
    pub fn branching_factor(&self) -> Option<f64> {
        (self.turns > 0).then(|| self.choices as f64 / self.turns as f64)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::game_tree::TicTacToe;

    #[test]
    fn tic_tac_toe_has_its_known_size() {
        let census = Census::take(&TicTacToe::default(), 9, 10_000).unwrap();
        let known = Census {
            nodes: 549_946,
            positions: 5478,
            wins: vec![131_184, 77_904],
            draws: 46_080,
            unfinished: 0,
            shortest: Some((5, 1440)),
        };
        assert_eq!((census.games(), &census), (255_168, &known));
    }

    #[test]
    fn the_estimate_is_within_its_error_of_the_count() {
        let mut rng = fastrand::Rng::with_seed(19);
        let descents = (0..5000).map(|_| Estimate::descend(&TicTacToe::default(), 9, &mut rng));
        let estimate = descents.fold(Estimate::default(), Estimate::merge);
        let error = 10_f64.powf(estimate.log10_games()) / 255_168.0 - 1.0;
        assert!(error.abs() < 3.0 * estimate.relative_error() && estimate.relative_error() < 0.01);
    }
}
