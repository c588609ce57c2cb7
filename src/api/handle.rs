//! Control of a search from outside it.

use std::sync::Arc;

use crate::search::Signals;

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
pub struct Handle(pub(crate) Arc<Signals>);

impl Handle {
    /// For a search whose time runs from its start.
    pub fn new() -> Self {
        Self::default()
    }

    /// For a search on the opponent's time, which no time or clock ends before [`Self::ponder_hit`].
    /// The other limits still do.
    pub fn pondering() -> Self {
        Self(Arc::new(Signals::pondering()))
    }

    /// Ends the search, which returns the best that it has found.
    pub fn stop(&self) {
        self.0.stop();
    }

    /// The opponent has played the expected move. The time pondered counts as thought, so the search
    /// may end at once.
    pub fn ponder_hit(&self) {
        self.0.ponder_hit();
    }

    /// Whether [`Self::stop`] has been called.
    pub fn is_stopped(&self) -> bool {
        self.0.is_stopped()
    }
}
