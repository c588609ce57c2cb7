//! Texel tuning: fits the heuristic's weights to games, by gradient descent on the code that the engine runs.

use std::{fmt::Write, io, path::Path};

use rayon::prelude::*;
use shakmaty::Color;

use super::{
    adam::{Moments, Step},
    cosine_decay,
    games::ScoredGame,
    replacing::loss_of_source,
    sigmoid,
};
use crate::eval::heuristic::{self, FULL_SCALE, OPENING_PHASE, Tally, Term, WEIGHT_COUNT, WEIGHTS};

const BATCH: usize = 4096;
/// In evaluation units a step.
const LEARNING_RATE: f32 = 1.0;
/// Pulls weights towards where they started, which holds those that the games hardly ever show.
const ANCHOR: f32 = 2e-9;
/// The target is this much game result, and otherwise search score.
const RESULT_SHARE: f32 = 0.5;
const MAX_WEIGHT: f32 = 3000.0;

struct Sample {
    /// Each weight that counts, and how often: White's less Black's.
    counts: Box<[(u16, i16)]>,
    /// What the middlegame and the endgame sums are multiplied by.
    shares: [f32; 2],
    score: f32,
    result: f32,
}

impl Sample {
    fn evaluate(&self, weights: &[[f32; 2]]) -> f32 {
        let term = |&(index, count): &(u16, i16)| {
            let [middlegame, endgame] = weights[usize::from(index)];
            f32::from(count) * (middlegame * self.shares[0] + endgame * self.shares[1])
        };
        self.counts.iter().map(term).sum()
    }

    fn target(&self, scale: f32) -> f32 {
        RESULT_SHARE * self.result + (1.0 - RESULT_SHARE) * sigmoid(self.score / scale)
    }
}

impl Tally for [i16; WEIGHT_COUNT] {
    fn add(&mut self, side: Color, term: Term, index: usize, count: usize) {
        self[term.offset() + index] += side.fold_wb(1, -1) * count as i16;
    }
}

#[derive(Default)]
pub struct Samples(Vec<Sample>);

impl Samples {
    pub fn add_game(&mut self, game: &ScoredGame) {
        game.for_each_trainable(|_, position, for_white| {
            let board = position.board();
            let value = heuristic::evaluate(position);
            // The weights decide neither a mop-up nor a dead draw.
            if heuristic::mop_up_side(board).is_some() || value == 0 {
                return;
            }
            let mut counts = [0; WEIGHT_COUNT];
            heuristic::tally(position, &mut counts);
            let leader = if value > 0 { position.turn() } else { !position.turn() };
            let winnable = heuristic::winnable_share(position, leader) as f32 / FULL_SCALE as f32;
            let opening = heuristic::phase(board) as f32 / OPENING_PHASE as f32;
            self.0.push(Sample {
                counts: (0..).zip(counts).filter(|&(_, count)| count != 0).collect(),
                shares: [winnable * opening, winnable * (1.0 - opening)],
                score: for_white as f32,
                result: f32::from(game.half_points()) / 2.0,
            });
        });
    }

    pub fn len(&self) -> usize {
        self.0.len()
    }

    fn mean(&self, value: impl Fn(&Sample) -> f32 + Sync) -> f64 {
        self.0.par_iter().map(|sample| f64::from(value(sample))).sum::<f64>() / self.len() as f64
    }
}

pub struct TexelTuner {
    samples: Samples,
    /// The evaluation that gives odds of e to one.
    scale: f32,
    pub weights: Vec<[f32; 2]>,
    moments: Vec<Moments>,
    steps: u64,
    rng: fastrand::Rng,
}

impl TexelTuner {
    /// Starts from the weights that are compiled in.
    pub fn new(samples: Samples) -> Self {
        // The scale under which the scores best predict the results keeps the unit as it is.
        let error = |scale: f32| samples.mean(|s| (sigmoid(s.score / scale) - s.result).powi(2));
        let scales = (6..=40).map(|tens| 10.0 * tens as f32).map(|scale| (error(scale), scale));
        let (_, scale) = scales.min_by(|a, b| a.0.total_cmp(&b.0)).expect("there are scales");
        let moments = vec![Moments::default(); 2 * WEIGHT_COUNT];
        let rng = fastrand::Rng::with_seed(0);
        Self { samples, scale, weights: compiled_weights().collect(), moments, steps: 0, rng }
    }

    /// The mean squared error of the expected result.
    pub fn loss(&self) -> f64 {
        let scale = self.scale;
        self.samples
            .mean(|s| (sigmoid(s.evaluate(&self.weights) / scale) - s.target(scale)).powi(2))
    }

