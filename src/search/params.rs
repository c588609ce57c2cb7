//! The numbers of the search that SPSA can tune: each with its value, and the range to try.
//!
//! Margins are in evaluation units, and depths in plies. Each parameter is a function
//! that returns a constant, unless the `spsa` feature makes it a variable.

macro_rules! parameters {
    ($($name:ident = $value:literal in $min:literal..=$max:literal;)*) => {
        $(
            #[inline(always)]
            pub fn $name() -> i32 {
                const { assert!($min <= $value && $value <= $max) };
                #[cfg(feature = "spsa")]
                return PARAMETERS[Index::$name as usize].value.load(std::sync::atomic::Ordering::Relaxed);
                #[cfg(not(feature = "spsa"))]
                $value
            }
        )*

        #[cfg(feature = "spsa")]
        #[expect(non_camel_case_types)]
        enum Index { $($name,)* }

        #[cfg(feature = "spsa")]
        pub static PARAMETERS: [Parameter; [$($value),*].len()] = [$(Parameter {
            name: stringify!($name),
            default: $value,
            min: $min,
            max: $max,
            value: std::sync::atomic::AtomicI32::new($value),
        },)*];
    };
}

#[cfg(feature = "spsa")]
pub struct Parameter {
    pub name: &'static str,
    pub default: i32,
    pub min: i32,
    pub max: i32,
    pub value: std::sync::atomic::AtomicI32,
}

