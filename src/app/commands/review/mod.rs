mod choice;
mod json;
mod results;
mod tables;

use std::{
    io::Write,
    ops::ControlFlow::{Break, Continue},
    path::{Path, PathBuf},
    sync::{Mutex, PoisonError},
};

use anyhow::{Result, bail, ensure};
use rayon::prelude::*;

use crate::{
    Engine, Handle, Report,
    app::{
        args::{ForceArgs, LimitArgs, OptionArgs, PgnFiles, ThreadArgs, refuse_one_file},
        files::{STANDARD_INPUT, for_each_entry},
        progress::{Progress, note_faults},
        signals::stop_then_exit_on_interrupt,
    },
    formats::{Entry, pgn::PgnGame},
    review::{self, Origin, Searcher, Searchers},
};
use choice::GameChoice;
use results::Results;

/// Find the inaccuracies, mistakes, blunders and missed mates in games
#[derive(clap::Args)]
#[command(
    after_help = "A limit is for each position, and is 60,000 nodes if none is given. A verdict is checked with four \
    times as much.\n\nExample:\n  derakht review my.pgn --player carlsen --out notes.pgn --html review.html --puzzles my.epd"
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
    /// Write a page to step through in a browser, and to retry the marked moves on
    #[arg(long, value_name = "PAGE")]
    html: Option<PathBuf>,
    /// Write the positions of marked moves as a test suite, where the answer is clear
    #[arg(long, value_name = "EPD")]
    puzzles: Option<PathBuf>,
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
    refuse_one_file(&args.output_flags())?;
    let mut results = Results::begin(args, out)?;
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
    fn output_flags(&self) -> [(&str, &Option<PathBuf>); 3] {
        [("--out", &self.out), ("--html", &self.html), ("--puzzles", &self.puzzles)]
    }

    fn outputs(&self) -> impl Iterator<Item = &PathBuf> {
        self.output_flags().into_iter().flat_map(|(_, path)| path)
    }

    /// A pipe does not say which file it comes from. So if there is one, an output that holds the
    /// `first` game to be reviewed is taken for an input.
    fn refuse_piped_input_as_output(&self, first: &PgnGame) -> Result<()> {
        let has_pipe = self.files.iter().any(|path| path == STANDARD_INPUT || !path.is_file());
        let is_first = |entry: Entry| {
            entry.sound_tags() == Some(&first.tags)
                && entry.read(&mut Vec::new()).is_ok_and(|game| game.main_line == first.main_line)
        };
        for path in self.outputs().filter(|_| has_pipe) {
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

/// An engine for each thread of the pool that it is used in.
struct Engines<'a> {
    engines: Vec<Mutex<Engine>>,
    handle: &'a Handle,
    progress: &'a Progress,
}

impl Searchers for Engines<'_> {
    fn run_all<Job: Send, Found: Send>(
        &self,
        jobs: Vec<Job>,
        work: impl Fn(&mut Searcher, Job) -> Option<Found> + Sync,
    ) -> Option<Vec<Found>> {
        let on_search = &|report: &Report| {
            note_faults(&report.faults);
            self.progress.advance(1);
        };
        let run = |job| {
            let engine = self.engines[rayon::current_thread_index().unwrap_or(0)].lock();
            let engine = &mut engine.unwrap_or_else(PoisonError::into_inner);
            work(&mut Searcher { engine, handle: self.handle, on_search }, job)
        };
        jobs.into_par_iter().with_max_len(1).map(run).collect()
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
    let engine = |_| Ok(Mutex::new(args.options.apply_to(review::engine(limits)?)?));
    let engines = (0..threads).map(engine).collect::<Result<_>>()?;
    let engines = &Engines { engines, handle, progress: &progress };
    let review_game = |(origin, game): (Origin, PgnGame)| {
        let side = args.choice.side(&game.tags);
        let mut review = review::review(game, limits, engines)?;
        if args.html.is_some() || args.puzzles.is_some() {
            review = review::add_exercises(review, side, limits, engines)?;
        }
        Some((origin, review))
    };
    let mut review_batch = |batch: Vec<(Origin, PgnGame)>| {
        let Some((first, game)) = batch.first() else { return Ok(()) };
        if results.count == 0 && args.force.force {
            args.refuse_piped_input_as_output(game)?;
        }
        progress.remark(format!(", at game {}", first.number));
        let reviews: Vec<_> = pool.install(|| batch.into_par_iter().map(review_game).collect());
        let add = |(origin, review)| progress.suspend(|| results.add(&origin, &review));
        reviews.into_iter().flatten().try_for_each(add)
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
            let earlier_files =
                args.files.iter().position(|it| it == path).filter(|_| args.files.len() > 1);
            let file = path.to_string_lossy().into_owned();
            batch.push((Origin { file, earlier_files, number }, entry.read(warnings)?));
        }
        if batch.len() == threads {
            review_batch(std::mem::take(&mut batch))?;
        }
        Ok(Continue(()))
    })?;
    review_batch(batch).and_then(|()| check_interrupt())
}
