//! What the scores mean, as `derakht calibrate` wrote it.

use super::WinModel;

pub const MODEL: WinModel = WinModel { even_chance: [268.8, 68.9], spread: [61.9, 80.9] };
