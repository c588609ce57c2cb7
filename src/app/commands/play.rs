use std::{
    io::{self, BufRead, IsTerminal, Write},
    sync::mpsc,
    thread,
    time::Duration,
};

use anyhow::{Result, ensure};
use clap::value_parser;
use shakmaty::{Color, KnownOutcome, Outcome};

use crate::{
    Engine, Handle, Limits,
    app::{args::PositionArgs, files::STANDARD_INPUT, signals::on_interrupt},
    chess::{Diagram, Game, Move, Position},
    engine::{level, options::DEFAULTS},
    formats::pgn::{PgnGame, Ply},
    text::{decode, printable},
};

const HELP: &str = "Type a move such as e4, Nf3, O-O or e8=Q, or hint, undo, resign or quit.";
const HINT: Limits = Limits::new().nodes(300_000);
/// A level is limited by nodes. This only spares a slow machine.
const LONGEST_THOUGHT: Duration = Duration::from_secs(10);

/// Play a game against the engine
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  derakht play --elo 1200\n  derakht play --black e4 c5")]
pub struct Args {
    /// The engine's level, from 500 to 3200
    #[arg(long, value_name = "N", default_value_t = DEFAULTS.elo, value_parser = value_parser!(i32).range(level::WEAKEST as i64..=level::STRONGEST as i64))]
    elo: i32,
    /// Take the black men
    #[arg(long)]
    black: bool,
    #[command(flatten)]
    position: PositionArgs,
}

struct Sitting<'a> {
    engine: Engine,
    start: Position,
    moves: Vec<Move>,
    /// How many of them the person has typed, and so may take back.
    typed: usize,
    person: Color,
    /// Stopped by an interrupt, which ends the game as `quit` does.
    handle: Handle,
    /// `None` at their end, and after an interrupt.
    lines: mpsc::Receiver<Option<String>>,
    out: &'a mut dyn Write,
}

pub fn run(args: &Args, out: &mut dyn Write) -> Result<()> {
    let is_piped = args.position.file().is_some_and(|path| path == STANDARD_INPUT);
    ensure!(!is_piped, "standard input is for your moves, so the position cannot come from it");
    let (start, moves) = args.position.read()?;
    let (mut engine, person) = (Engine::new()?, Color::from_white(!args.black));
    engine.set_level(Some(args.elo as u32))?;
    let (handle, lines) = listen()?;
    writeln!(out, "You have {person}, against Derakht at {}.\n{HELP}", args.elo)?;
    let mut sitting = Sitting { engine, start, moves, typed: 0, person, handle, lines, out };
    let outcome = sitting.play()?;

    let mut game = PgnGame { outcome, ..sitting.start.into() };
    game.main_line.plies = sitting.moves.into_iter().map(|mv| Ply::bare(Some(mv))).collect();
    game.tags.add_if_missing("Event", "derakht play");
    game.tags.add_if_missing(person.fold_wb("White", "Black"), "You");
    game.tags.add_if_missing(person.fold_wb("Black", "White"), "Derakht");
    game.tags.add_if_missing(person.fold_wb("BlackElo", "WhiteElo"), &args.elo.to_string());
    Ok(write!(out, "\n{game}")?)
}

/// The lines come by a thread, since an interrupt does not end a wait for one.
fn listen() -> Result<(Handle, mpsc::Receiver<Option<String>>)> {
    let (sender, lines) = mpsc::sync_channel(1);
    let waker = sender.clone();
    let handle = on_interrupt(move |handle| {
        handle.stop();
        _ = waker.try_send(None);
    })?;
    thread::Builder::new().spawn(move || {
        let typed = io::stdin().lock().split(b'\n').map_while(Result::ok);
        typed.map(|line| Some(decode(&line))).chain([None]).try_for_each(|line| sender.send(line))
    })?;
    Ok((handle, lines))
}

impl Sitting<'_> {
    fn play(&mut self) -> io::Result<Outcome> {
        while !self.handle.is_stopped() {
            self.engine.game = Game::after(&self.start, &self.moves);
            let position = self.engine.game.position().clone();
            let outcome = self.engine.outcome();
            if outcome.is_some() || position.turn() == self.person {
                writeln!(self.out, "\n{}\n", Diagram::of(&position, self.person))?;
            }
            if let Some(outcome) = outcome {
                writeln!(self.out, "{}", ending(&position))?;
                return Ok(outcome.into());
            } else if position.turn() != self.person {
                let limits = Limits::new().time(LONGEST_THOUGHT);
                let mv = self.engine.think(limits).handle(&self.handle).play().best().pv[0];
                writeln!(self.out, "Derakht plays {}", position.numbered_san(&[mv]))?;
                self.moves.push(mv);
            } else if let Some(outcome) = self.ask(&position)? {
                return Ok(outcome);
            }
        }
        Ok(Outcome::Unknown)
    }

    /// Takes lines until one changes the game, or ends it.
    fn ask(&mut self, position: &Position) -> io::Result<Option<Outcome>> {
        loop {
            write!(self.out, "{} ", position.move_number()).and_then(|()| self.out.flush())?;
            let Ok(Some(line)) = self.lines.recv() else {
                return writeln!(self.out).map(|()| Some(Outcome::Unknown));
            };
            let line = line.trim_start_matches('\u{feff}').trim();
            if !io::stdin().is_terminal() {
                writeln!(self.out, "{}", printable(line))?;
            }
            let reply = match line.to_lowercase().as_str() {
                "" | "help" | "?" => HELP.to_owned(),
                "quit" | "exit" => return Ok(Some(Outcome::Unknown)),
                "resign" => return Ok(Some(KnownOutcome::from_winner(Some(!self.person)).into())),
                "hint" => {
                    let report = self.engine.think(HINT).handle(&self.handle).analyse();
                    format!("Try {}.", report.best().san()[0])
                }
                "undo" if self.typed == 0 => "You have made no move to take back.".to_owned(),
                "undo" => {
                    self.moves.truncate(self.moves.len() - 2);
                    self.typed -= 1;
                    return Ok(None);
                }
                _ => match position.read_move(line) {
                    Ok(mv) => {
                        self.moves.push(mv);
                        self.typed += 1;
                        return Ok(None);
                    }
                    Err(error) => {
                        format!("{}.\n{HELP}", error.without_position().trim_end_matches(','))
                    }
                },
            };
            writeln!(self.out, "{reply}")?;
        }
    }
}

fn ending(position: &Position) -> &'static str {
    match position {
        _ if position.is_checkmate() => "Checkmate.",
        _ if position.is_stalemate() => "Stalemate.",
        _ if position.is_insufficient_material() => "A draw: neither side can mate.",
        _ if position.is_fifty_move_draw() => "A draw by the fifty-move rule.",
        _ => "A draw by repetition.",
    }
}
