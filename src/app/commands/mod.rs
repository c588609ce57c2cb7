//! The subcommands: a file or a folder for each, with its report beside it.

mod analyse;
mod bench;
mod calibrate;
mod complexity;
mod eval;
pub mod genfens;
mod import;
mod learn;
mod matches;
mod perft;
mod play;
mod review;
mod salvage;
mod selfplay;
#[cfg(feature = "spsa")]
mod spsa;
mod suite;
mod train;
mod tree;
mod tune;

use std::io;

use anyhow::Result;

use super::signals::survive_file_size_limit;

// The help lists the hidden ones apart, as the commands for training.
#[derive(clap::Subcommand)]
pub enum Command {
    Play(play::Args),
    Analyse(analyse::Args),
    Review(review::Args),
    Perft(perft::Args),
    Suite(suite::Args),
    Tree(tree::Args),
    Complexity(complexity::Args),
    Bench(bench::Args),
    Eval(eval::Args),
    Learn(learn::Args),
    Match(matches::Args),
    #[command(hide = true)]
    Selfplay(selfplay::Args),
    #[command(hide = true)]
    Import(import::Args),
    #[command(hide = true)]
    Salvage(salvage::Args),
    #[command(hide = true)]
    Tune(tune::Args),
    #[command(hide = true)]
    Train(train::Args),
    #[command(hide = true)]
    Calibrate(calibrate::Args),
    /// Print the search parameters as OpenBench's SPSA input
    #[cfg(feature = "spsa")]
    #[command(hide = true, after_help = "Example:\n  derakht spsa > parameters.txt")]
    Spsa,
}

pub fn execute(command: Command) -> Result<()> {
    survive_file_size_limit();
    let out = &mut io::stdout();
    match command {
        Command::Play(args) => play::run(&args, out),
        Command::Analyse(args) => analyse::run(&args, out),
        Command::Review(args) => review::run(&args, out),
        Command::Perft(args) => perft::run(&args, out),
        Command::Suite(args) => suite::run(&args, out),
        Command::Tree(args) => tree::run(&args, out),
        Command::Complexity(args) => complexity::run(&args, out),
        Command::Bench(args) => bench::run(&args, out),
        Command::Eval(args) => eval::run(&args, out),
        Command::Learn(args) => learn::run(&args, out),
        Command::Match(args) => matches::run(&args, out),
        Command::Selfplay(args) => selfplay::run(&args, out),
        Command::Import(args) => import::run(&args, out),
        Command::Salvage(args) => salvage::run(&args, out),
        Command::Tune(args) => tune::run(&args, out),
        Command::Train(args) => train::run(&args, out),
        Command::Calibrate(args) => calibrate::run(&args, out),
        #[cfg(feature = "spsa")]
        Command::Spsa => spsa::run(out),
    }
}
