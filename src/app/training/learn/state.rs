//! How far learning has come: all that a run needs, beside networks and games, to go on.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use crate::app::training::{matches::Tally, trainer::has_loss_risen};

/// How many bytes of each games file a network has been trained on.
pub type Seen = BTreeMap<String, u64>;

#[derive(Default, Serialize, Deserialize)]
pub struct State {
    pub rounds: Vec<Round>,
    pub stage: Stage,
    /// The seconds that self-play has earned for training and testing. Negative when they overran.
    pub credit: f64,
    /// By the champion.
    pub seen: Seen,
    /// The checksum of the champion that the trunk began as or gave, which tells a replaced one.
    pub champion: Option<u32>,
    /// The round whose champion the later ones are measured against. Format 1 has none.
    pub start_round: Option<usize>,
}

/// Each stage can be begun again after a kill.
#[derive(Clone, Default, Serialize, Deserialize)]
#[expect(clippy::large_enum_variant, reason = "a run has only one")]
pub enum Stage {
    #[default]
    Playing,
    Training {
        /// The parts of the games that the candidate has been through.
        #[serde(default)]
        decayed: u32,
    },
    Testing {
        round: Round,
        /// By the candidate.
        seen: Seen,
    },
    /// The last round's result is on record, and the files are to follow it.
    Closing,
}

#[derive(Clone, Copy, Default, Serialize, Deserialize)]
pub struct Round {
    /// The positions that were new to the champion.
    pub fresh: u64,
    /// All that were at hand.
    pub positions: u64,
    /// Held out, for the champion and the candidate.
    pub losses: [Option<f64>; 2],
    /// The candidate's, against the champion.
    pub tally: Tally,
    /// The candidate's, against the start. These games have no say in the promotion, which would
    /// otherwise pick out the lucky results.
    #[serde(default)]
    pub against_start: Tally,
    pub is_promoted: bool,
}

impl Round {
    /// Most gains are too small to prove, so a candidate need only give no sign of being worse.
    pub fn deserves_promotion(&self) -> bool {
        let (score, deviation) = self.tally.score();
        let elo = self.tally.elo();
        let is_proven = elo.value > elo.error;
        is_proven || (score + deviation >= 0.5 && !has_loss_risen(self.losses))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_candidate_is_promoted_unless_play_or_loss_speaks_against_it() {
        for (pairs, loss_after, is_promoted) in [
            ([10, 100, 200, 99, 10], 0.99, true),
            ([10, 120, 200, 90, 10], 0.99, false),
            ([10, 99, 200, 100, 10], 1.02, false),
            ([10, 70, 200, 130, 10], 1.02, true),
            ([9, 0, 0, 0, 0], 0.5, false),
        ] {
            let tally = Tally { pairs, ..Tally::default() };
            let round = Round { tally, losses: [Some(1.0), Some(loss_after)], ..Round::default() };
            assert_eq!(round.deserves_promotion(), is_promoted, "{pairs:?}");
        }
    }
}
