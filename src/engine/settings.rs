//! The values that the options have set.

use std::{sync::Arc, time::Duration};

use crate::eval::{Evaluation, nnue::Network};

pub const DEFAULT_HASH_MEBIBYTES: i32 = 16;
pub const DEFAULT_OVERHEAD_MILLISECONDS: i32 = 10;
pub const DEFAULT_ELO: i32 = 1500;

pub struct Settings {
    pub hash_mebibytes: usize,
    pub lines: usize,
    pub move_overhead: Duration,
    pub limits_strength: bool,
    pub elo: i32,
    /// In centipawns.
    pub contempt: i32,
    pub uses_book: bool,
    pub is_analysing: bool,
    pub chess960: bool,
    pub shows_wdl: bool,
    pub uses_network: bool,
    pub network: Arc<Network>,
    /// The values last accepted, since match runners send them again before every game.
    pub(super) eval_file: Vec<u8>,
    pub(super) syzygy_path: Option<Vec<u8>>,
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            hash_mebibytes: DEFAULT_HASH_MEBIBYTES as usize,
            lines: 1,
            move_overhead: Duration::from_millis(DEFAULT_OVERHEAD_MILLISECONDS as u64),
            limits_strength: false,
            elo: DEFAULT_ELO,
            contempt: 0,
            uses_book: false,
            is_analysing: false,
            chess960: false,
            shows_wdl: false,
            uses_network: true,
            network: Network::embedded(),
            eval_file: Vec::new(),
            syzygy_path: Some(Vec::new()),
        }
    }
}

impl Settings {
    pub fn evaluation(&self) -> Evaluation {
        if self.uses_network {
            Evaluation::Network(self.network.clone())
        } else {
            Evaluation::Heuristic
        }
    }
}
