//! `derakht analyse`

use std::{
    io::{self, Write},
    time::Instant,
};

use anyhow::Result;
use serde_json::{Value, json};

use super::{
    common::{read_moves, read_position, stop_on_interrupt},
    search_args::{LimitArgs, OptionArgs, score_json},
};
use crate::{
    chess::{Diagram, Game, Position},
    engine::{ReportedScore, Request},
    eval::Scale,
    search::{Bound, Limits, Line, MAX_LINES, Observer, Progress, Signals},
};

/// Analyse a position, with a row for each depth
#[derive(clap::Args)]
#[command(
    alias = "analyze",
    after_help = "With no limit, it runs until Ctrl-C.\n\nExample:\n  derakht analyse --moves e4 e5 Nf3 --depth 18 --lines 3"
)]
pub struct Args {
    /// The position, quoted or not [default: the start position]
    fen: Vec<String>,
    /// Moves to play first, in SAN or UCI notation
    #[arg(long, value_name = "MOVE", num_args = 1..)]
    moves: Vec<String>,
    #[command(flatten)]
    limits: LimitArgs,
    /// How many of the best moves to show
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=MAX_LINES as i64))]
    lines: Option<u16>,
    /// Print the analysis as JSON, once it has ended
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    options: OptionArgs,
}

pub fn run(args: &Args, out: &mut (dyn Write + Send)) -> Result<()> {
    let mut game = Game::new(read_position(&args.fen.join(" "))?);
    read_moves(game.position(), &args.moves.join(" "))?.into_iter().for_each(|mv| game.play(mv));
    let position = game.position();
    let mut engine = args.options.own_engine()?;
    if let Some(lines) = args.lines {
        engine.set_option("MultiPV", lines.to_string().as_bytes())?;
    }
    engine.set_option("Contempt", b"0")?;
    let scale = engine.scale(position);
    let signals = &*stop_on_interrupt()?;
    let limits = args.limits.or(Limits::default());
    let request =
        Request { game: &game, limits, root_moves: &[], signals, stopwatch: &Instant::now() };

    if args.json {
        let mut rows = JsonRows { position, scale, rows: Vec::new(), last_batch: 0 };
        let outcome = engine.search(request, &mut rows);
        let best_move = outcome.best.moves.first();
        let analysis = json!({
            "fen": position.fen(),
            "best_move": best_move.map(|&mv| position.uci(mv)),
            "best_move_san": best_move.map(|&mv| position.san(mv)),
            "score": score_json(ReportedScore::new(outcome.best.score, scale)),
            "depth": outcome.best.depth,
            "nodes": outcome.nodes,
            "lines": rows.rows[rows.last_batch..],
            "iterations": rows.rows,
        });
        return Ok(writeln!(out, "{analysis:#}")?);
    }

    let mover = position.turn().fold_wb("White", "Black");
    writeln!(out, "{}\n\n{}", Diagram::of(position), position.fen())?;
    if position.count_moves() == 0 {
        let ending = if position.in_check() { "checkmated" } else { "stalemated" };
        return Ok(writeln!(out, "{mover} is {ending}.")?);
    }
    writeln!(out, "{mover} to move. Scores are in pawns, for {mover}.\n")?;
    writeln!(out, "depth    score        nodes  seconds  line")?;
    let mut rows = TextRows { position, scale, out, signals, written: Ok(()) };
    let best = engine.search(request, &mut rows).best;
    rows.written?;
    Ok(writeln!(
        out,
        "\nBest move: {} ({})",
        position.san(best.moves[0]),
        shown_score(&best, scale)
    )?)
}

fn shown_score(line: &Line, scale: Scale) -> String {
    let bound = match line.bound {
        Bound::Lower => "≥",
        Bound::Upper => "≤",
        Bound::Exact => "",
    };
    match ReportedScore::new(line.score, scale) {
        ReportedScore::Centipawns(0) => format!("{bound}0.00"),
        ReportedScore::Centipawns(value) => format!("{bound}{:+.2}", f64::from(value) / 100.0),
        ReportedScore::Mate(moves) => format!("{bound}#{moves}"),
    }
}

struct TextRows<'a> {
    position: &'a Position,
    scale: Scale,
    out: &'a mut (dyn Write + Send),
    signals: &'a Signals,
    written: io::Result<()>,
}

impl Observer for TextRows<'_> {
    fn lines(&mut self, progress: &Progress) {
        let (nodes, seconds) = (progress.nodes, progress.elapsed.as_secs_f64());
        for (index, line) in progress.lines.iter().enumerate() {
            let (score, moves) =
                (shown_score(line, self.scale), self.position.numbered_san(&line.moves));
            let written = match index {
                0 => writeln!(
                    self.out,
                    "{:>5} {score:>8} {nodes:>12} {seconds:>8.2}  {moves}",
                    line.depth
                ),
                _ => writeln!(self.out, "{score:>14}{:24}{moves}", ""),
            };
            if written.is_err() {
                self.written = written;
                return self.signals.stop();
            }
        }
    }
}

struct JsonRows<'a> {
    position: &'a Position,
    scale: Scale,
    rows: Vec<Value>,
    /// Where the rows of the latest iteration begin.
    last_batch: usize,
}

impl Observer for JsonRows<'_> {
    fn lines(&mut self, progress: &Progress) {
        self.last_batch = self.rows.len();
        self.rows.extend((1..).zip(progress.lines).map(|(rank, line)| {
            json!({
                "depth": line.depth,
                "rank": rank,
                "score": score_json(ReportedScore::new(line.score, self.scale)),
                "exact": line.bound == Bound::Exact,
                "nodes": progress.nodes,
                "time_ms": progress.elapsed.as_millis() as u64,
                "moves": line.moves.iter().map(|&mv| self.position.uci(mv)).collect::<Value>(),
                "san": self.position.numbered_san(&line.moves),
            })
        }));
    }
}
