//! Shares out a run's time. Self-play earns credit, which training and testing spend.

/// Self-play gets at least this many seconds for each one of all other work: three, and a margin.
const PLAY_PER_OTHER: f64 = 3.5;
/// If less than this share of a round would fit after it, the round takes that time too.
const SMALLEST_LAST_ROUND: f64 = 0.5;

/// In seconds.
#[derive(Clone, Copy)]
pub struct Budget {
    pub credit: f64,
    /// Until the run is to end.
    pub left: f64,
}

impl Budget {
    pub fn after_playing(self, seconds: f64) -> Self {
        Self { credit: self.credit + seconds / PLAY_PER_OTHER, left: self.left - seconds }
    }

    pub fn after_other_work(self, seconds: f64) -> Self {
        Self { credit: self.credit - seconds, left: self.left - seconds }
    }

    /// How long a run must be to finish a round that still needs these `seconds` of play.
    pub fn needed_after(self, seconds: f64) -> f64 {
        seconds + self.after_playing(seconds).credit.max(0.0)
    }

    /// Whether there is only time left to finish the round.
    pub fn is_closing(self) -> bool {
        self.left <= self.credit.max(0.0)
    }

    pub fn ends_play(self, has_enough_positions: bool) -> bool {
        let whole_round = self.credit * (1.0 + PLAY_PER_OTHER);
        let is_room_for_another = self.left - self.credit >= SMALLEST_LAST_ROUND * whole_round;
        self.is_closing() || (has_enough_positions && self.credit >= 0.0 && is_room_for_another)
    }

    pub fn ends_test(self, has_enough_pairs: bool) -> bool {
        self.left <= 0.0 || (has_enough_pairs && self.credit <= 0.0)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The seconds of play and in all, of a run whose rounds ask for these seconds.
    fn simulate(run: f64, round: u32, training: f64) -> (f64, f64) {
        let (mut budget, mut all_play) = (Budget { credit: 0.0, left: run }, 0.0);
        while !budget.is_closing() {
            let mut played = 0;
            while !budget.ends_play(played >= round) {
                (budget, played) = (budget.after_playing(1.0), played + 1);
            }
            all_play += f64::from(played);
            budget = budget.after_other_work(training);
            while !budget.ends_test(true) {
                budget = budget.after_other_work(1.0);
            }
        }
        (all_play, run - budget.left)
    }

    #[test]
    fn three_quarters_go_to_play_however_slow_the_training() {
        for (round, training) in [(1000, 10.0), (1000, 500.0), (5, 60.0), (1_000_000, 100.0)] {
            let (play, all) = simulate(36_000.0, round, training);
            assert!((0.75..0.8).contains(&(play / all)), "{round} {training}: {play} of {all}");
            assert!((36_000.0..=36_002.0 + training).contains(&all), "{round} {training}: {all}");
        }
    }
}