parameters! {
    aspiration_width = 14 in 4..=40;
    aspiration_score_per_width = 32 in 8..=128;
    aspiration_least_depth_percent = 50 in 20..=90;
    aspiration_growth_percent = 55 in 15..=100;

    razoring_base = 340 in 100..=600;
    razoring_per_ply_squared = 210 in 80..=400;
    razoring_most_alpha = 2000 in 500..=4000;

    // Reverse futility pruning (RFP), up to this depth.
    reverse_futility_depth = 9 in 0..=14;
    reverse_futility_per_ply = 44 in 10..=100;
    reverse_futility_per_ply_squared = 5 in 0..=14;
    reverse_futility_improving = 30 in 0..=100;
    reverse_futility_opponent_slipped = 30 in 0..=60;
    reverse_futility_complexity_percent = 82 in 0..=150;
    reverse_futility_danger = 80 in 0..=250;
    reverse_futility_trust_percent = 72 in 25..=100;

    // Null move pruning (NMP), from this depth. Its reductions are in 1024ths of a ply.
    null_move_depth = 3 in 2..=8;
    null_move_danger_depth = 4 in 0..=8;
    null_move_margin = 75 in 0..=300;
    null_move_margin_per_ply = 16 in 0..=40;
    null_move_reduction = 3750 in 2048..=6144;
    null_move_reduction_per_ply = 340 in 128..=512;
    null_move_surplus_per_ply = 170 in 60..=400;
    null_move_surplus_plies = 3 in 0..=6;
    null_move_verification_depth = 14 in 8..=24;
    null_move_verification_percent = 75 in 40..=100;

    // ProbCut, from this depth. Its reduction is in plies.
    probable_cut_depth = 4 in 3..=10;
    probable_cut_margin = 173 in 80..=320;
    probable_cut_improving = 35 in 0..=80;
    probable_cut_reduction = 3 in 2..=6;

    // The least depths for IIR, for the TT-PV flag, and for a TT cut-off that was not expected.
    internal_reduction_depth = 4 in 2..=10;
    inherited_pv_depth = 4 in 1..=10;
    tt_surprise_depth = 6 in 0..=10;

    // In hindsight, a move gains a ply if it was reduced by so many, and loses one if it lost so much.
    hindsight_reduction = 3 in 1..=8;
    hindsight_loss = 80 in 20..=200;

    // LMP, futility, history and SEE pruning, up to these depths. LMP's share is in 1024ths.
    late_move_base = 6 in 1..=12;
    late_move_share = 660 in 500..=1024;
    late_move_slope = 4 in 0..=6;
    late_move_most_lost = 50 in 0..=80;
    late_move_most_gained = 110 in 0..=200;
    futility_depth = 8 in 0..=14;
    futility_base = 50 in 10..=300;
    futility_per_ply = 74 in 30..=200;
    futility_history = 10 in 0..=30;
    futility_complexity_percent = 50 in 0..=150;
    capture_futility_depth = 5 in 0..=12;
    capture_futility_base = 40 in 0..=200;
    capture_futility_per_ply = 110 in 50..=200;
    history_pruning_depth = 2 in 0..=8;
    history_pruning_per_ply = 2200 in 500..=6000;
    quiet_exchange_per_ply_squared = 22 in 5..=60;
    noisy_exchange_per_ply = 102 in 30..=200;
    noisy_exchange_history = 28 in 0..=80;
    quiescence_moves = 2 in 1..=8;
    quiescence_futility = 270 in 40..=400;
    quiescence_exchange = 30 in 0..=120;

    // Extensions, from these depths.
    pv_extension_root_depth = 9 in 4..=16;
    singular_depth = 6 in 4..=12;
    singular_margin_sixteenths = 19 in 6..=48;
    singular_depth_percent = 50 in 30..=70;
    negative_extension = 2 in 0..=3;
    double_extension_margin = 10 in 0..=60;
    triple_extension_margin = 70 in 30..=200;
    triple_extension_noisy = 150 in 0..=300;
    triple_extension_on_pv = 60 in 0..=150;
    extension_pv_margin = 180 in 0..=400;

    // The low-depth singular extension, up to this depth.
    low_singular_depth = 7 in 0..=10;
    low_singular_margin = 30 in 0..=80;

    // LMR, in 1024ths of a ply. `reduction` in `node/move_loop.rs` gives each term its sign.
    reduction_base = 850 in 0..=1600;
    reduction_scale = 353 in 200..=700;
    reduction_noisy = 670 in 0..=2048;
    reduction_on_pv = 1600 in 0..=2560;
    reduction_settled_pv = 700 in 0..=1536;
    reduction_pv_node = 420 in 0..=1536;
    reduction_expected_cut = 1500 in 0..=2560;
    reduction_no_table_move = 900 in 0..=2048;
    reduction_alpha_raised = 565 in 0..=1536;
    reduction_per_complexity = 6 in 0..=12;
    reduction_not_improving = 480 in 0..=1536;
    reduction_noisy_table_move = 750 in 0..=1536;
    reduction_table_fails_low = 750 in 0..=1536;
    reduction_check = 1240 in 0..=2048;
    reduction_frequent_cutoffs = 930 in 0..=1536;
    reduction_quiet_history = 158 in 50..=500;
    reduction_noisy_history = 145 in 0..=500;
    deeper_margin = 32 in 10..=120;
    deeper_margin_per_ply = 2 in 0..=8;
    shallower_margin = 8 in 0..=30;

    history_bonus_per_ply = 230 in 80..=400;
    history_bonus_offset = 60 in 0..=80;
    history_bonus_limit = 1750 in 500..=2048;
    history_malus_per_ply = 280 in 80..=400;
    history_malus_offset = 50 in 0..=80;
    history_malus_limit = 1050 in 500..=2048;
    history_malus_share = 10 in 4..=20;
    history_malus_half_life = 8 in 4..=20;
    history_table_cutoff_percent = 70 in 0..=150;
    history_noisy_percent = 120 in 50..=200;
    history_lesser_percent = 75 in 30..=100;
    history_refutation_percent = 85 in 0..=150;
    history_surprise_percent = 100 in 0..=200;
    history_surprise_number = 6 in 2..=16;
    history_surprise_gain = 70 in 0..=200;
    history_evaluation_swing = 2 in 0..=12;
    history_evaluation_tempo = 30 in 0..=80;
    ordering_victim_weight = 10 in 4..=13;
    ordering_check = 6300 in 0..=12000;
    ordering_escape = 5500 in 0..=12000;
    ordering_exchange_divisor = 40 in 15..=120;

    usual_correction = 25 in 0..=60;
    correction_rate_percent = 35 in 10..=100;
    correction_pawn_weight = 68 in 0..=150;
    correction_non_pawn_weight = 72 in 0..=150;
    correction_continuation_weight = 68 in 0..=150;

    tie_margin = 16 in 0..=40;
    chances_per_pawn = 6 in 1..=20;

    vote_base = 12 in 1..=60;

    time_horizon = 23 in 12..=30;
    time_soft_percent = 70 in 40..=120;
    time_hard_percent = 900 in 200..=1500;
    time_share_base_percent = 205 in 170..=260;
    time_share_slope_percent = 135 in 80..=160;
    time_unstable_percent = 125 in 100..=200;
    time_stability_step_percent = 5 in 0..=9;
    time_stability_limit = 8 in 2..=10;
    time_per_change_percent = 22 in 0..=60;
    time_change_memory_percent = 55 in 20..=80;
    time_score_memory = 3 in 1..=8;
    time_per_hundred_dropped_percent = 100 in 0..=250;
    time_rising_percent = 85 in 60..=100;
    time_falling_percent = 180 in 100..=250;
}
