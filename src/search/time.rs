//! Time management: how long to think, as a function of the clock and of how the search is going.

use std::time::Duration;

use super::{Clock, Handle, Value, params::*};
use crate::{Instant, chess::Move};

/// The time since the search was asked for. Tests bring their own.
pub trait Stopwatch: Sync {
    fn elapsed(&self) -> Duration;
}

impl Stopwatch for Instant {
    fn elapsed(&self) -> Duration {
        Instant::elapsed(self)
    }
}

/// Tells whether a search is out of time.
#[derive(Clone, Copy)]
pub struct Timer<'a> {
    pub stopwatch: &'a dyn Stopwatch,
    pub handle: &'a Handle,
    /// `None` without a clock.
    pub budget: Option<Budget>,
}

impl Timer<'_> {
    pub fn is_late(&self, deadline: Option<Duration>) -> bool {
        !self.handle.is_pondering() && deadline.is_some_and(|end| self.stopwatch.elapsed() >= end)
    }

    pub fn is_interrupted(&self, deadline: Option<Duration>) -> bool {
        #[cfg(npm)]
        crate::npm::host::listen();
        self.handle.is_stopped() || self.is_late(deadline)
    }

    /// The soft limit or `other`, whichever comes first.
    pub fn soft_limit_or(&self, other: Option<Duration>) -> Option<Duration> {
        self.budget.map(|budget| budget.soft).into_iter().chain(other).min()
    }
}

/// Keeps the arithmetic far from overflow.
const LONGEST_CLOCK: Duration = Duration::from_secs(1 << 30);
/// Planning further ahead than this only starves the moves that decide the game.
const LONGEST_HORIZON: u32 = 30;
/// No move takes more of the clock than this.
const GREATEST_SHARE: f64 = 0.75;
/// However great the doubt, the later moves keep this share of what was theirs.
const KEPT_FOR_LATER: f64 = 0.5;
/// However much their overhead will cost, this share of the clock is planned for thinking.
const LEAST_PLANNED: f64 = 0.25;
/// Doubt buys no time from this last part of the clock, since a busy machine can stall that long.
const RESERVE: Duration = Duration::from_millis(250);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Budget {
    /// No iteration starts after this, once it is scaled by [`Trend::time_scale`].
    pub soft: Duration,
    /// The search is cut off here.
    pub hard: Duration,
}

impl Budget {
    /// `overhead` is what each move costs outside the engine.
    pub fn new(clock: Clock, overhead: Duration) -> Self {
        let moves_to_go = clock.moves_to_go.filter(|&moves| moves > 0);
        let seconds = |duration: Duration| duration.min(LONGEST_CLOCK).as_secs_f64();
        let available = seconds(clock.remaining.saturating_sub(overhead));
        let horizon = f64::from(moves_to_go.unwrap_or(time_horizon() as u32).min(LONGEST_HORIZON));
        // Each later move brings its increment and costs its overhead.
        let later = (horizon - 1.0) * (seconds(clock.increment) - seconds(overhead));
        let per_move = (available + later).max(available * LEAST_PLANNED) / horizon;
        // The moves up to a time control must all be paid for, however long this one takes.
        let owed = if moves_to_go.is_some() { (-later).clamp(0.0, available) } else { 0.0 };
        let most = (available - owed) * GREATEST_SHARE;
        let soft = (per_move * percent(time_soft_percent())).min(most);
        let spare = available - seconds(RESERVE).max((available - per_move) * KEPT_FOR_LATER);
        let hard = (per_move * percent(time_hard_percent())).min(most).min(spare).max(soft);
        Self { soft: Duration::from_secs_f64(soft), hard: Duration::from_secs_f64(hard) }
    }
}

/// How the best line has behaved over the iterations.
#[derive(Default)]
pub struct Trend {
    best_move: Option<Move>,
    /// Iterations since the best move last changed.
    stability: i32,
    /// How often it has changed, where the earlier changes count for less.
    changes: f64,
    average_score: Option<Value>,
}