    /// `progress` is the share of all epochs that is done. `advance` hears of each batch's size.
    pub fn run_epoch(&mut self, progress: f32, advance: impl Fn(usize)) {
        self.rng.shuffle(&mut self.samples.0);
        for batch in self.samples.0.chunks(BATCH) {
            let parts: Vec<_> =
                batch.par_chunks(BATCH / 8).map(|part| self.gradient(part)).collect();
            let anchors = self.weights.iter().zip(compiled_weights());
            let mut gradients: Vec<f32> = anchors
                .flat_map(|(now, start)| [0, 1].map(|i| ANCHOR * (now[i] - start[i])))
                .collect();
            for part in &parts {
                gradients.iter_mut().zip(part.as_flattened()).for_each(|(sum, term)| *sum += term);
            }
            self.steps += 1;
            let step =
                Step::new(self.steps, LEARNING_RATE * cosine_decay(progress), 0.0, MAX_WEIGHT);
            step.apply(self.weights.as_flattened_mut(), &mut gradients, &mut self.moments);
            advance(batch.len());
        }
    }

    fn gradient(&self, samples: &[Sample]) -> Vec<[f32; 2]> {
        let mut gradient = vec![[0.0; 2]; WEIGHT_COUNT];
        for sample in samples {
            let expected = sigmoid(sample.evaluate(&self.weights) / self.scale);
            let error = expected - sample.target(self.scale);
            let slope = 2.0 * error * expected * (1.0 - expected) / (self.scale * BATCH as f32);
            for &(index, count) in &sample.counts {
                for (sum, share) in gradient[usize::from(index)].iter_mut().zip(sample.shares) {
                    *sum += slope * share * f32::from(count);
                }
            }
        }
        gradient
    }
}

pub fn loss_of_weights(path: &Path) -> io::Result<Option<String>> {
    let sample = to_source(&Vec::from_iter(compiled_weights()));
    loss_of_source(path, &sample, "the heuristic's weights as `tune` writes them")
}

/// The weights as the text of `src/eval/heuristic/weights.rs`.
pub fn to_source(weights: &[[f32; 2]]) -> String {
    let mut source = String::from(
        "//! The heuristic's weights for middlegame and endgame, as `derakht tune` wrote them.\n\n\
             use super::{Phased as P, WEIGHT_COUNT};\n\n\
             pub static WEIGHTS: [P; WEIGHT_COUNT] = [\n",
    );
    for term in Term::ALL {
        let _ = writeln!(source, "    // {term:?}: {}", term.indexed_by());
        for row in weights[term.offset()..][..term.weight_count()].chunks(4) {
            source.push_str("   ");
            for [middlegame, endgame] in row.iter().map(|pair| pair.map(|w| w.round() as i32)) {
                let _ = write!(source, " P({middlegame:4}, {endgame:4}),");
            }
            source.push('\n');
        }
    }
    source + "];\n"
}

fn compiled_weights() -> impl Iterator<Item = [f32; 2]> {
    WEIGHTS.iter().map(|weight| [weight.0 as f32, weight.1 as f32])
}

#[cfg(test)]
mod tests {
    use shakmaty::KnownOutcome;

    use super::*;
    use crate::chess::testing::random_positions;

    /// Games of one move, scored at the heuristic's value for White plus `shift`.
    fn samples(shift: impl Fn(Color) -> i32) -> Samples {
        let mut samples = Samples::default();
        for start in random_positions(6, 3000) {
            let for_white = start.turn().fold_wb(1, -1) * heuristic::evaluate(&start);
            let score = (for_white + shift(start.turn())) as i16;
            let moves = start.legal_moves().into_iter().take(1).map(|mv| (mv, score)).collect();
            samples.add_game(&ScoredGame { start, moves, outcome: KnownOutcome::Draw });
        }
        samples
    }

    #[test]
    fn the_tuner_evaluates_as_the_engine_does() {
        let tuner = TexelTuner::new(samples(|_| 0));
        assert!(tuner.samples.len() > 1000);
        for sample in &tuner.samples.0 {
            assert!((sample.evaluate(&tuner.weights) - sample.score).abs() <= 2.0);
        }
    }

    #[test]
    fn it_learns_that_the_move_is_worth_more() {
        let mut tuner = TexelTuner::new(samples(|turn| turn.fold_wb(300, -300)));
        let before = tuner.loss();
        (0..30).for_each(|_| tuner.run_epoch(0.0, |_| ()));
        assert!(tuner.loss() < before);
        let tempo = Term::Tempo.offset();
        assert!(tuner.weights[tempo][1] > WEIGHTS[tempo].1 as f32 + 15.0);
    }

    #[test]
    fn untouched_weights_are_written_as_the_file_that_they_came_from() {
        let compiled = include_str!("../../eval/heuristic/weights.rs").replace('\r', "");
        assert_eq!(to_source(&TexelTuner::new(samples(|_| 0)).weights), compiled);
    }
}
