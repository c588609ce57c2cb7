//! What the scores mean, as `derakht calibrate` wrote it.

use super::WinModel;

pub const MODEL: WinModel = WinModel { even_chance: [251.5, 85.5], spread: [58.8, 83.8] };
