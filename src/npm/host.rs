//! What JavaScript gives the module: a stream of input, messages out, a clock and a seed.
//!
//! A page without special headers has no threads, and a Worker gets no message while it computes. So
//! `read` and `has_input` may suspend the whole call stack, by Binaryen's Asyncify, until the event loop
//! has had a turn. To the code here they are plain calls.

use std::{cell::Cell, io, time::Duration};

#[link(wasm_import_module = "host")]
unsafe extern "C" {
    /// Waits for at least one byte, or returns 0 at the end of the stream. It stops after a line's end,
    /// so no line hides from `has_input` in a buffer.
    fn read(start: *mut u8, room: usize) -> usize;
    /// Whether anything has come that has not been read, even after the end of the stream.
    safe fn has_input() -> bool;
    fn write(start: *const u8, length: usize);
    safe fn milliseconds() -> f64;
    pub safe fn seed() -> u64;
}

pub struct Input;

impl io::Read for Input {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        // SAFETY: the host writes only within the buffer.
        Ok(unsafe { read(buffer.as_mut_ptr(), buffer.len()) })
    }
}

pub fn send(message: &str) {
    // SAFETY: the host only reads the message.
    unsafe { write(message.as_ptr(), message.len()) }
}

thread_local! {
    static LISTENER: Cell<Option<Box<dyn FnMut() -> bool>>> = const { Cell::new(None) };
}

/// `listener` does the work of an input thread, one piece at a call. It is dropped once it returns false.
pub fn listen_with(listener: impl FnMut() -> bool + 'static) {
    LISTENER.set(Some(Box::new(listener)));
}

/// Gives the listener one turn, in which it may wait for input. Returns whether it goes on listening.
pub fn wait() -> bool {
    let listener = LISTENER.take().and_then(|mut listener| listener().then_some(listener));
    let goes_on = listener.is_some();
    LISTENER.set(listener);
    goes_on
}

/// Gives the listener all the input that has come.
pub fn listen() {
    while has_input() && wait() {}
}

/// In place of the standard library's, which has no clock here.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Instant(Duration);

impl Instant {
    pub fn now() -> Self {
        Self(Duration::from_secs_f64(milliseconds() / 1000.0))
    }

    pub fn elapsed(&self) -> Duration {
        Self::now().0.saturating_sub(self.0)
    }
}
