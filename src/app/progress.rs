//! Progress of a long job on stderr: a bar on a terminal, and occasional plain lines otherwise.

use std::{
    io::{IsTerminal, Write},
    sync::{Mutex, PoisonError},
    time::{Duration, Instant},
};

use indicatif::{HumanCount, HumanDuration, ProgressBar, ProgressState, ProgressStyle};

use crate::text::escaped;

const PLAIN_INTERVAL: Duration = Duration::from_secs(10);

pub struct Progress {
    bar: ProgressBar,
    unit: &'static str,
    /// When the last plain line was written; `None` on a terminal.
    last_line: Option<Mutex<Instant>>,
}

impl Progress {
    pub fn new(total: u64, unit: &'static str) -> Self {
        Self::start(ProgressBar::new(total), "{bar:20} {prefix}{status}{msg}", unit)
    }

    /// For a job of unknown size.
    pub fn open_ended(unit: &'static str) -> Self {
        Self::start(ProgressBar::no_length(), "{spinner} {prefix}{status}{msg}", unit)
    }

    fn start(bar: ProgressBar, template: &str, unit: &'static str) -> Self {
        let status = move |state: &ProgressState, out: &mut dyn std::fmt::Write| {
            let _ = out.write_str(&status(state.pos(), state.len(), state.elapsed(), unit));
        };
        let style = ProgressStyle::with_template(template).expect("a valid template");
        Self {
            bar: bar.with_style(style.with_key("status", status)),
            unit,
            last_line: (!std::io::stderr().is_terminal()).then(|| Mutex::new(Instant::now())),
        }
    }

    /// Puts a text before the counts.
    pub fn titled(self, title: String) -> Self {
        self.bar.set_prefix(title);
        self
    }

    /// Puts a text after the counts.
    pub fn remark(&self, text: String) {
        self.bar.set_message(text);
    }

    pub fn advance(&self, amount: u64) {
        self.bar.inc(amount);
        let Some(last_line) = &self.last_line else { return };
        let mut last_line = last_line.lock().unwrap_or_else(PoisonError::into_inner);
        if last_line.elapsed() >= PLAIN_INTERVAL {
            *last_line = Instant::now();
            let bar = &self.bar;
            let status = status(bar.position(), bar.length(), bar.elapsed(), self.unit);
            note(format_args!("{}{status}{}", bar.prefix(), bar.message()));
        }
    }

    /// Adds one to `count`, for steps too quick to show each.
    pub fn count(&self, count: &mut u64) {
        const SHOWN_EVERY: u64 = 4096;
        *count += 1;
        if count.is_multiple_of(SHOWN_EVERY) {
            self.advance(SHOWN_EVERY);
        }
    }

    /// Runs something that prints, without the bar getting in its way.
    pub fn suspend<T>(&self, print: impl FnOnce() -> T) -> T {
        self.bar.suspend(print)
    }
}

impl Drop for Progress {
    fn drop(&mut self) {
        self.bar.finish_and_clear();
    }
}

/// Writes one line to stderr, whatever a file's name holds. It does not panic when nobody is reading.
pub fn note(line: impl std::fmt::Display) {
    let _ = writeln!(std::io::stderr(), "{}", escaped(&line.to_string()));
}

/// Tells of what a search had to do without.
pub fn note_faults(faults: &[String]) {
    faults.iter().for_each(|fault| note(format_args!("warning: {fault}")));
}

pub fn shown_loss(loss: Option<f64>) -> String {
    loss.map_or("none".to_owned(), |loss| format!("{loss:.6}"))
}

fn status(done: u64, total: Option<u64>, elapsed: Duration, unit: &str) -> String {
    let rate = done as f64 / elapsed.as_secs_f64();
    let Some(total) = total else {
        return format!("{} {unit}, {}/s", HumanCount(done), HumanCount(rate as u64));
    };
    let counts = format!("{} of {} {unit}", HumanCount(done), HumanCount(total));
    match Duration::try_from_secs_f64(total.saturating_sub(done) as f64 / rate) {
        Ok(left) => {
            format!("{counts}, {}/s, {} left", HumanCount(rate as u64), HumanDuration(left))
        }
        Err(_) => counts,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_status_has_the_rate_and_the_time_left_once_they_are_known() {
        let ten_seconds = Duration::from_secs(10);
        assert_eq!(status(0, Some(9000), ten_seconds, "games"), "0 of 9,000 games");
        assert_eq!(
            status(3000, Some(9000), ten_seconds, "games"),
            "3,000 of 9,000 games, 300/s, 20 seconds left"
        );
    }
}
