use std::{
    io::Write,
    path::{Path, PathBuf},
    time::Instant,
};

use anyhow::{Context, Result, bail, ensure};
use indicatif::HumanCount;

use crate::{
    app::{
        args::{ClientArgs, ThreadArgs, read_moves, read_position},
        client::Client,
        files::{Unread, read_suite},
        perft::{
            Counter, Statistics, Table,
            against::{Comparison, Difference},
            suite::{self, Case},
        },
        progress::{Progress, note},
        signals::stop_on_interrupt,
    },
    chess::{
        Move, Position,
        perft::{self, MAX_DEPTH},
    },
    text::printable,
};

/// Shallower counts are over before a table has been cleared.
const FIRST_HASHED_DEPTH: u32 = 5;
const DEFAULT_MEBIBYTES: usize = 64;

/// Count the leaves of the move tree, to test a move generator
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  derakht perft 6\n  derakht perft 4 startpos \"e2e4 e7e5\" --against ./my-engine\n  derakht perft --suite perft/classic.epd"
)]
pub struct Args {
    /// Plies to count
    #[arg(required_unless_present = "suite", value_parser = clap::value_parser!(u32).range(..=i64::from(MAX_DEPTH)))]
    depth: Option<u32>,
    /// The position, in quotes [default: startpos]
    fen: Option<String>,
    /// Moves to play first, as one argument
    moves: Option<String>,
    /// Size of the table of counted subtrees; 0 turns it off [default: 64]
    #[arg(long, value_name = "MIB")]
    hash: Option<usize>,
    /// For each depth, count captures, en passants, castles, promotions, checks and checkmates
    #[arg(long, conflicts_with = "against")]
    stats: bool,
    /// Find the first position where this UCI engine's `go perft` differs
    #[arg(long, value_name = "ENGINE")]
    against: Option<PathBuf>,
    /// Check the counts in a file instead
    #[arg(long, value_name = "FILE", conflicts_with_all = ["depth", "stats", "against"])]
    suite: Option<PathBuf>,
    /// With --suite, leave out counts above this
    #[arg(long, value_name = "N", conflicts_with = "depth")]
    max_nodes: Option<u64>,
    #[command(flatten)]
    client: ClientArgs,
    #[command(flatten)]
    threads: ThreadArgs,
}

pub fn run(args: &Args, out: &mut (dyn Write + Send)) -> Result<()> {
    let start = read_position(args.fen.as_deref().unwrap_or_default())?;
    let moves = read_moves(&start, args.moves.as_deref().unwrap_or_default())?;
    let position = start.after_line(&moves);
    let depth = args.depth.unwrap_or(0);
    perft::check_depth(&position, depth)?;

    let is_worth_hashing =
        !args.stats && args.depth.is_none_or(|depth| depth >= FIRST_HASHED_DEPTH);
    let table = match args.hash.unwrap_or(if is_worth_hashing { DEFAULT_MEBIBYTES } else { 0 }) {
        0 => None,
        size => {
            Some(Table::new(size).with_context(|| format!("cannot make a table of {size} MiB"))?)
        }
    };
    let counter = Counter { table: table.as_ref(), is_parallel: args.threads.count() > 1 };
    args.threads.pool()?.install(|| match (&args.suite, &args.against) {
        (Some(file), _) => check_suite(file, args.max_nodes.unwrap_or(u64::MAX), counter, out),
        (_, Some(engine)) => compare(args, engine, (&start, &moves), counter, out),
        _ if args.stats => statistics(&position, depth, out),
        _ => divide(&position, depth, counter, out),
    })
}

fn divide(position: &Position, depth: u32, counter: Counter, out: &mut dyn Write) -> Result<()> {
    let (started, progress) =
        (Instant::now(), Progress::new(position.count_moves() as u64, "moves"));
    let total = perft::divide(
        position,
        depth,
        |at, depth| counter.leaves(at, depth),
        |mv, count| -> Result<()> {
            progress.advance(1);
            Ok(progress.suspend(|| writeln!(out, "{} {count}", position.uci(mv)))?)
        },
    )?;
    drop(progress);
    writeln!(out, "\n{total}")?;
    let seconds = started.elapsed().as_secs_f64();
    note(format!(
        "{} leaves in {seconds:.3} s, {:.0} million a second",
        HumanCount(total),
        total as f64 / seconds / 1e6
    ));
    Ok(())
}

