//! `derakht tree chess --algorithm engine`

use std::{io::Write, time::Instant};

use anyhow::{Context, Result, ensure};

use super::{
    Algorithm, Args, Problem,
    finding::{Finding, players},
    onlooker::Interrupted,
};
use crate::{
    chess::{Game, Position},
    cli::{common::read_moves, progress::Progress, signals::stop_on_interrupt},
    engine::{Engine, Request},
    game_tree::{Chess, drawing::EngineRecorder, games::Units},
    search::{
        Limits, Outcome, Signals,
        trace::{Event, Tracer},
    },
};

const HOW_TO_READ: &str =
    "This is the last pass of iterative deepening. Each node's scores are its mover's, in pawns.";

pub fn run(args: &Args, problem: &Problem<Chess>, out: &mut dyn Write) -> Result<()> {
    let (position, depth) = (problem.game.position(), problem.depth);
    ensure!(depth > 0, "the engine needs a --depth of at least 1");
    let (mut engine, signals) = (Engine::new()?, stop_on_interrupt()?);
    let (units, line) =
        (Units::Pawns(engine.scale(position)), read_moves(position, &problem.line.join(" "))?);
    let mut recorder = EngineRecorder::new(args.selection(&problem.line), line, units);
    let Outcome { best, nodes } =
        search(&mut engine, position, depth, &signals, &mut |event| recorder.record(event))?;
    let spell = |spelling: fn(&Position, _) -> String| {
        position.along(&best.moves).map(|(position, mv)| spelling(&position, mv)).collect()
    };
    let finding = Finding {
        algorithm: Algorithm::Engine,
        depth,
        values: vec![position.turn().fold_wb(best.score, -best.score)],
        units,
        players: players(&problem.game),
        line: (spell(Position::uci), spell(Position::san)),
        nodes,
        leaves: recorder.leaves,
    };

    if let Some(format) = args.draw {
        let picture = recorder.into_picture(best.score);
        let mut picture = picture.context("there is no legal move, and so no search to draw")?;
        picture.title =
            format!("engine to depth {depth}: {}, after {nodes} nodes", finding.value());
        picture.notes.insert(0, HOW_TO_READ.to_owned());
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

pub fn search(
    engine: &mut Engine,
    position: &Position,
    depth: u32,
    signals: &Signals,
    tracer: Tracer,
) -> Result<Outcome> {
    let limits = Limits { depth: Some(depth), ..Limits::default() };
    let (game, started) = (Game::new(position.clone()), Instant::now());
    let (progress, mut nodes) = (Progress::open_ended("nodes"), 0);
    let outcome = engine.trace(Request::new(&game, limits, signals, &started), &mut |event| {
        if let Event::Play(Some(_)) = event {
            progress.count(&mut nodes);
        }
        tracer(event);
    });
    ensure!(!signals.is_stopped(), Interrupted(outcome.nodes));
    Ok(outcome)
}
