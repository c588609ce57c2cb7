//! The lines to the GUI, which the input, the session and the search all write.

use std::{
    fmt::Display,
    sync::{Mutex, MutexGuard, PoisonError},
};

use crate::Handle;

pub struct Output(Mutex<State>);

struct State {
    sink: Box<dyn FnMut(&str) -> bool + Send>,
    is_closed: bool,
    /// The handle of the running search, or of the last one.
    search: Option<Handle>,
    /// Counts of `isready` and `readyok`.
    asked: u64,
    answered: u64,
}

impl Output {
    pub fn new(sink: impl FnMut(&str) -> bool + Send + 'static) -> Self {
        Self(Mutex::new(State {
            sink: Box::new(sink),
            is_closed: false,
            search: None,
            asked: 0,
            answered: 0,
        }))
    }

    fn lock(&self) -> MutexGuard<'_, State> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Writes one or more lines with no other between them.
    pub fn send(&self, text: impl Display) {
        self.lock().send(text);
    }

    pub fn tell(&self, message: impl Display) {
        self.send(format_args!("info string {message}"));
    }

    /// Some GUIs show only the messages that start with this word.
    pub fn refuse(&self, cause: impl Display) {
        self.tell(format_args!("ERROR {cause}"));
    }

    pub fn is_closed(&self) -> bool {
        self.lock().is_closed
    }

    /// Answers an `isready` now if a search is running. Otherwise it has to wait for the commands
    /// before it, and its number is returned for [`Self::answer_ready`].
    pub fn ask_ready(&self) -> Option<u64> {
        let mut state = self.lock();
        state.asked += 1;
        state.answer_all_if_searching();
        (state.answered < state.asked).then_some(state.asked)
    }

    pub fn answer_ready(&self, number: u64) {
        self.lock().answer_up_to(number);
    }

    /// An `isready` queued behind this search must not wait for its end.
    pub fn begin_search(&self, handle: Handle) {
        let mut state = self.lock();
        state.search = Some(handle);
        state.answer_all_if_searching();
    }
}

impl State {
    fn send(&mut self, text: impl Display) {
        let text = text.to_string();
        log::debug!("> {}", text.trim_end());
        if !text.split('\n').all(&mut self.sink) {
            self.is_closed = true;
            self.search.iter().for_each(|search| search.stop());
        }
    }

    fn answer_all_if_searching(&mut self) {
        if self.search.as_ref().is_some_and(|search| !search.is_stopped()) {
            self.answer_up_to(self.asked);
        }
    }

    fn answer_up_to(&mut self, number: u64) {
        while self.answered < number {
            self.answered += 1;
            self.send("readyok");
        }
    }
}
