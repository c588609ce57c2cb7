//! Margins and reductions: pure functions of the named parameters.

use crate::search::{MAX_PLY, Value, params::*, value::is_decisive};

/// One ply, in the units of reductions.
pub const PLY: i32 = 1024;
/// The points of history that a parameter's weight is given for.
const HISTORY_UNIT: i32 = 1024;

/// How far above beta the evaluation must be for a node to be given up without a search.
pub fn reverse_futility_margin(
    depth: i32,
    improving: bool,
    opponent_slipped: bool,
    complexity: Value,
) -> Value {
    let margin = (reverse_futility_per_ply() + reverse_futility_per_ply_squared() * depth) * depth
        + reverse_futility_complexity_percent() * complexity / 100
        - reverse_futility_improving() * i32::from(improving)
        - reverse_futility_opponent_slipped() * i32::from(opponent_slipped);
    margin.max(0)
}

/// How far below alpha the evaluation must be for a node to be left to quiescence.
pub fn razoring_margin(depth: i32) -> Value {
    razoring_base() + razoring_per_ply_squared() * depth * depth
}

/// How far above beta the evaluation must be for a null move to be worth a try.
pub fn null_move_threshold(depth: i32) -> Value {
    null_move_margin() - null_move_margin_per_ply() * depth
}

pub fn null_move_plies(depth: i32, surplus: Value) -> i32 {
    (null_move_reduction() + null_move_reduction_per_ply() * depth) / PLY
        + (surplus / null_move_surplus_per_ply()).min(null_move_surplus_plies())
}

/// How far above beta a shallow search must come to stand for a deep one.
pub fn probcut_margin(improving: bool) -> Value {
    probable_cut_margin() - probable_cut_improving() * i32::from(improving)
}

/// Late move pruning (LMP): the number of moves after which the remaining quiet ones are skipped.
pub fn late_move_limit(depth: i32, improvement: Value) -> i32 {
    let improvement = improvement.clamp(-late_move_most_lost(), late_move_most_gained());
    (late_move_base() + depth * depth) * (late_move_share() + late_move_slope() * improvement)
        / 1024
}

/// Futility pruning: the most that a quiet move is expected to gain.
pub fn futility_margin(reduced_depth: i32, history: i32, complexity: Value) -> Value {
    futility_base()
        + futility_per_ply() * reduced_depth
        + futility_history() * history / HISTORY_UNIT
        + futility_complexity_percent() * complexity / 100
}

/// The same for a noisy move that loses its exchange.
pub fn capture_futility_margin(depth: i32, history: i32) -> Value {
    capture_futility_base()
        + capture_futility_per_ply() * depth
        + futility_history() * history / HISTORY_UNIT
}

/// SEE pruning: the worst exchange that is still searched, after a quiet move.
pub fn quiet_exchange_threshold(reduced_depth: i32) -> Value {
    -quiet_exchange_per_ply_squared() * reduced_depth * reduced_depth
}

/// The same for a noisy move, which may lose more if it has often worked.
pub fn noisy_exchange_threshold(depth: i32, history: i32) -> Value {
    -noisy_exchange_per_ply() * depth - noisy_exchange_history() * history / HISTORY_UNIT
}

/// A TT move is singular if no other comes within this of its score.
pub fn singular_margin(depth: i32) -> Value {
    singular_margin_sixteenths() * depth / 16
}

/// Fail-middle: the shallower the search, the less its surplus over beta is believed.
pub fn fail_middle(score: Value, beta: Value, depth: i32) -> Value {
    if is_decisive(score) || is_decisive(beta) {
        score
    } else {
        (score * depth + beta) / (depth + 1)
    }
}

/// The reduction of a late move before anything is known about it.
pub fn base_reduction(depth: i32, move_number: i32) -> i32 {
    let log = |n: i32| i32::from(LOGARITHMS[(n as usize).min(MAX_PLY - 1)]);
    reduction_base() + log(depth) * log(move_number) / PLY * reduction_scale() / PLY
}

/// Natural logarithms times 1024. Summed from a series, since `ln` may differ between platforms.
static LOGARITHMS: [i16; MAX_PLY] = {
    let mut table = [0; MAX_PLY];
    let (mut n, mut logarithm) = (2, 0.0);
    while n < MAX_PLY {
        let x = 1.0 / (2 * n - 1) as f64;
        logarithm += 2.0 * x * (1.0 + x * x / 3.0 + x * x * x * x / 5.0);
        table[n] = (logarithm * PLY as f64) as i16;
        n += 1;
    }
    table
};

pub fn history_bonus(depth: i32) -> i32 {
    (history_bonus_per_ply() * depth - history_bonus_offset()).min(history_bonus_limit())
}

pub fn history_malus(depth: i32) -> i32 {
    -(history_malus_per_ply() * depth - history_malus_offset()).min(history_malus_limit())
}

/// The later a move came among those that failed, the less was expected of it.
pub fn faded_malus(malus: i32, place: i32) -> i32 {
    malus * history_malus_share() / (history_malus_half_life() + place)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_fail_middle_score_still_fails_high_and_a_mate_stays_whole() {
        for (score, beta) in [(300, 20), (-19, -20), (-20, -20), (1, -500)] {
            assert!((beta..=score).contains(&fail_middle(score, beta, 1)));
        }
        let mate = crate::search::value::mate_in(3);
        assert_eq!(fail_middle(mate, 20, 1), mate);
    }

    #[test]
    fn reverse_futility_never_cuts_below_beta() {
        // Here the discounts exceed the margin, as tuning may make them do at any depth.
        assert_eq!(reverse_futility_margin(0, true, true, 0), 0);
    }

    #[test]
    fn the_series_gives_logarithms() {
        for (n, &entry) in LOGARITHMS.iter().enumerate().skip(1) {
            assert!((f64::from(entry) - 1024.0 * (n as f64).ln()).abs() < 2.0, "{n}");
        }
    }
}
