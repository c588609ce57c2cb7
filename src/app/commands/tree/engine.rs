//! `derakht tree chess --algorithm engine`

use std::io::Write;

use anyhow::{Context, Result, ensure};

use super::{
    Algorithm, Args, Problem,
    finding::{Finding, players},
    onlooker::Interrupted,
};
use crate::{
    Engine, Handle, Limits, Report,
    app::{
        drawing::{EngineRecorder, Units},
        progress::Progress,
        signals::stop_on_interrupt,
    },
    chess::{Game, Position},
    eval::Evaluation,
    game_tree::Chess,
    search::trace::{Event, Tracer},
};

pub fn run(args: &Args, problem: &Problem<Chess>, out: &mut dyn Write) -> Result<()> {
    let (position, depth) = (&problem.game.position, problem.depth);
    ensure!(depth > 0, "the engine needs a --depth of at least 1");
    let handle = stop_on_interrupt()?;
    let units = Units::Pawns(Evaluation::default().scale(position));
    let mut recorder = EngineRecorder::new(args.selection(&problem.line), units);
    let report = search(position, depth, &handle, &mut |event| recorder.record(event))?;
    let (best, nodes) = (report.best(), report.nodes);

    let finding = Finding {
        algorithm: Algorithm::Engine,
        depth,
        values: vec![position.turn().fold_wb(best.value, -best.value)],
        units,
        players: players(&problem.game),
        line: (best.uci(), best.san()),
        nodes,
        leaves: recorder.leaves,
    };

    if let Some(format) = args.draw {
        let picture = recorder.into_picture(best);
        let mut picture = picture.context("there is no legal move, and so no search to draw")?;
        picture.title =
            format!("engine to depth {depth}: {}, after {nodes} nodes", finding.value());
        write!(out, "{}", args.drawing(format, picture))?;
    } else if args.json {
        let mut result = finding.to_json(args);
        result["rules"] = recorder.summary.to_json();
        writeln!(out, "{result:#}")?;
    } else {
        write!(out, "{finding}{}", recorder.summary)?;
    }
    Ok(())
}

pub fn search(position: &Position, depth: u32, handle: &Handle, tracer: Tracer) -> Result<Report> {
    let (mut engine, progress, mut nodes) = (Engine::new()?, Progress::open_ended("nodes"), 0);
    let mut trace = |event: Event| {
        if let Event::Play(Some(_)) = event {
            progress.count(&mut nodes);
        }
        tracer(event);
    };
    engine.game = Game::new(position.clone());
    let mut search = engine.think(Limits::new().depth(depth)).handle(handle);
    search.tracer = Some(&mut trace);
    let report = search.analyse();
    ensure!(!handle.is_stopped(), Interrupted(report.nodes));
    Ok(report)
}
