//! The games that a command is given, and what went wrong in reading them.

use std::{
    collections::BTreeSet,
    ops::ControlFlow::{self, Break, Continue},
    path::{Path, PathBuf},
};

use anyhow::{Result, ensure};
use shakmaty::Color;

use crate::{
    app::{
        files::{ReadError, STANDARD_INPUT, Unread, for_each_entry},
        progress::Progress,
    },
    formats::{Entry, Unreadable},
    text::excerpt,
};

const MOST_NAMES: usize = 20;

pub struct PgnFiles<'a> {
    paths: &'a [PathBuf],
    pub unread: Unread,
    /// The highest number of a game that has been come to.
    pub games: u64,
    /// The first players' names, and one more to show that there are more.
    names: BTreeSet<String>,
}

impl<'a> PgnFiles<'a> {
    /// A misspelt name should come to light before any work is done.
    pub fn new(paths: &'a [PathBuf]) -> Result<Self> {
        for path in paths.iter().filter(|&path| path != STANDARD_INPUT) {
            path.metadata().map_err(|cause| ReadError { path: path.clone(), cause })?;
        }
        Ok(Self { paths, unread: Unread::new("games or files"), games: 0, names: BTreeSet::new() })
    }

    /// `visit` may add warnings, and breaks to leave a file. Its error ends all reading, unless that
    /// is an [`Unreadable`].
    pub fn for_each(
        &mut self,
        progress: &Progress,
        mut visit: impl FnMut(&'a Path, Entry, &mut Vec<Unreadable>) -> Result<ControlFlow<()>>,
    ) -> Result<()> {
        for path in self.paths {
            let read = for_each_entry(path, |entry| {
                if entry.is_position() {
                    let fault = format!("{} holds positions, not games", path.display());
                    progress.suspend(|| self.unread.add(fault));
                    return Break(Ok(()));
                }
                let names = entry.sound_tags().into_iter();
                let names = names.flat_map(|tags| Color::ALL.map(|color| tags.player(color)));
                for name in names.flatten() {
                    if self.names.len() <= MOST_NAMES {
                        self.names.insert(excerpt(name));
                    }
                }
                self.games = self.games.max(entry.number);
                let mut warnings = Vec::new();
                let visited = visit(path, entry, &mut warnings);
                for warning in warnings {
                    progress.suspend(|| self.unread.warn(path, warning));
                }
                match visited.map_err(anyhow::Error::downcast::<Unreadable>) {
                    Ok(flow) => flow.map_break(Ok),
                    Err(Ok(fault)) => {
                        progress
                            .suspend(|| self.unread.add(format!("{}: {fault}", path.display())));
                        Continue(())
                    }
                    Err(Err(error)) => Break(Err(error)),
                }
            });
            match read {
                Ok(flow) => flow.break_value().unwrap_or(Ok(()))?,
                Err(error) => progress.suspend(|| self.unread.add(error)),
            }
        }
        Ok(())
    }

    pub fn check(&self) -> Result<()> {
        self.unread.check()?;
        ensure!(self.games > 0, "the files hold no game");
        Ok(())
    }

    pub fn lack_of_player(&self, name: &str) -> String {
        let listed: Vec<&str> = self.names.iter().map(String::as_str).take(MOST_NAMES).collect();
        let names = match self.names.len() {
            0 => "no game names its players".to_owned(),
            1..=MOST_NAMES => format!("the players are {}", listed.join(", ")),
            _ => format!("the players are {} and more", listed.join(", ")),
        };
        format!("no game is by {}: {names}", excerpt(name))
    }
}
