mod all;
mod report;

use std::{
    io::{self, Write},
    time::Duration,
};

use anyhow::{Context, Result, bail};
use serde_json::{Value, json};
use shakmaty::{Color, Move};

use crate::{
    Engine, Handle, Limits, Report,
    app::{
        args::{LimitArgs, OptionArgs, PositionArgs, ThreadArgs, read_moves},
        progress::note_faults,
        signals::stop_on_interrupt,
    },
    chess::{self, Diagram, Game, Position},
    search::MAX_LINES,
};
use report::{View, loss, name};

/// Analyse a position, with a row for each depth
#[derive(clap::Args)]
#[command(
    alias = "analyze",
    after_help = "With no limit, it runs until Ctrl-C, or with --all for a second on each position.\n\nExamples:\n  derakht analyse e4 e5 Nf3 --depth 18 --lines 3\n  derakht analyse my.pgn --game 2 --at 23b --try Nxe4\n  derakht analyse positions.epd --all --depth 12 --json",
    mut_arg("threads", |arg| arg.help("Threads to search with [default: 1], or with --all, positions to search at once [default: one for each core]"))
)]
pub struct Args {
    #[command(flatten)]
    pub position: PositionArgs,
    /// Analyse each position or game of the file
    #[arg(long, conflicts_with = "game")]
    all: bool,
    #[command(flatten)]
    limits: LimitArgs,
    /// How many of the best moves to show
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=MAX_LINES as i64))]
    lines: Option<u16>,
    /// Search this move beside the best one, and show what it loses and why
    #[arg(long = "try", value_name = "MOVE")]
    tried: Option<String>,
    /// Show what the opponent would do if it were their turn
    #[arg(long, conflicts_with = "tried")]
    threat: bool,
    /// Give scores for White, instead of for the side to move
    #[arg(long)]
    pub white: bool,
    /// Print the analysis as JSON, once it has ended; with --all, one object a line
    #[arg(long)]
    pub json: bool,
    #[command(flatten)]
    options: OptionArgs,
    #[command(flatten)]
    pub threads: ThreadArgs,
}

/// What is to be searched, and how it is shown.
pub struct Analysis {
    pub position: Position,
    limits: Limits,
    tried: Option<Move>,
    /// Whether the side to move has the turn only because the other has passed.
    is_threat: bool,
    pub view: View,
}

pub fn run(args: &Args, out: &mut dyn Write) -> Result<()> {
    if args.all {
        return all::run(args, out);
    }
    let (line, mut engine) = (args.position.read()?, args.engine()?);
    if let Some(threads) = args.threads.threads {
        engine.set_option("Threads", &threads.to_string())?;
    }
    let analysis = args.set_up(&mut engine, line)?;
    let mut search = |show: &mut dyn FnMut(&Report) -> io::Result<()>| {
        let report = analysis.search(&mut engine, &stop_on_interrupt()?, show)?;
        note_faults(&report.faults);
        anyhow::Ok(report)
    };
    let Analysis { position, view, .. } = &analysis;
    if args.json {
        let mut iterations = Vec::new();
        let mut object = analysis.json(&search(&mut |report| {
            iterations.extend(view.json_rows(report));
            Ok(())
        })?);
        object["iterations"] = json!(iterations);
        return Ok(writeln!(out, "{object:#}")?);
    }
    writeln!(out, "{}\n\n{}", Diagram::of(position, shakmaty::Color::White), position.fen())?;
    if let Some(ending) = analysis.ending() {
        return Ok(writeln!(out, "{ending}")?);
    }
    let (mover, side) = (name(view.mover), name(view.side));
    let (turn, result) = match args.threat {
        true => (format!("If it were {mover}'s turn"), "Threat"),
        false => (format!("{mover} to move"), "Best move"),
    };
    writeln!(out, "{turn}. Scores are in pawns, for {side}.\n\n{}", view.heading())?;
    let report = search(&mut |report| view.write_rows(out, report))?;
    let best = report.best();
    writeln!(out, "\n{result}: {} ({})", best.san()[0], view.shown_score(best))?;
    Ok(report.tried.iter().try_for_each(|tried| writeln!(out, "{}", view.verdict(tried, best)))?)
}

