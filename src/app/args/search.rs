//! The arguments of the subcommands that search.

use std::time::Duration;

use anyhow::Result;
use clap::value_parser;

use crate::{Engine, Limits, search::MAX_DEPTH};

#[derive(clap::Args)]
pub struct LimitArgs {
    /// Search to this depth
    #[arg(long, value_name = "N", value_parser = value_parser!(u32).range(1..=MAX_DEPTH as i64))]
    depth: Option<u32>,
    /// Search this many nodes
    #[arg(long, value_name = "N", value_parser = value_parser!(u64).range(1..=i64::MAX as u64))]
    nodes: Option<u64>,
    /// Search for this many milliseconds
    #[arg(long, value_name = "MS", value_parser = value_parser!(u32).range(1..))]
    movetime: Option<u32>,
}

impl LimitArgs {
    pub fn or(&self, default: Limits) -> Limits {
        let time = self.movetime.map(|milliseconds| Duration::from_millis(milliseconds.into()));
        let limits = Limits { depth: self.depth, nodes: self.nodes, time, ..Limits::new() };
        if limits == Limits::new() { default } else { limits }
    }
}

#[derive(clap::Args)]
pub struct OptionArgs {
    /// Set a UCI option; may be repeated
    #[arg(long = "option", value_name = "NAME=VALUE", value_parser = assignment)]
    pub options: Vec<(String, String)>,
}

fn assignment(text: &str) -> Result<(String, String), &'static str> {
    // A line break would end the `setoption` command and begin another.
    if text.contains(char::is_control) {
        return Err("it must not hold control characters");
    }
    let (name, value) = text.split_once('=').ok_or("it must have the form NAME=VALUE")?;
    Ok((name.trim().to_owned(), value.trim().to_owned()))
}

impl OptionArgs {
    pub fn apply_to(&self, mut engine: Engine) -> Result<Engine> {
        for (name, value) in &self.options {
            engine.set_option(name, value)?;
        }
        // A level may be put to the test, but a book would answer without a search.
        engine.set_book(None)?;
        Ok(engine)
    }
}

#[derive(clap::Args)]
pub struct ClientArgs {
    /// How much longer than it should need another engine may take to answer
    #[arg(long, value_name = "SECONDS", default_value_t = 10, value_parser = value_parser!(u32).range(1..))]
    timeout: u32,
}

impl ClientArgs {
    pub fn patience(&self) -> Duration {
        Duration::from_secs(self.timeout.into())
    }
}
