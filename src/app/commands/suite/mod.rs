mod report;

use std::{io::Write, path::PathBuf, time::Duration};

use anyhow::{Context, Result};

use crate::{
    Engine, Handle, Limits,
    app::{
        args::{ClientArgs, LimitArgs, OptionArgs, ThreadArgs},
        client::Client,
        files::{Unread, read_suite},
        parallel::in_order,
        player::Player,
        progress::Progress,
        signals::stop_on_interrupt,
        suite::{Attempt, Problem, Summary},
    },
    text::excerpt,
};

/// Run an EPD test suite, and show how deep each position had to be searched
#[derive(clap::Args)]
#[command(
    after_help = "With no limit, each position gets one second.\n\nExample:\n  derakht suite wac.epd --depth 12"
)]
pub struct Args {
    /// Positions with bm, am or dm operations
    file: PathBuf,
    #[command(flatten)]
    limits: LimitArgs,
    /// Print the results as JSON
    #[arg(long)]
    json: bool,
    /// Test this UCI engine instead of Derakht
    #[arg(long, value_name = "PATH")]
    engine: Option<PathBuf>,
    #[command(flatten)]
    options: OptionArgs,
    #[command(flatten)]
    client: ClientArgs,
    #[command(flatten)]
    threads: ThreadArgs,
}

pub fn run(args: &Args, out: &mut dyn Write) -> Result<()> {
    let (mut problems, (lines, mut errors)) = (Vec::new(), read_suite(&args.file)?);
    for line in lines {
        match Problem::parse(&line) {
            Ok(problem) => problems.push(problem),
            Err(error) => errors.push(error),
        }
    }
    let unread = Unread::of_suite(&args.file, &mut errors, problems.len())?;
    let limits = args.limits.or(Limits::new().time(Duration::from_secs(1)));
    let width = report::id_width(&problems);

    let progress = Progress::new(problems.len() as u64, "positions");
    let mut attempts = Vec::new();
    let solved = solve_all(args, &problems, limits, |attempt| {
        progress.advance(1);
        if !args.json {
            progress.suspend(|| report::write_row(out, &attempt, width, attempts.is_empty()))?;
        }
        attempts.push(attempt);
        Ok(())
    });
    drop(progress);

    // Whatever ended the run, the positions that were finished are reported.
    if !attempts.is_empty() {
        let summary = Summary::new(&attempts, limits.depth);
        if args.json {
            let json = format!("{:#}", report::json(&summary, &attempts, &errors));
            writeln!(out, "{}", crate::text::escaped_json(&json))?;
        } else {
            report::write_summary(out, &summary)?;
        }
    }
    solved.and(unread.check())
}

/// Solves in parallel, and hands over the attempts in the file's order.
fn solve_all<'a>(
    args: &Args,
    problems: &'a [Problem],
    limits: Limits,
    mut each: impl FnMut(Attempt<'a>) -> Result<()>,
) -> Result<()> {
    let handle = &stop_on_interrupt()?;
    let worker = |_| {
        let mut player = start_player(args, handle)?;
        Ok(move |problem: &'a Problem| {
            let failed = || format!("the engine failed at {}", excerpt(&problem.id));
            Attempt::make(problem, &mut player, limits, handle).with_context(failed)
        })
    };
    let workers =
        (0..args.threads.count().min(problems.len())).map(worker).collect::<Result<_>>()?;
    let feed = |offer: &mut dyn FnMut(_) -> _| {
        let _ = problems.iter().try_for_each(offer);
        Ok(())
    };
    in_order(workers, handle, feed, |attempt| each(attempt?))
}

fn start_player(args: &Args, handle: &Handle) -> Result<Player> {
    let Some(path) = &args.engine else {
        return Ok(Player::Own(Box::new(args.options.apply_to(Engine::new()?)?)));
    };
    let start = || {
        let mut client = Client::start(path, args.client.patience(), handle.clone())?;
        args.options.options.iter().try_for_each(|(name, value)| client.set_option(name, value))?;
        anyhow::Ok(Player::Program(Box::new(client)))
    };
    start().with_context(|| format!("cannot use the engine {}", path.display()))
}
