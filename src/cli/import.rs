//! `derakht import`

use std::{
    collections::BTreeMap,
    fs::File,
    io::{self, BufRead, BufReader, Read, Write},
    path::{Path, PathBuf},
};

use anyhow::{Context, Result, ensure};
use encoding_rs_io::DecodeReaderBytesBuilder;

use super::{common::EvaluationArgs, game_files::Collection, progress::Progress};
use crate::training::import::{Importer, Unusable};

/// Append the scored games of OpenBench, fastchess or cutechess to a file of training data
#[derive(clap::Args)]
#[command(
    after_help = "Example:\n  derakht import match.pgn more.pgn.bz2 --out games.vf --player Derakht"
)]
pub struct Args {
    /// Games in PGN, plain or bzip2
    #[arg(value_name = "PGN", required = true)]
    files: Vec<PathBuf>,
    /// The viriformat file to create or append to
    #[arg(long, value_name = "FILE")]
    out: PathBuf,
    /// Keep only the scores of the engine with this name
    #[arg(long, value_name = "NAME")]
    player: Option<String>,
    #[command(flatten, next_help_heading = "What played the games")]
    evaluation: EvaluationArgs,
}

pub fn run(args: &Args, out: &mut dyn Write) -> Result<()> {
    let cannot_read = |path: &Path| format!("cannot read {}", path.display());
    // A misspelt name should come to light before anything is appended.
    for path in &args.files {
        path.metadata().with_context(|| cannot_read(path))?;
    }
    let evaluation = &args.evaluation.load()?;
    let mut importer = Importer { player: args.player.as_deref(), evaluation };
    let (mut collection, mut skipped) = (Collection::open(&args.out)?, BTreeMap::<_, u64>::new());

    let progress = Progress::open_ended("games");
    let imported = args.files.iter().try_for_each(|path| {
        let mut reader = pgn_reader::Reader::new(open(path).with_context(|| cannot_read(path))?);
        loop {
            let game = match reader.read_game(&mut importer) {
                Ok(None) => return anyhow::Ok(()),
                Ok(Some(game)) => game,
                Err(error) if error.kind() == io::ErrorKind::InvalidData => {
                    Err(Unusable::Malformed)
                }
                Err(error) => return Err(error).with_context(|| cannot_read(path)),
            };
            match game {
                Ok(game) => collection.add(&game)?,
                Err(reason) => *skipped.entry(reason).or_default() += 1,
            }
            progress.advance(1);
        }
    });
    drop(progress);

    let games = collection.finish("Imported", out)?;
    for (reason, count) in &skipped {
        writeln!(out, "Skipped {count} {reason}.")?;
    }
    imported?;
    ensure!(games > 0 || !skipped.is_empty(), "the files hold no game");
    Ok(())
}

/// The text of a file, whether it is compressed, in UTF-16, or neither.
fn open(path: &Path) -> io::Result<impl Read> {
    let mut file = BufReader::new(File::open(path)?);
    let plain: Box<dyn Read> = if file.fill_buf()?.starts_with(b"BZh") {
        Box::new(bzip2::bufread::MultiBzDecoder::new(file))
    } else {
        Box::new(file)
    };
    Ok(DecodeReaderBytesBuilder::new().utf8_passthru(true).strip_bom(true).build(plain))
}
