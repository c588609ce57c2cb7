//! Ctrl-C, SIGTERM and SIGHUP, which all ask a command to stop and keep its work.

use std::time::{Duration, Instant};

use anyhow::{Context, Result};

use crate::Handle;

#[cfg(unix)]
use nix::sys::signal::{SigHandler, Signal, signal};

/// What shells report for a process that Ctrl-C ended.
const INTERRUPTED: i32 = 130;
/// A closing terminal sends its signal twice, and so does `timeout`. That is still one request.
const ECHO: Duration = Duration::from_millis(200);

/// A handle that an interrupt stops, in place of ending the process.
pub fn stop_on_interrupt() -> Result<Handle> {
    on_interrupt(Handle::stop)
}

/// For work that may be slow to notice the first interrupt. The second ends the process.
pub fn stop_then_exit_on_interrupt(on_stop: fn()) -> Result<Handle> {
    let mut first: Option<Instant> = None;
    on_interrupt(move |handle| match first {
        Some(first) if first.elapsed() > ECHO => std::process::exit(INTERRUPTED),
        Some(_) => {}
        None => {
            first = Some(Instant::now());
            handle.stop();
            on_stop();
        }
    })
}

pub fn on_interrupt(mut act: impl FnMut(&Handle) + Send + 'static) -> Result<Handle> {
    let handle = Handle::new();
    let handled = handle.clone();
    #[cfg(unix)]
    let is_under_nohup = ignore(Signal::SIGHUP);
    ctrlc::set_handler(move || act(&handled)).context("cannot catch Ctrl-C")?;
    #[cfg(unix)]
    if is_under_nohup {
        ignore(Signal::SIGHUP);
    }
    Ok(handle)
}

/// A write past the limit then fails, as on a full disk, and does not end the process in mid-game.
pub fn survive_file_size_limit() {
    #[cfg(unix)]
    ignore(Signal::SIGXFSZ);
}

/// Returns whether it was ignored already.
#[cfg(unix)]
#[expect(unsafe_code)]
fn ignore(number: Signal) -> bool {
    // SAFETY: No handler is installed, and the one that is returned is never called.
    matches!(unsafe { signal(number, SigHandler::SigIgn) }, Ok(SigHandler::SigIgn))
}
