use std::io::Write;

use anyhow::Result;

use crate::{
    app::args::EvaluationArgs,
    engine::{bench::Bench, options::MAX_THREADS},
    search::MAX_DEPTH,
};

/// Search a fixed set of positions, and print the node count and the speed
#[derive(clap::Args)]
#[command(after_help = "Example:\n  derakht bench")]
pub struct Args {
    /// How deep to search each position
    #[arg(default_value_t = Bench::DEFAULT.depth, value_parser = clap::value_parser!(u32).range(1..=MAX_DEPTH as i64))]
    depth: u32,
    /// Search threads; the count repeats only with one
    #[arg(long, value_name = "N", default_value_t = 1, value_parser = clap::value_parser!(u16).range(1..=MAX_THREADS as i64))]
    threads: u16,
    #[command(flatten)]
    evaluation: EvaluationArgs,
}

pub fn run(args: &Args, out: &mut dyn Write) -> Result<()> {
    let bench = Bench { threads: args.threads.into(), ..Bench::to_depth(args.depth) };
    Ok(writeln!(out, "{}", bench.run(&args.evaluation.load()?)?)?)
}
