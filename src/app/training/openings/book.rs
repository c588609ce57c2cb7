//! Books of openings: positions in EPD, or lines in PGN.

use std::{
    collections::HashSet,
    ops::ControlFlow::{Break, Continue},
    path::Path,
};

use anyhow::{Result, bail, ensure};
use fastrand::Rng;

use super::is_playable;
use crate::{app::files::for_each_entry, chess::Position, formats::Unreadable};

const MOST_POSITIONS: usize = 100_000;

/// The different positions from which a game can be played.
pub fn read(path: &Path, rng: &mut Rng) -> Result<Vec<Position>> {
    let mut sample = Sample { kept: Vec::new(), size: MOST_POSITIONS, offered: 0, rng };
    let read = for_each_entry(path, |entry| {
        let read = || Ok::<_, Unreadable>(entry.read(&mut Vec::new())?.last_position());
        sample.offer(read).map_or_else(Break, Continue)
    });
    if let Break(fault) = read.map_err(|error| error.cause)? {
        bail!(fault);
    }
    let (mut positions, mut seen) = (sample.kept, HashSet::new());
    positions.retain(|position| is_playable(position) && seen.insert(position.key()));
    ensure!(!positions.is_empty(), "it has no position to play from");
    Ok(positions)
}

/// Gives all that is offered the same chance to be kept (reservoir sampling).
struct Sample<'a, T> {
    kept: Vec<T>,
    size: usize,
    offered: usize,
    rng: &'a mut Rng,
}

impl<T> Sample<'_, T> {
    /// Only what is kept is read.
    fn offer<E>(&mut self, read: impl FnOnce() -> Result<T, E>) -> Result<(), E> {
        self.offered += 1;
        if self.kept.len() < self.size {
            self.kept.push(read()?);
        } else if let Some(replaced) = self.kept.get_mut(self.rng.usize(..self.offered)) {
            *replaced = read()?;
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_sample_is_drawn_from_the_whole_book() {
        let rng = &mut Rng::with_seed(1);
        let mut sample = Sample { kept: Vec::new(), size: 1000, offered: 0, rng };
        (0..100_000).try_for_each(|number| sample.offer(|| Ok::<_, ()>(number))).unwrap();
        for quarter in 0..4 {
            let count = sample.kept.iter().filter(|&&n| n / 25_000 == quarter).count();
            assert!((200..300).contains(&count), "{count}");
        }
    }
}
