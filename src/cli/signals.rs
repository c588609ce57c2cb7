//! Ctrl-C, SIGTERM and SIGHUP, which all ask a command to stop and keep its work.

use std::{
    sync::Arc,
    time::{Duration, Instant},
};

use anyhow::{Context, Result};
#[cfg(unix)]
use nix::sys::signal::{SigHandler, Signal, signal};

use crate::search::Signals;

/// What shells report for a process that Ctrl-C ended.
const INTERRUPTED: i32 = 130;
/// A closing terminal sends its signal twice, and so does `timeout`. That is still one request.
const ECHO: Duration = Duration::from_millis(200);

/// Signals that an interrupt stops, in place of ending the process.
pub fn stop_on_interrupt() -> Result<Arc<Signals>> {
    on_interrupt(Signals::stop)
}

/// For work that may be slow to notice the first interrupt. The second ends the process.
pub fn stop_then_exit_on_interrupt(on_stop: fn()) -> Result<Arc<Signals>> {
    let mut first: Option<Instant> = None;
    on_interrupt(move |signals| match first {
        Some(first) if first.elapsed() > ECHO => std::process::exit(INTERRUPTED),
        Some(_) => {}
        None => {
            first = Some(Instant::now());
            signals.stop();
            on_stop();
        }
    })
}

fn on_interrupt(mut handle: impl FnMut(&Signals) + Send + 'static) -> Result<Arc<Signals>> {
    let signals = Arc::new(Signals::default());
    let handled = signals.clone();
    #[cfg(unix)]
    let is_under_nohup = ignore(Signal::SIGHUP);
    ctrlc::set_handler(move || handle(&handled)).context("cannot catch Ctrl-C")?;
    #[cfg(unix)]
    if is_under_nohup {
        ignore(Signal::SIGHUP);
    }
    Ok(signals)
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
