use std::{fs::File, io::Write, path::PathBuf};

use anyhow::{Context, Result, ensure};

use crate::app::{
    args::{Collection, refuse_input_as_output},
    progress::Progress,
    training::games::GameReader,
};

/// Copy the sound games out of damaged files of training data
#[derive(clap::Args)]
#[command(after_help = "Example:\n  derakht salvage damaged.vf --out sound.vf")]
pub struct Args {
    /// Games in viriformat, which are left as they are
    #[arg(value_name = "FILE", required = true)]
    files: Vec<PathBuf>,
    /// The viriformat file to create or append to
    #[arg(long, value_name = "FILE")]
    out: PathBuf,
}

pub fn run(args: &Args, out: &mut dyn Write) -> Result<()> {
    let cannot_read = |path: &PathBuf| format!("cannot read {}", path.display());
    refuse_input_as_output(&args.files, &args.out)?;
    let open = |path| File::open(path).with_context(|| cannot_read(path));
    args.files.iter().try_for_each(|path| open(path).map(drop))?;

    let (mut collection, mut skipped) = (Collection::open(&args.out)?, 0);
    let progress = Progress::open_ended("games");
    for path in &args.files {
        let mut reader = GameReader::new(open(path)?);
        while let Some(game) = reader.next_sound_game().with_context(|| cannot_read(path))? {
            collection.add(&game)?;
            progress.advance(1);
        }
        skipped += reader.skipped_bytes;
    }
    drop(progress);
    let found = collection.finish("Copied", out)?;
    writeln!(out, "Left out {skipped} bytes that belong to no sound game.")?;
    ensure!(found > 0, "the files hold no sound game");
    Ok(())
}
