//! Control of a search from outside it.

use std::sync::{
    Arc, Condvar, Mutex, PoisonError,
    atomic::{AtomicBool, Ordering::Relaxed},
};

/// Ends a search or its pondering, from any thread. Clones control the same search.
///
/// A signal is never lost, even if it comes before the search starts. So it is never taken back
/// either: each search needs a new handle, unless all of them are to stop together.
///
/// ```
/// use derakht::{Engine, Handle, Limits};
///
/// let (mut engine, handle) = (Engine::new()?, Handle::new());
/// let remote = handle.clone();
/// let thinker = std::thread::spawn(move || engine.think(Limits::new()).handle(&remote).analyse());
/// handle.stop();
/// assert!(thinker.join().unwrap().best_move().is_some());
/// # Ok::<(), derakht::Error>(())
/// ```
#[derive(Clone, Debug, Default)]
pub struct Handle(Arc<Flags>);

#[derive(Debug, Default)]
struct Flags {
    stopped: AtomicBool,
    pondering: AtomicBool,
    lock: Mutex<()>,
    changed: Condvar,
}

impl Handle {
    /// For a search whose time runs from its start.
    pub fn new() -> Self {
        Self::default()
    }

    /// For a search on the opponent's time, which no time or clock ends before [`Self::ponder_hit`].
    /// The other limits still do.
    pub fn pondering() -> Self {
        Self(Arc::new(Flags { pondering: true.into(), ..Flags::default() }))
    }

    /// Ends the search, which returns the best that it has found.
    pub fn stop(&self) {
        self.change(&self.0.stopped, true);
    }

    /// The opponent has played the expected move. The time pondered counts as thought, so the search
    /// may end at once.
    pub fn ponder_hit(&self) {
        self.change(&self.0.pondering, false);
    }

    /// Whether [`Self::stop`] has been called.
    pub fn is_stopped(&self) -> bool {
        self.0.stopped.load(Relaxed)
    }

    pub(crate) fn is_pondering(&self) -> bool {
        self.0.pondering.load(Relaxed)
    }

    /// Sleeps while `condition`, which reads this handle, holds.
    pub(crate) fn wait_while(&self, condition: impl Fn() -> bool) {
        // With one thread, the signal can only come from the input.
        #[cfg(npm)]
        while condition() && crate::npm::host::wait() {}
        let held = self.0.lock.lock().unwrap_or_else(PoisonError::into_inner);
        drop(self.0.changed.wait_while(held, |()| condition()));
    }

    fn change(&self, flag: &AtomicBool, value: bool) {
        let _held = self.0.lock.lock().unwrap_or_else(PoisonError::into_inner);
        flag.store(value, Relaxed);
        self.0.changed.notify_all();
    }
}
