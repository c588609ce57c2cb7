//! What a score, and a fall in it, mean between people.

use crate::Score;

/// The odds are `(1 + centipawns / SCALE) ^ POWER`. They grow more slowly than on lichess's curve,
/// since our scores rise steeply once a game is won.
const SCALE: f64 = 250.0;
const POWER: f64 = 1.5;
/// Beyond this a game is simply won, so a slower win loses nothing.
const WON: i32 = 1000;
/// Below this lead, the game was still open enough for a mate to make a blunder.
const CLEAR_LEAD: i32 = 700;
/// Nobody is expected to see a longer one.
const SHORT_MATE: i32 = 5;
/// The loss of winning chances that halves a move's accuracy.
const HALF_ACCURACY: f64 = 15.0;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Judgement {
    Inaccuracy,
    Mistake,
    Blunder,
}

impl Judgement {
    pub const ALL: [Self; 3] = [Self::Inaccuracy, Self::Mistake, Self::Blunder];

    /// Both scores are the mover's.
    pub fn of(best: Score, played: Score) -> Option<Self> {
        let loss = loss(best, played);
        let by_loss = Self::ALL.into_iter().rfind(|judgement| loss >= judgement.least_loss());
        by_loss.max(lead_beside_mate(best, played).map(|lead| match lead {
            WON.. => Self::Inaccuracy,
            CLEAR_LEAD.. => Self::Mistake,
            _ => Self::Blunder,
        }))
    }

    pub(super) fn least_loss(self) -> f64 {
        [5.0, 10.0, 15.0][self as usize]
    }

    pub fn name(self) -> &'static str {
        ["inaccuracy", "mistake", "blunder"][self as usize]
    }

    pub fn mark(self) -> &'static str {
        ["?!", "?", "??"][self as usize]
    }

    /// The mark's number in PGN.
    pub fn glyph(self) -> u8 {
        [6, 2, 4][self as usize]
    }
}

pub fn centipawns(score: Score) -> i32 {
    match score {
        Score::Centipawns(value) => value.clamp(-WON, WON),
        Score::Mate(1..) => WON,
        Score::Mate(_) => -WON,
    }
}

/// The share of the points that a person can expect, from 0 to 100.
pub fn win_chance(score: Score) -> f64 {
    match score {
        Score::Centipawns(_) => chance_at(centipawns(score)),
        Score::Mate(1..) => 100.0,
        Score::Mate(_) => 0.0,
    }
}

fn chance_at(centipawns: i32) -> f64 {
    let centipawns = f64::from(centipawns);
    let odds = (1.0 + centipawns.abs() / SCALE).powf(POWER.copysign(centipawns));
    100.0 * odds / (1.0 + odds)
}

/// A mate counts for no more than any other won game.
pub fn loss(best: Score, played: Score) -> f64 {
    (chance_at(centipawns(best)) - chance_at(centipawns(played))).max(0.0)
}

pub fn centipawn_loss((best, played): (Score, Score)) -> i32 {
    (centipawns(best) - centipawns(played)).max(0)
}

/// If a move lets a short mate go, or walks into one, the lead that the mating side has without it.
fn lead_beside_mate(best: Score, played: Score) -> Option<i32> {
    let is_mated_within =
        |score, most: i32| matches!(score, Score::Mate(n) if (-most..=0).contains(&n));
    // A mate that is only put off for a few moves has not been avoided.
    if is_mated_within(played, SHORT_MATE) && !is_mated_within(best, 2 * SHORT_MATE) {
        Some(-centipawns(best))
    } else {
        let is_let_go = missed_mate(best, played).is_some() && !matches!(played, Score::Mate(1..));
        is_let_go.then(|| centipawns(played))
    }
}

pub fn missed_mate(best: Score, played: Score) -> Option<i32> {
    match (best, played) {
        (Score::Mate(fastest), Score::Mate(moves @ 1..)) if moves <= fastest => None,
        (Score::Mate(fastest @ 1..=SHORT_MATE), _) => Some(fastest),
        _ => None,
    }
}

/// Halfway between the moves' plain mean and their harmonic one, in which a single blunder shows.
pub fn accuracy(losses: &[f64]) -> Option<f64> {
    let each = || losses.iter().map(|loss| 100.0 * (-loss / HALF_ACCURACY).exp2());
    let count = losses.len() as f64;
    let harmonic = count / each().map(f64::recip).sum::<f64>();
    (count > 0.0).then(|| f64::midpoint(each().sum::<f64>() / count, harmonic))
}

#[cfg(test)]
mod tests {
    use super::{Judgement::*, *};
    use crate::Score::{Centipawns, Mate};

    #[test]
    fn the_same_fall_matters_less_once_the_game_is_decided() {
        let judge = |(best, played)| Judgement::of(Centipawns(best), Centipawns(played));
        assert_eq!(
            [(15, -15), (25, -25), (45, -45), (90, -90), (900, 720), (3000, 950)].map(judge),
            [None, Some(Inaccuracy), Some(Mistake), Some(Blunder), None, None]
        );
    }

    #[test]
    fn a_missed_mate_is_judged_by_what_is_left() {
        for (played, judgement, missed) in [
            (Mate(2), None, None),
            (Mate(6), None, Some(2)),
            (Centipawns(1500), Some(Inaccuracy), Some(2)),
            (Centipawns(800), Some(Mistake), Some(2)),
            (Centipawns(600), Some(Blunder), Some(2)),
            (Mate(-1), Some(Blunder), Some(2)),
        ] {
            assert_eq!(
                (Judgement::of(Mate(2), played), missed_mate(Mate(2), played)),
                (judgement, missed)
            );
        }
        assert_eq!(Judgement::of(Mate(20), Centipawns(1500)), None);
    }

    #[test]
    fn walking_into_a_short_mate_is_judged_by_how_lost_the_game_was() {
        let bests = [Centipawns(-600), Centipawns(-800), Centipawns(-2000), Mate(-15), Mate(-6)];
        assert_eq!(
            bests.map(|best| Judgement::of(best, Mate(-2))),
            [Some(Blunder), Some(Mistake), Some(Inaccuracy), Some(Inaccuracy), None]
        );
        assert_eq!(Judgement::of(Centipawns(-2000), Mate(-6)), None);
    }

    #[test]
    fn one_blunder_costs_more_accuracy_than_its_share() {
        assert_eq!(accuracy(&[0.0; 10]).unwrap().round(), 100.0);
        assert!(
            (70.0..80.0).contains(&accuracy(&[[0.0; 9].as_slice(), &[45.0]].concat()).unwrap())
        );
    }
}
