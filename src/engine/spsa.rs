//! The search's parameters as options, for tuning by SPSA.

use crate::search::{PARAMETERS, Parameter};

/// By the end of a tune, a parameter is perturbed by this share of its range.
const FINAL_PERTURBATION: f64 = 1.0 / 20.0;
/// OpenBench's usual final learning rate.
const FINAL_RATE: f64 = 0.002;

/// What follows `option` in the reply to `uci`.
pub fn declarations() -> impl Iterator<Item = String> {
    PARAMETERS.iter().map(|p| {
        format!("name {} type spin default {} min {} max {}", p.name, p.default, p.min, p.max)
    })
}

/// The lines of OpenBench's SPSA input.
pub fn inputs() -> impl Iterator<Item = String> {
    PARAMETERS.iter().map(|p| {
        // Any less than a half would always round back to the same integer.
        let perturbation = ((p.max - p.min) as f64 * FINAL_PERTURBATION).max(0.5);
        format!(
            "{}, int, {}, {}, {}, {perturbation:.2}, {FINAL_RATE}",
            p.name, p.default, p.min, p.max
        )
    })
}

pub(super) fn find(name: &str) -> Option<&'static Parameter> {
    PARAMETERS.iter().find(|p| p.name.eq_ignore_ascii_case(name))
}