fn statistics(position: &Position, last_depth: u32, out: &mut dyn Write) -> Result<()> {
    let row = |cells: [String; 7]| cells.map(|cell| format!(" {cell:>12}")).concat();
    writeln!(out, "depth{}", row(Statistics::NAMES.map(String::from)))?;
    for depth in 1..=last_depth {
        let progress = Progress::new(position.count_moves() as u64, "moves");
        let below =
            position.legal_moves().into_iter().map(|mv| Statistics::below(position, mv, depth));
        let sum: Statistics = below.inspect(|_| progress.advance(1)).sum();
        drop(progress);
        writeln!(out, "{depth:>5}{}", row(sum.0.map(|count| count.to_string())))?;
    }
    Ok(())
}

fn compare(
    args: &Args,
    engine: &Path,
    (start, moves): (&Position, &[Move]),
    counter: Counter,
    out: &mut dyn Write,
) -> Result<()> {
    let last_depth =
        args.depth.filter(|&depth| depth > 0).context("--against needs a depth of at least 1")?;
    let interrupt = stop_on_interrupt()?;
    let failed = || format!("cannot compare with {}", engine.display());
    let client =
        &mut Client::start(engine, args.client.patience(), interrupt).with_context(failed)?;
    let mut comparison = Comparison { client, counter, start };
    // The shallowest difference is the easiest to understand.
    for depth in 1..=last_depth {
        if let Some(difference) = comparison.compare(moves, depth).with_context(failed)? {
            write_difference(start, &difference, out)?;
            bail!("the move generators differ at depth {depth}");
        }
        note(format!("Depth {depth} agrees."));
    }
    Ok(writeln!(out, "No difference to depth {last_depth}.")?)
}

fn write_difference(start: &Position, difference: &Difference, out: &mut dyn Write) -> Result<()> {
    let Difference { path, missing, extra, totals } = difference;
    let position = start.after_line(path);
    let moves: Vec<String> = path.iter().map(|&mv| start.uci(mv)).collect();
    writeln!(out, "Position: {}", position.fen())?;
    writeln!(out, "Moves: {}", if moves.is_empty() { "(none)".into() } else { moves.join(" ") })?;
    for (label, moves) in [("Missing", missing), ("Extra", extra)] {
        if !moves.is_empty() {
            writeln!(out, "{label}: {}", moves.join(" "))?;
        }
    }
    if let Some((ours, theirs)) = totals {
        writeln!(
            out,
            "The engine counted {theirs} here instead of {ours}, though it lists the right moves."
        )?;
        writeln!(out, "Look at how it takes moves back, hashes or adds up.")?;
    }
    Ok(())
}

fn check_suite(file: &Path, max_nodes: u64, counter: Counter, out: &mut dyn Write) -> Result<()> {
    let (lines, overlong) = read_suite(file)?;
    let (cases, errors) = suite::parse(&lines);
    let unread = Unread::of_suite(file, &mut [overlong, errors].concat(), cases.len())?;
    let progress = Progress::new(cases.len() as u64, "positions");
    let [mut passed, mut failed, mut skipped] = [0; 3];
    for Case { name, position, counts } in &cases {
        let counts: Vec<_> = counts.iter().filter(|&&(_, count)| count <= max_nodes).collect();
        let wrong = |position: &Position| {
            counts.iter().find_map(|&&(depth, expected)| match counter.count(position, depth) {
                Ok(count) if count == expected => None,
                Ok(count) => Some(format!("depth {depth} has {count} leaves, not {expected}")),
                Err(error) => Some(error.to_string()),
            })
        };
        let deepest = counts.iter().map(|&&(depth, _)| depth).max();
        let (tally, verdict, detail) = match (position, deepest) {
            (None, _) => (&mut skipped, "skipped", "a side has more than 16 men".to_owned()),
            (_, None) => (&mut skipped, "skipped", "every count is above --max-nodes".to_owned()),
            (Some(position), Some(depth)) => match wrong(position) {
                None => (&mut passed, "ok", format!("to depth {depth}")),
                Some(fault) => (&mut failed, "FAILED", format!("{fault}, in {}", position.fen())),
            },
        };
        *tally += 1;
        progress.advance(1);
        progress.suspend(|| writeln!(out, "{verdict} {}: {detail}", printable(name)))?;
    }
    drop(progress);
    writeln!(out, "\n{passed} passed, {failed} failed, {skipped} skipped")?;
    ensure!(failed == 0, "{failed} of the positions have a wrong count");
    unread.check()
}
