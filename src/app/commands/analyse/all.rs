//! `derakht analyse --all`: every position of a file.

use std::io::Write;

use anyhow::{Context, Result, ensure};
use serde_json::{Map, json};

use super::{Analysis, Args};
use crate::{
    Engine, Handle, Report,
    app::{
        files::{Unread, for_each_entry},
        parallel::in_order,
        progress::{Progress, note_faults},
        signals::stop_then_exit_on_interrupt,
    },
    formats::{Entry, Unreadable},
    text::{escaped_json, printable},
};

struct Row {
    number: u64,
    id: Option<String>,
    analysis: Analysis,
    report: Report,
}

pub fn run(args: &Args, out: &mut dyn Write) -> Result<()> {
    let (path, handle) =
        (args.position.file().context("--all needs a file")?, &stop_then_exit_on_interrupt(|| ())?);
    let worker = |_| {
        let mut engine = args.engine()?;
        Ok(move |entry| {
            let mut warnings = Vec::new();
            (analyse(args, &mut engine, entry, &mut warnings, handle), warnings)
        })
    };
    let workers = (0..args.threads.count()).map(worker).collect::<Result<_>>()?;
    let (progress, mut unread, mut rows) =
        (Progress::open_ended("positions"), Unread::new("file's positions"), 0);
    let feed = |offer: &mut dyn FnMut(_) -> _| Ok(for_each_entry(path, offer).map(drop)?);
    in_order(workers, handle, feed, |(row, warnings)| {
        progress.advance(1);
        warnings.into_iter().for_each(|warning| progress.suspend(|| unread.warn(path, warning)));
        progress.suspend(|| match row {
            Ok(row) => {
                rows += 1;
                note_faults(&row.report.faults);
                if args.json { row.write_json(out) } else { row.write(out, rows == 1, args.white) }
            }
            Err(fault) => {
                unread.add(format_args!("{}: {fault:#}", path.display()));
                Ok(())
            }
        })
    })?;
    unread.check()?;
    ensure!(rows > 0, "{} holds no position", path.display());
    Ok(())
}

/// From a clean state, so that the result does not depend on which thread gets the position.
fn analyse(
    args: &Args,
    engine: &mut Engine,
    entry: Entry,
    warnings: &mut Vec<Unreadable>,
    handle: &Handle,
) -> Result<Row> {
    let (number, game) = (entry.number, entry.read(warnings)?);
    engine.new_game();
    let analysis = (args.position.in_game(&game).and_then(|line| args.set_up(engine, line)))
        .with_context(|| format!("position {number}"))?;
    let report = analysis.search(engine, handle, |_| Ok(()))?;
    Ok(Row { number, id: game.tags.known("Event").map(str::to_owned), analysis, report })
}

impl Row {
    fn write_json(&self, out: &mut dyn Write) -> Result<()> {
        let mut object = Map::from_iter([
            ("number".to_owned(), json!(self.number)),
            ("id".to_owned(), json!(self.id)),
        ]);
        object.extend(self.analysis.json(&self.report).as_object().cloned().unwrap_or_default());
        Ok(writeln!(out, "{}", escaped_json(&json!(object).to_string()))?)
    }

    fn write(&self, out: &mut dyn Write, is_first: bool, is_for_white: bool) -> Result<()> {
        let Analysis { view, position, .. } = &self.analysis;
        if is_first {
            let side = if is_for_white { "White" } else { "the side to move" };
            writeln!(out, "Scores are in pawns, for {side}.\n\n{:>6}  {}", "", view.heading())?;
        }
        let mut rows = Vec::new();
        match self.analysis.ending() {
            Some(ending) => writeln!(rows, "{ending}")?,
            None => view.write_rows(&mut rows, &self.report)?,
        }
        let id = self.id.as_deref().map_or(String::new(), |id| format!("  {}", printable(id)));
        writeln!(out, "{:>6}  {}{id}", self.number, position.fen())?;
        Ok(String::from_utf8(rows)?.lines().try_for_each(|row| writeln!(out, "{:8}{row}", ""))?)
    }
}
