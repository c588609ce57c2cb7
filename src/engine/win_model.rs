//! What the scores mean, as `derakht calibrate` wrote it.

use super::WinModel;

pub const MODEL: WinModel = WinModel { even_chance: [227.5, 66.0], spread: [55.8, 85.2] };
