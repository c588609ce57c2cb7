//! The search's parameters as options, for tuning by SPSA.

use std::sync::atomic::Ordering::Relaxed;

use super::options::{OptionError, Refusal};
use crate::search::PARAMETERS;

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

/// `None` if no parameter has this name.
pub(super) fn set(name: &str, value: &str) -> Option<Result<(), OptionError>> {
    let parameter = PARAMETERS.iter().find(|p| p.name.eq_ignore_ascii_case(name))?;
    let refused = |cause| OptionError::Refused { name: parameter.name, value: value.into(), cause };
    let number = Refusal::check_range(value, parameter.min, parameter.max).map_err(refused);
    Some(number.map(|number| parameter.value.store(number, Relaxed)))
}
