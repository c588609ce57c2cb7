//! `genfens N seed S book PATH`: openings for OpenBench's self-play.

use anyhow::Context;
use std::path::Path;

use anyhow::{Result, bail};

use crate::{
    Engine, Handle,
    app::training::{openings::Openings, selfplay::SelfPlayer},
    uci::output::Output,
};

const FORM: &str = "genfens needs the form: genfens COUNT seed NUMBER book None|PATH";
const MOST_WORDS_IN_PATH: usize = 32;

pub fn run(arguments: &str, engine: &Engine, output: &Output) -> Result<()> {
    let words: Vec<&str> = arguments.split_whitespace().collect();
    let [count, "seed", seed, "book", book @ ..] = &words[..] else { bail!(FORM) };
    let (count, seed): (u64, u64) = count.parse().ok().zip(seed.parse().ok()).context(FORM)?;
    let openings = match book {
        [] | ["None", ..] => Openings::Standard,
        [first, ..] => {
            // The path may have spaces, and OpenBench may add words of the user's own after it.
            let lengths = (1..=book.len().min(MOST_WORDS_IN_PATH)).rev();
            let path =
                lengths.map(|length| book[..length].join(" ")).find(|it| Path::new(it).is_file());
            Openings::read_book(Path::new(path.as_deref().unwrap_or(first)), seed)?
        }
    };
    let mut player = SelfPlayer::judge(&engine.evaluation)?;
    // OpenBench's workers have neighbouring seeds, which this keeps from being related.
    let mut rng = fastrand::Rng::with_seed(seed).fork();
    let fair = std::iter::from_fn(|| player.fair_opening(&openings, &mut rng, &Handle::new()));
    for (_, opening) in (0..count).zip(fair).take_while(|_| !output.is_closed()) {
        output.tell(format_args!("genfens {}", opening.fen()));
    }
    Ok(())
}
