use std::io::Write;

use anyhow::Result;

use crate::search::PARAMETERS;

/// By the end of a tune, a parameter is perturbed by this share of its range.
const FINAL_PERTURBATION: f64 = 1.0 / 20.0;
/// OpenBench's usual final learning rate.
const FINAL_RATE: f64 = 0.002;

pub fn run(out: &mut dyn Write) -> Result<()> {
    for p in &PARAMETERS {
        // Any less than a half would always round back to the same integer.
        let step = ((p.max - p.min) as f64 * FINAL_PERTURBATION).max(0.5);
        writeln!(
            out,
            "{}, int, {}, {}, {}, {step:.2}, {FINAL_RATE}",
            p.name, p.default, p.min, p.max
        )?;
    }
    Ok(())
}
