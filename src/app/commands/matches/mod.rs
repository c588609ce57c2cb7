//! `derakht match`

mod player;

use std::{ffi::OsString, io::Write, path::PathBuf};

use anyhow::{Context, Result, bail, ensure};
use clap::value_parser;
use serde_json::{Value, json};

use crate::{
    Handle,
    app::{
        args::{ClientArgs, ForceArgs, ThreadArgs, open_for_appending, refuse_one_file},
        files::{GrowingFile, always_a_loss},
        progress::Progress,
        signals::stop_on_interrupt,
        training::{
            matches::{Brain, Contestant, Elo, Match, Records, Sprt, Tally},
            openings::Openings,
        },
    },
    text::excerpt,
};

const DEFAULT_GAMES: u64 = 1000;
const DEFAULT_SPRT: Sprt = Sprt { elo0: 0.0, elo1: 10.0 };
const WIDEST_SPRT: f64 = 1000.0;

/// Play two networks, sets of options or UCI programs against each other
#[derive(clap::Args)]
#[command(
    after_help = "A player is a list with commas: a network file, `embedded`, `heuristic` or a UCI program; UCI \
    options as NAME=VALUE; and nodes=N or movetime=MS.\n\nExamples:\n  derakht match new.nnue old.nnue --sprt\n  \
    derakht match Contempt=20,nodes=5000 --games 200\n  derakht match embedded stockfish,Hash=64 --movetime 100 --pgn games.pgn"
)]
pub struct Args {
    /// The player whose result is given
    a: OsString,
    /// Its opponent
    #[arg(default_value = "embedded")]
    b: OsString,
    /// How many games to play, rounded up to whole pairs [default: 1000, or until --sprt decides]
    #[arg(long, value_name = "N", value_parser = value_parser!(u64).range(1..=u32::MAX.into()))]
    games: Option<u64>,
    /// Nodes for each move [default: 10000, unless there is a --movetime]
    #[arg(long, value_name = "N", value_parser = value_parser!(u64).range(1..))]
    nodes: Option<u64>,
    /// Milliseconds for each move
    #[arg(long, value_name = "MS", value_parser = value_parser!(u32).range(1..))]
    movetime: Option<u32>,
    /// Start from the positions in this EPD or PGN file [default: random openings]
    #[arg(long, value_name = "FILE")]
    openings: Option<PathBuf>,
    /// Stop when it is clear which of two gains in Elo is the nearer [default: 0 10]
    #[arg(long, value_name = "ELO", num_args = 0..=2, value_delimiter = ',', allow_negative_numbers = true)]
    sprt: Option<Vec<f64>>,
    /// Append the games to this file of training data
    #[arg(long, value_name = "FILE")]
    out: Option<PathBuf>,
    /// Write the games as PGN
    #[arg(long, value_name = "FILE")]
    pgn: Option<PathBuf>,
    #[command(flatten)]
    force: ForceArgs,
    /// Decides the openings [default: random]
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
    /// Print the result as JSON
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    client: ClientArgs,
    #[command(flatten)]
    threads: ThreadArgs,
}

pub fn run(args: &Args, out: &mut dyn Write) -> Result<()> {
    let sprt = args.sprt.as_deref().map(read_sprt).transpose()?;
    let seed = args.seed.unwrap_or_else(|| fastrand::u64(..));
    let book = args.openings.as_deref().map(|path| Openings::read_book(path, seed));
    let mut openings = book.unwrap_or(Ok(Openings::Standard))?;
    openings.shuffle(seed);
    let handle = stop_on_interrupt()?;
    let contestants = args.contestants(&handle)?;
    let mut pgn = args.pgn_file()?;
    let mut writer =
        args.out.as_deref().map(|path| open_for_appending(path, |_| ())).transpose()?;

    let pairs =
        args.games.or(sprt.is_none().then_some(DEFAULT_GAMES)).map(|games| games.div_ceil(2));
    let contest =
        Match { contestants, openings: &openings, seed, most_pairs: pairs.unwrap_or(u64::MAX) };
    // Players on the clock must not have to share their cores.
    let threads_each = contest.contestants.iter().map(player::threads).fold(1, usize::max);
    let pool = args.threads.pool_for_jobs(threads_each)?;
    let progress =
        pairs.map_or_else(|| Progress::open_ended("games"), |n| Progress::new(2 * n, "games"));
    let mut tally = Tally::default();
    let records = Records { training: writer.as_mut(), pgn: pgn.as_mut() };
    let played = contest.run(&mut tally, records, (&pool, &handle), |tally| {
        let ratio = sprt.map(|sprt| format!(", LLR {:.2}", sprt.log_likelihood_ratio(tally)));
        progress.remark(format!(", Elo {}{}", tally.elo(), ratio.unwrap_or_default()));
        progress.advance(2);
        sprt.is_none_or(|sprt| sprt.verdict(tally).is_none())
    });
    drop(progress);
    let saved = pgn.map(GrowingFile::finish).transpose();

    let printed = match args.json {
        true => writeln!(out, "{:#}", to_json(&tally, sprt)),
        false => print(&tally, sprt, out),
    };
    played?;
    saved?;
    Ok(printed?)
}

