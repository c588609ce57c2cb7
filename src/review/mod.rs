//! Where a game went wrong. `docs/review.md` gives the method.

mod annotate;
mod assessment;
mod cause;
mod course;
mod groups;
mod judgement;
mod lessons;
mod material;
mod page;
mod practice;
mod puzzles;
mod reviewer;
mod searcher;
mod summary;
mod tally;
#[cfg(test)]
mod testing;
mod verdict;

pub use annotate::annotate;
pub use cause::Cause;
pub use judgement::{Judgement, win_chance};
pub use page::{page_end, page_game, page_start, page_summary};
pub use practice::{Exercise, add_exercises};
pub use puzzles::Puzzles;
pub use reviewer::review;
pub use searcher::{DEFAULT_LIMITS, Searcher, Searchers, engine};
pub use summary::{Moment, Record, Row, Summary};
pub use tally::{Figures, rounded};
pub use verdict::Verdict;

use std::path::Path;

use shakmaty::Color;

use crate::{Score, formats::pgn::PgnGame, text::printable};

pub struct Review {
    pub game: PgnGame,
    /// Of the start, for White, like the next.
    pub start_score: Score,
    pub start_chance: f64,
    /// One for each ply of the main line.
    pub moves: Vec<Verdict>,
    /// None until [`add_exercises`].
    pub exercises: Vec<Exercise>,
}

/// Where a game comes from.
#[derive(Clone, Default)]
pub struct Origin {
    pub file: String,
    /// How many files were named before it, if there are several.
    pub earlier_files: Option<usize>,
    /// The game's, in its file.
    pub number: u64,
}

impl Origin {
    /// What a page's address calls the game: `5`, or `2.5` if it is in the second file.
    pub fn id(&self) -> String {
        match self.earlier_files {
            None | Some(0) => self.number.to_string(),
            Some(files) => format!("{}.{}", files + 1, self.number),
        }
    }

    /// What a person calls it: `5`, or among several files `5 of club.pgn`.
    pub fn name(&self) -> String {
        match self.earlier_files.and(Path::new(&self.file).file_name()) {
            Some(file) => format!("{} of {}", self.number, printable(&file.to_string_lossy())),
            None => self.number.to_string(),
        }
    }
}

impl Review {
    /// A side's moves with their plies, but for null moves.
    fn moves_of(&self, color: Color) -> impl Iterator<Item = (usize, &Verdict)> {
        self.moves
            .iter()
            .enumerate()
            .filter(move |(_, mv)| mv.mover() == color && mv.played.is_some())
    }

    pub fn figures(&self, color: Color) -> Figures {
        let mut tally = tally::Tally::default();
        tally.add_game(&self.moves_of(color).map(|(_, mv)| mv).collect::<Vec<_>>());
        tally.figures()
    }

    pub fn player(&self, color: Color) -> &str {
        self.game.tags.player(color).unwrap_or(color.fold_wb("White", "Black"))
    }

    /// The event and the date, as far as they are known.
    pub fn occasion(&self) -> String {
        let known = ["Event", "Date"].iter().filter_map(|name| self.game.tags.known(name));
        known.map(|value| value.trim_end_matches(".??")).collect::<Vec<_>>().join(", ")
    }
}
