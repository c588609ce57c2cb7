//! `derakht analyse`

use std::io::{self, Write};

use anyhow::{Context, Result, bail};
use serde_json::json;
use shakmaty::{Color, Move};

use super::{
    analyse_report::{View, name},
    common::{read_moves, stop_on_interrupt},
    position_args::PositionArgs,
    progress::note,
    search_args::{LimitArgs, OptionArgs},
};
use crate::{
    Engine, Handle, Limits, Report,
    chess::{Diagram, Position},
    search::MAX_LINES,
};

/// Analyse a position, with a row for each depth
#[derive(clap::Args)]
#[command(
    alias = "analyze",
    after_help = "With no limit, it runs until Ctrl-C.\n\nExamples:\n  derakht analyse --moves e4 e5 Nf3 --depth 18 --lines 3\n  derakht analyse my.pgn --game 2 --at 23b --try Nxe4"
)]
pub struct Args {
    #[command(flatten)]
    position: PositionArgs,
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
    white: bool,
    /// Print the analysis as JSON, once it has ended
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    options: OptionArgs,
}

struct Analysis {
    engine: Engine,
    position: Position,
    limits: Limits,
    tried: Option<Move>,
    /// Whether the side to move has the turn only because the other has passed.
    is_threat: bool,
    view: View,
}

pub fn run(args: &Args, out: &mut dyn Write) -> Result<()> {
    let (mut start, mut moves) = args.position.read()?;
    if args.threat {
        let position = start.after_line(&std::mem::take(&mut moves));
        let in_check =
            || format!("{} is in check, so the threat is to the king", name(position.turn()));
        start = position.after_passing().with_context(in_check)?;
    }
    let mut engine = args.options.own_engine()?;
    engine.set_game(&start.chess(), &start.unpack_line(&moves))?;
    engine.set_option("Contempt", "0")?;
    // Castling is spelt as the position needs, here as in every other command.
    engine.set_option("UCI_Chess960", "false")?;
    if let Some(lines) = args.lines {
        engine.set_option("MultiPV", &lines.to_string())?;
    }
    let position = start.after_line(&moves);
    let (mover, shows_chances) = (position.turn(), engine.shows_chances());
    let analysis = Analysis {
        tried: args.tried.as_deref().map(|text| read_move(&position, text)).transpose()?,
        view: View { mover, side: if args.white { Color::White } else { mover }, shows_chances },
        limits: args.limits.or(Limits::new()),
        is_threat: args.threat,
        engine,
        position,
    };
    if args.json { analysis.write_json(out) } else { analysis.write_table(out) }
}

/// With or without its number.
fn read_move(position: &Position, text: &str) -> Result<Move> {
    match read_moves(position, text)?[..] {
        [mv] => Ok(position.unpack(mv)),
        _ => bail!("--try takes one move"),
    }
}

impl Analysis {
    /// Searches until a limit, Ctrl-C or a failure of `show`.
    fn search(&mut self, mut show: impl FnMut(&Report) -> io::Result<()>) -> Result<Report> {
        let (handle, mut shown) = (Handle(stop_on_interrupt()?), Ok(()));
        let watch = |report: &Report| {
            if let Err(error) = show(report) {
                shown = Err(error);
                handle.stop();
            }
        };
        let search = self.engine.think(self.limits).handle(&handle).on_progress(watch);
        let report = match self.tried {
            Some(mv) => search.analyse_beside(mv)?,
            None => search.play(),
        };
        report.faults.iter().for_each(|fault| note(format_args!("warning: {fault}")));
        Ok(shown.map(|()| report)?)
    }

    fn write_table(mut self, out: &mut dyn Write) -> Result<()> {
        let (position, view) = (&self.position, self.view);
        let (mover, side) = (name(view.mover), name(view.side));
        writeln!(out, "{}\n\n{}", Diagram::of(position), position.fen())?;
        if position.count_moves() == 0 {
            let ending = if position.in_check() { "checkmated" } else { "stalemated" };
            let verb = if self.is_threat { "would be" } else { "is" };
            return Ok(writeln!(out, "{mover} {verb} {ending}.")?);
        }
        let (turn, result) = match self.is_threat {
            true => (format!("If it were {mover}'s turn"), "Threat"),
            false => (format!("{mover} to move"), "Best move"),
        };
        writeln!(out, "{turn}. Scores are in pawns, for {side}.\n\n{}", view.heading())?;
        let report = self.search(|report| view.write_rows(out, report))?;
        let best = report.best();
        writeln!(out, "\n{result}: {} ({})", best.san()[0], view.shown_score(best))?;
        if let Some(tried) = &report.tried {
            writeln!(out, "{}", view.verdict(tried, best))?;
        }
        Ok(())
    }

    fn write_json(mut self, out: &mut dyn Write) -> Result<()> {
        let (mut batches, view) = (Vec::new(), self.view);
        let report = self.search(|report| {
            batches.push(view.json_rows(report));
            Ok(())
        })?;
        let best = report.best();
        let mut analysis = json!({
            "fen": self.position.fen(),
            "best_move": best.uci().first(),
            "best_move_san": best.san().first(),
            "score": view.score_json(best),
            "score_for": name(view.side).to_lowercase(),
            "depth": best.depth,
            "nodes": report.nodes,
            "lines": batches.last().unwrap_or(&Vec::new()),
            "iterations": batches.concat(),
        });
        view.add_chances(&mut analysis, best);
        if let Some(tried) = &report.tried {
            analysis["tried"] = view.tried_json(tried, best);
        }
        if self.is_threat {
            analysis["threat"] = view.move_json(best);
        }
        Ok(writeln!(out, "{analysis:#}")?)
    }
}
