//! Fits the model that turns scores into chances, by maximum likelihood.

use std::{collections::BTreeMap, io, path::Path};

use super::{games::ScoredGame, replacing::loss_of_source};
use crate::{
    eval::{Material, WinModel},
    search::Value,
};

/// Beyond this nearly every game is decided, and the few upsets would bend the curve.
const WIDEST_SCORE: Value = 600;

/// How often White lost, drew and won, by material and White's score.
#[derive(Default)]
pub struct Results(BTreeMap<(Material, Value), [u64; 3]>);

impl Results {
    pub fn add_game(&mut self, game: &ScoredGame) {
        game.for_each_trainable(|_, position, for_white| {
            if for_white.abs() <= WIDEST_SCORE {
                self.0.entry((Material::of(position), for_white)).or_default()
                    [usize::from(game.half_points())] += 1;
            }
        });
    }

    pub fn positions(&self) -> u64 {
        self.0.values().flatten().sum()
    }

    fn surprise(&self, model: &WinModel) -> f64 {
        let surprise = |(&(material, score), counts): (&(Material, Value), &[u64; 3])| {
            let [win, loss] = [score, -score].map(|score| model.scale(material).win_chance(score));
            let chances = [loss, 1.0 - win - loss, win];
            counts
                .iter()
                .zip(chances)
                .map(|(&count, chance)| -(count as f64) * chance.max(1e-9).ln())
                .sum::<f64>()
        };
        self.0.iter().map(surprise).sum()
    }

    /// A compass search, which is ample for four numbers.
    pub fn fit(&self) -> WinModel {
        let (model, (lowest, highest)) = (WinModel::from_numbers, WinModel::RANGE.into_inner());
        let (mut values, mut step) = ([100.0; 4], 32.0);
        let mut least = self.surprise(&model(values));
        while step > 0.1 {
            let before = least;
            for (index, sign) in (0..values.len()).flat_map(|index| [(index, 1.0), (index, -1.0)]) {
                let mut tried = values;
                tried[index] = (tried[index] + sign * step).clamp(lowest, highest);
                let surprise = self.surprise(&model(tried));
                if surprise < least {
                    (values, least) = (tried, surprise);
                }
            }
            if least == before {
                step /= 2.0;
            }
        }
        model(values)
    }
}

/// The model as the text of `src/eval/win_model/fallback.rs`.
pub fn to_source(WinModel { even_chance, spread }: WinModel) -> String {
    format!(
        "//! What the scores mean, as `derakht calibrate` wrote it.\n\nuse super::WinModel;\n\n\
         pub const MODEL: WinModel = WinModel {{ even_chance: {even_chance:.1?}, spread: {spread:.1?} }};\n"
    )
}

pub fn loss_of_model(path: &Path) -> io::Result<Option<String>> {
    loss_of_source(path, &to_source(WinModel::default()), "a win model as `calibrate` writes it")
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::chess::testing::random_positions;

    #[test]
    fn it_recovers_the_model_that_made_the_results() {
        let truth = WinModel { even_chance: [220.0, 130.0], spread: [50.0, 90.0] };
        let mut results = Results::default();
        for material in random_positions(23, 400).iter().step_by(20).map(Material::of) {
            for score in (-500..=500).step_by(25) {
                let [win, loss] = [score, -score]
                    .map(|s| (1e4 * truth.scale(material).win_chance(s)).round() as u64);
                results.0.insert((material, score), [loss, 10_000 - win - loss, win]);
            }
        }
        let fitted = results.fit();
        let pairs = fitted.numbers().into_iter().zip(truth.numbers());
        assert!(
            pairs.into_iter().all(|(fitted, truth)| (fitted - truth).abs() < 1.0),
            "{fitted:?}"
        );
    }
}
