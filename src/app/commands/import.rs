use std::{collections::BTreeMap, io::Write, ops::ControlFlow::Continue, path::PathBuf};

use anyhow::{Result, ensure};

use crate::app::{
    args::{Collection, EvaluationArgs, PgnFiles, refuse_input_as_output},
    progress::Progress,
    training::import::{Importer, Unusable},
};

/// Append the scored games of OpenBench, fastchess or cutechess to a file of training data
#[derive(clap::Args)]
#[command(
    after_help = "Example:\n  derakht import match.pgn more.pgn.bz2 --out games.vf --player Derakht"
)]
pub struct Args {
    /// Games in PGN, plain or in zip, gz, bz2, zst or tar; `-` is standard input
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
    let mut files = PgnFiles::new(&args.files)?;
    refuse_input_as_output(&args.files, &args.out)?;
    let importer =
        Importer { player: args.player.as_deref(), evaluation: &args.evaluation.load()? };
    let (mut collection, mut skipped) = (Collection::open(&args.out)?, BTreeMap::<_, u64>::new());

    let progress = Progress::open_ended("games");
    let imported = files.for_each(&progress, |_, entry, warnings| {
        progress.advance(1);
        let game = match entry.sound_tags().map_or(Ok(()), |tags| importer.check_tags(tags)) {
            Ok(()) => importer.import(&entry.read(warnings)?),
            Err(reason) => Err(reason),
        };
        match game {
            Ok(game) => collection.add(&game)?,
            Err(reason) => *skipped.entry(reason).or_default() += 1,
        }
        Ok(Continue(()))
    });
    drop(progress);

    let games = collection.finish("Imported", out)?;
    for (reason, count) in &skipped {
        writeln!(out, "Skipped {count} {reason}.")?;
    }
    imported.and(files.check())?;
    let has_player = games > 0 || skipped.keys().any(|&reason| reason != Unusable::OtherPlayers);
    ensure!(has_player, files.lack_of_player(args.player.as_deref().unwrap_or_default()));
    Ok(())
}
