//! Learning an evaluation from the engine's own games.

mod adam;
pub mod calibration;
pub mod games;
pub mod import;
pub mod learn;
pub mod matches;
pub mod openings;
mod play;
pub mod replacing;
pub mod selfplay;
pub mod texel;
pub mod trainer;

#[inline(always)]
fn sigmoid(x: f32) -> f32 {
    1.0 / (1.0 + (-x).exp())
}

/// Falls from 1 to almost nothing as `progress` goes from 0 to 1.
fn cosine_decay(progress: f32) -> f32 {
    const FLOOR: f32 = 0.01;
    FLOOR + (1.0 - FLOOR) * 0.5 * (1.0 + (std::f32::consts::PI * progress).cos())
}
