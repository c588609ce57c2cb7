//! What ends a search: its limits, and signals from other threads.

use std::{
    sync::{
        Condvar, Mutex, PoisonError,
        atomic::{AtomicBool, Ordering::Relaxed},
    },
    time::Duration,
};

/// The side to move's clock.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct GameClock {
    pub remaining: Duration,
    /// Credited only after the move.
    pub increment: Duration,
    pub moves_to_go: Option<u32>,
    /// What each move costs outside the engine.
    pub overhead: Duration,
}

/// All limits apply at once. With none, the search runs until it is stopped.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Limits {
    pub depth: Option<u32>,
    pub nodes: Option<u64>,
    /// Starts no new iteration after this many nodes.
    pub soft_nodes: Option<u64>,
    pub move_time: Option<Duration>,
    pub clock: Option<GameClock>,
    /// Stops at a mate in at most this many moves.
    pub mate: Option<u32>,
}

/// Controls one search from other threads.
#[derive(Debug, Default)]
pub struct Signals {
    stopped: AtomicBool,
    pondering: AtomicBool,
    lock: Mutex<()>,
    changed: Condvar,
}

impl Signals {
    /// For a search that ignores time until [`Self::ponder_hit`].
    pub fn pondering() -> Self {
        Self { pondering: true.into(), ..Self::default() }
    }

    pub fn stop(&self) {
        self.change(&self.stopped, true);
    }

    pub fn ponder_hit(&self) {
        self.change(&self.pondering, false);
    }

    fn change(&self, flag: &AtomicBool, value: bool) {
        let _held = self.lock.lock().unwrap_or_else(PoisonError::into_inner);
        flag.store(value, Relaxed);
        self.changed.notify_all();
    }

    pub fn is_stopped(&self) -> bool {
        self.stopped.load(Relaxed)
    }

    pub fn is_pondering(&self) -> bool {
        self.pondering.load(Relaxed)
    }

    /// Sleeps while `condition`, which reads these signals, holds.
    pub fn wait_while(&self, condition: impl Fn() -> bool) {
        let held = self.lock.lock().unwrap_or_else(PoisonError::into_inner);
        drop(self.changed.wait_while(held, |()| condition()));
    }
}