impl Trend {
    /// Takes in an iteration's result, and returns the factor on the soft limit. Doubt buys time: a
    /// best move that has a small `node_share`, or keeps changing, or whose score is falling.
    pub fn time_scale(&mut self, mv: Move, score: Value, node_share: f64) -> f64 {
        let has_changed = self.best_move.replace(mv).is_some_and(|before| before != mv);
        self.stability = if has_changed { 0 } else { self.stability + 1 };
        self.changes =
            self.changes * percent(time_change_memory_percent()) + f64::from(has_changed);
        let average = self.average_score.unwrap_or(score);
        self.average_score = Some(average + (score - average) / time_score_memory());

        let by_share =
            percent(time_share_base_percent()) - percent(time_share_slope_percent()) * node_share;
        let stability = self.stability.min(time_stability_limit());
        let by_stability =
            percent(time_unstable_percent() - time_stability_step_percent() * stability)
                + percent(time_per_change_percent()) * self.changes;
        let by_score = (100 + (average - score) * time_per_hundred_dropped_percent() / 100)
            .clamp(time_rising_percent(), time_falling_percent());
        by_share * by_stability * percent(by_score)
    }
}

fn percent(value: i32) -> f64 {
    f64::from(value) / 100.0
}

#[cfg(test)]
mod tests {
    use super::*;

    const OVERHEAD: Duration = Duration::from_millis(10);

    fn clock(remaining: u64, increment: u64, moves_to_go: Option<u32>) -> Clock {
        let [remaining, increment] = [remaining, increment].map(Duration::from_millis);
        Clock { remaining, increment, moves_to_go }
    }

    #[test]
    fn the_budget_never_passes_the_clock_less_the_overhead() {
        for remaining in [0, 1, 10, 11, 300, 60_000, u64::MAX] {
            for increment in [0, 10, 60_000, u64::MAX] {
                for moves_to_go in [None, Some(0), Some(1), Some(40), Some(u32::MAX)] {
                    let clock = clock(remaining, increment, moves_to_go);
                    let Budget { soft, hard } = Budget::new(clock, OVERHEAD);
                    assert!(soft <= hard && hard <= clock.remaining.saturating_sub(OVERHEAD));
                }
            }
        }
    }

    #[test]
    fn a_repeating_control_survives_the_hard_limit_on_every_move() {
        let mut clock = clock(20_000, 0, None);
        for moves_to_go in (1..=40).rev() {
            clock.moves_to_go = Some(moves_to_go);
            let spent = Budget::new(clock, OVERHEAD).hard + OVERHEAD;
            assert!(spent <= clock.remaining, "{moves_to_go} moves to go");
            clock.remaining -= spent;
        }
    }

    #[test]
    fn a_run_of_doubtful_moves_leaves_the_reserve() {
        for (remaining, increment) in [(2000, 20), (8000, 80), (1000, 300), (60_000, 1000)] {
            let mut clock = clock(remaining, increment, None);
            for _ in 0..300 {
                clock.remaining -= Budget::new(clock, OVERHEAD).hard;
                assert!(clock.remaining >= RESERVE, "{clock:?}");
                clock.remaining += clock.increment;
            }
        }
    }

    #[test]
    fn within_the_reserve_a_move_gets_its_plain_share_and_no_more() {
        for (increment, moves_to_go) in [(0, None), (20, None), (0, Some(1)), (0, Some(10))] {
            let Budget { soft, hard } = Budget::new(clock(200, increment, moves_to_go), OVERHEAD);
            assert!(!soft.is_zero() && hard == soft, "{increment} {moves_to_go:?}");
        }
    }

    #[test]
    fn each_doubt_buys_time_and_all_together_many_times_a_sure_moves() {
        let scale = |changes: u16, fall: Value, share| {
            let mut trend = Trend::default();
            let scales = (0..8).map(|depth| {
                trend.time_scale(Move::from_bits(changes * depth), -fall * depth as Value, share)
            });
            Vec::from_iter(scales)[7]
        };
        let (sure, doubtful) = (scale(0, 0, 0.9), scale(1, 40, 0.3));
        assert!(sure < 1.0 && scale(1, 0, 0.9).min(scale(0, 40, 0.9)).min(scale(0, 0, 0.3)) > sure);
        for (increment, moves_to_go) in [(0, None), (1000, None), (0, Some(40)), (0, Some(10))] {
            let Budget { soft, hard } =
                Budget::new(clock(60_000, increment, moves_to_go), OVERHEAD);
            assert!(soft.mul_f64(doubtful).min(hard) > 6 * soft.mul_f64(sure));
        }
    }
}