impl Args {
    pub fn engine(&self) -> Result<Engine> {
        let mut engine = self.options.apply_to(Engine::new()?)?;
        engine.set_option("Contempt", "0")?;
        // Castling is spelt as the position needs, here as in every other command.
        engine.set_option("UCI_Chess960", "false")?;
        if let Some(lines) = self.lines {
            engine.set_option("MultiPV", &lines.to_string())?;
        }
        Ok(engine)
    }

    /// Gives the engine the position that `moves` lead to.
    pub fn set_up(
        &self,
        engine: &mut Engine,
        (mut start, mut moves): (Position, Vec<chess::Move>),
    ) -> Result<Analysis> {
        if self.threat {
            let position = start.after_line(&std::mem::take(&mut moves));
            let in_check =
                || format!("{} is in check, so the threat is to the king", name(position.turn()));
            start = position.after_passing().with_context(in_check)?;
        }
        engine.game = Game::after(&start, &moves);
        let position = engine.game.position().clone();
        let (mover, shows_chances) = (position.turn(), engine.settings.shows_wdl);
        let time = self.all.then_some(Duration::from_secs(1));
        Ok(Analysis {
            tried: self.tried.as_deref().map(|text| read_move(&position, text)).transpose()?,
            view: View {
                mover,
                side: if self.white { Color::White } else { mover },
                shows_chances,
            },
            limits: self.limits.or(Limits { time, ..Limits::new() }),
            is_threat: self.threat,
            position,
        })
    }
}

/// With or without its number.
fn read_move(position: &Position, text: &str) -> Result<Move> {
    match read_moves(position, text)?[..] {
        [mv] => Ok(position.unpack(mv)),
        _ => bail!("--try takes one move"),
    }
}

impl Analysis {
    /// Searches until a limit, the handle or a failure of `show` ends that.
    pub fn search(
        &self,
        engine: &mut Engine,
        handle: &Handle,
        mut show: impl FnMut(&Report) -> io::Result<()>,
    ) -> Result<Report> {
        let mut shown = Ok(());
        let watch = |report: &Report| {
            if let Err(error) = show(report) {
                shown = Err(error);
                handle.stop();
            }
        };
        let search = engine.think(self.limits).handle(handle).on_progress(watch);
        let report = match self.tried {
            Some(mv) => search.analyse_beside(mv)?,
            None => search.play(),
        };
        Ok(shown.map(|()| report)?)
    }

    /// Why there is nothing to search, if there is no legal move.
    pub fn ending(&self) -> Option<String> {
        let ending = if self.position.in_check() { "checkmated" } else { "stalemated" };
        let verb = if self.is_threat { "would be" } else { "is" };
        let mover = name(self.view.mover);
        (self.position.count_moves() == 0).then(|| format!("{mover} {verb} {ending}."))
    }

    pub fn json(&self, report: &Report) -> Value {
        let (best, view) = (report.best(), self.view);
        let mut analysis = json!({
            "fen": self.position.fen(),
            "best_move": best.uci().first(),
            "best_move_san": best.san().first(),
            "score": view.score(best),
            "score_for": name(view.side).to_lowercase(),
            "depth": best.depth,
            "nodes": report.nodes,
            "lines": if self.ending().is_some() { Vec::new() } else { view.json_rows(report) },
        });
        view.add_chances(&mut analysis, best);
        if let Some(tried) = &report.tried {
            analysis["tried"] = view.move_json(tried);
            analysis["tried"]["loss"] = json!(loss(tried, best));
        }
        if self.is_threat {
            analysis["threat"] = view.move_json(best);
        }
        analysis
    }
}