impl Args {
    fn contestants(&self, handle: &Handle) -> Result<[Contestant; 2]> {
        let read = |text: &OsString| {
            player::read(text, self, handle).with_context(|| {
                format!("cannot use the player {}", excerpt(&text.to_string_lossy()))
            })
        };
        let [mut a, mut b] = [read(&self.a)?, read(&self.b)?];
        ensure!(
            self.out.is_none() || [&a, &b].iter().all(|it| matches!(it.brain, Brain::Own(_))),
            "--out is for training data, which another program's games are not; --pgn writes them"
        );
        if a.name == b.name {
            a.name += " (A)";
            b.name += " (B)";
        }
        Ok([a, b])
    }

    fn pgn_file(&self) -> Result<Option<GrowingFile>> {
        let Some(path) = &self.pgn else { return Ok(None) };
        refuse_one_file(&[("--pgn", &self.pgn), ("--out", &self.out)])?;
        let output = self.force.output(path, self.openings.as_slice(), always_a_loss)?;
        Ok(Some(GrowingFile::new(output, String::new())?))
    }
}

fn read_sprt(numbers: &[f64]) -> Result<Sprt> {
    match *numbers {
        [] => Ok(DEFAULT_SPRT),
        [elo0, elo1] if -WIDEST_SPRT <= elo0 && elo0 < elo1 && elo1 <= WIDEST_SPRT => {
            Ok(Sprt { elo0, elo1 })
        }
        _ => bail!("--sprt takes two gains within {WIDEST_SPRT} Elo of zero, the lower one first"),
    }
}

fn print(tally: &Tally, sprt: Option<Sprt>, out: &mut dyn Write) -> std::io::Result<()> {
    let ([lost, drawn, won], games) = (tally.games, 2 * tally.pair_count());
    writeln!(out, "Games: {games}, of which A won {won}, drew {drawn} and lost {lost}")?;
    writeln!(out, "Pairs by A's points, from 0 to 2: {:?}", tally.pairs)?;
    writeln!(out, "Elo: {}", tally.elo())?;
    let Some(sprt @ Sprt { elo0, elo1 }) = sprt else { return Ok(()) };
    let verdict = match sprt.verdict(tally) {
        Some(true) => format!("passed, as A's gain is nearer {elo1} than {elo0}"),
        Some(false) => format!("failed, as A's gain is nearer {elo0} than {elo1}"),
        None => format!("undecided between {elo0} and {elo1}"),
    };
    let (ratio, bound) = (sprt.log_likelihood_ratio(tally), Sprt::bound());
    writeln!(out, "SPRT: {verdict} (LLR {ratio:.2}, bounds ±{bound:.2})")
}

fn to_json(tally: &Tally, sprt: Option<Sprt>) -> Value {
    let ([losses, draws, wins], Elo { value, error }) = (tally.games, tally.elo());
    json!({
        "games": 2 * tally.pair_count(),
        "wins": wins,
        "draws": draws,
        "losses": losses,
        "pentanomial": tally.pairs,
        "score": tally.score().0,
        "elo": value,
        "error": error,
        "sprt": sprt.map(|sprt| json!({
            "elo0": sprt.elo0,
            "elo1": sprt.elo1,
            "llr": sprt.log_likelihood_ratio(tally),
            "bound": Sprt::bound(),
            "passed": sprt.verdict(tally),
        })),
    })
}
