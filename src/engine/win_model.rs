//! What the scores mean, as `derakht calibrate` wrote it.

use super::WinModel;

pub const MODEL: WinModel = WinModel { even_chance: [150.0, 150.0], spread: [70.0, 70.0] };
