mod choice;
mod report;

use std::{
    io::{self, Write},
    ops::ControlFlow::{Break, Continue},
    path::{Path, PathBuf},
    sync::{Mutex, PoisonError},
};

use anyhow::{Result, bail, ensure};
use rayon::prelude::*;
use shakmaty::Color;

use crate::{
    Handle, Report,
    app::{
        args::{ForceArgs, LimitArgs, OptionArgs, PgnFiles, ThreadArgs, refuse_one_file},
        files::{STANDARD_INPUT, always_a_loss, for_each_entry, loss_unless, seal},
        progress::{Progress, note_faults},
        signals::stop_then_exit_on_interrupt,
    },
    formats::{Entry, pgn::PgnGame},
    review::{self, Probe},
};
use choice::GameChoice;
use report::{Results, Source};

/// Find the inaccuracies, mistakes, blunders and missed mates in games
#[derive(clap::Args)]
#[command(
    after_help = "A limit is for each position, and is 100,000 nodes if none is given. A verdict is checked with four \
    times as much.\n\nExample:\n  derakht review my.pgn --player carlsen --out notes.pgn --html review.html"
)]
pub struct Args {
    /// Games in PGN, plain or in zip, gz, bz2, zst or tar; `-` is standard input
    #[arg(value_name = "FILE", required = true)]
    files: Vec<PathBuf>,
    #[command(flatten)]
    choice: GameChoice,
    #[command(flatten)]
    limits: LimitArgs,
    /// Write the games with the review's notes
    #[arg(long, value_name = "PGN")]
    out: Option<PathBuf>,
    /// Write a page to step through in a browser
    #[arg(long, value_name = "PAGE")]
    html: Option<PathBuf>,
    #[command(flatten)]
    force: ForceArgs,
    /// Print JSON instead of the tables
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    options: OptionArgs,
    #[command(flatten)]
    threads: ThreadArgs,
}

pub fn run(args: &Args, out: &mut dyn Write) -> Result<()> {
    let mut files = PgnFiles::new(&args.files)?;
    let handle = stop_then_exit_on_interrupt(|| ())?;
    let output = |path, loss: fn(&Path) -> _| args.force.output(path, &args.files, loss);
    let notes = args.out.as_deref().map(|path| output(path, always_a_loss)).transpose()?;
    let page = args.html.as_deref().map(|path| output(path, loss_of_page)).transpose()?;
    refuse_one_file(("--out", &args.out), ("--html", &args.html))?;
    let mut results = Results::begin(out, args.json, notes, page)?;
    let reviewed = review_all(args, &handle, &mut files, &mut results);
    let count = results.count;
    reviewed.and(results.finish(files.unread.count)).and(files.check())?;
    args.choice.check_numbers(files.games)?;
    match &args.choice.player {
        Some(name) if count == 0 => bail!(args.choice.lack_of_player(name, &files)),
        _ => Ok(()),
    }
}

impl Args {
    /// A pipe does not say which file it comes from. So if there is one, an output that holds the
    /// `first` game to be reviewed is taken for an input.
    fn refuse_piped_input_as_output(&self, first: &PgnGame) -> Result<()> {
        let has_pipe = self.files.iter().any(|path| path == STANDARD_INPUT || !path.is_file());
        let is_first = |entry: Entry| {
            entry.sound_tags() == Some(&first.tags)
                && entry.read(&mut Vec::new()).is_ok_and(|game| game.main_line == first.main_line)
        };
        for path in [&self.out, &self.html].into_iter().flatten().filter(|_| has_pipe) {
            let found =
                for_each_entry(path, |it| if is_first(it) { Break(()) } else { Continue(()) });
            ensure!(
                !matches!(found, Ok(Break(()))),
                "{} holds a game that is being read, and would be overwritten",
                path.display()
            );
        }
        Ok(())
    }
}

/// Takes a game for each thread at a time, so that memory does not grow with the files.
fn review_all(
    args: &Args,
    handle: &Handle,
    files: &mut PgnFiles,
    results: &mut Results,
) -> Result<()> {
    let (pool, limits) = (args.threads.pool()?, args.limits.or(review::DEFAULT_LIMITS));
    let (threads, progress) = (pool.current_num_threads(), Progress::open_ended("searches"));
    let on_search = |report: &Report| {
        note_faults(&report.faults);
        progress.advance(1);
    };
    let engine = |_| Ok(Mutex::new(args.options.apply_to(review::engine(limits)?)?));
    let engines: Vec<_> = (0..threads).map(engine).collect::<Result<_>>()?;
    let search = |probe: Probe| {
        let engine = engines[rayon::current_thread_index().unwrap_or(0)].lock();
        probe.run(&mut engine.unwrap_or_else(PoisonError::into_inner), handle, on_search)
    };
    let search_all =
        |probes: Vec<Probe>| probes.into_par_iter().with_max_len(1).map(search).collect();
    let mut review_batch = |batch: Vec<(Source, PgnGame)>| {
        let Some((first, game)) = batch.first() else { return Ok(()) };
        if results.count == 0 && args.force.force {
            args.refuse_piped_input_as_output(game)?;
        }
        progress.remark(format!(", at game {}", first.number));
        let review = |(source, game)| Some((source, review::review(game, limits, search_all)?));
        let reviews: Vec<_> = pool.install(|| batch.into_par_iter().map(review).collect());
        reviews.into_iter().flatten().try_for_each(|(source, review)| {
            let bottom = args.choice.side(&review.game.tags).unwrap_or(Color::White);
            progress.suspend(|| results.add(source, &review, bottom))
        })
    };
    let check_interrupt = || {
        ensure!(!handle.is_stopped(), "interrupted; the games that were finished are kept");
        Ok(())
    };
    let mut batch = Vec::new();
    files.for_each(&progress, |path: &Path, entry, warnings| {
        check_interrupt()?;
        let number = entry.number;
        if args.choice.is_past(number) {
            return Ok(Break(()));
        } else if args.choice.includes(&entry) {
            batch.push((Source { path, number }, entry.read(warnings)?));
        }
        if batch.len() == threads {
            review_batch(std::mem::take(&mut batch))?;
        }
        Ok(Continue(()))
    })?;
    review_batch(batch).and_then(|()| check_interrupt())
}

fn loss_of_page(path: &Path) -> io::Result<Option<String>> {
    Ok(loss_unless(seal::is_sealed(path)?, "a page made by Derakht, finished and unchanged"))
}
