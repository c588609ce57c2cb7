//! Games in PGN, with all their notes.
//!
//! [`Splitter`] finds where games begin and end, [`GameText::read`] plays their moves, and a [`PgnGame`]
//! displays itself. What is not understood in the main line refuses its game: skipping it could leave
//! another one.

mod ahead;
mod moves;
mod shapes;
mod splitter;
mod tags;
#[cfg(test)]
pub mod testing;
#[cfg(test)]
mod tests;
mod text;
mod writer;

pub use moves::read_moves;
pub use shapes::is_title;
pub use splitter::Splitter;
pub use tags::Tags;
pub use text::GameText;

use shakmaty::Outcome;

use crate::chess::{Move, Position};

#[derive(Clone, Debug)]
pub struct PgnGame {
    pub tags: Tags,
    pub start: Position,
    pub main_line: Variation,
    pub outcome: Outcome,
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Variation {
    /// What comes before the first move.
    pub preface: Vec<Note>,
    pub plies: Vec<Ply>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Ply {
    /// `None` is a null move.
    pub mv: Option<Move>,
    pub notes: Vec<Note>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Note {
    /// A numeric annotation glyph (NAG).
    Glyph(u8),
    Comment(String),
    /// In place of the move that it follows.
    Variation(Variation),
}

impl From<Position> for PgnGame {
    fn from(start: Position) -> Self {
        let (tags, main_line) = Default::default();
        Self { tags, start, main_line, outcome: Outcome::Unknown }
    }
}

impl PgnGame {
    /// The start, and the position after each move of the main line.
    pub fn positions(&self) -> impl Iterator<Item = Position> {
        let mut plies = self.main_line.plies.iter();
        std::iter::successors(Some(self.start.clone()), move |at| Some(plies.next()?.play(at)))
    }

    pub fn last_position(&self) -> Position {
        self.positions().last().expect("there is a start")
    }
}

impl Variation {
    /// The notes that follow the last move, or the preface if there is none.
    pub fn last_notes(&mut self) -> &mut Vec<Note> {
        self.plies.last_mut().map_or(&mut self.preface, |ply| &mut ply.notes)
    }
}

impl Ply {
    pub fn bare(mv: Option<Move>) -> Self {
        Self { mv, notes: Vec::new() }
    }

    pub fn play(&self, position: &Position) -> Position {
        match self.mv {
            Some(mv) => position.after(mv),
            None => position.after_passing().expect("a null move in check is refused"),
        }
    }

    pub fn san(&self, position: &Position) -> String {
        self.mv.map_or("--".to_owned(), |mv| position.san(mv))
    }

    pub fn comments(&self) -> impl Iterator<Item = &str> {
        self.notes.iter().filter_map(|note| match note {
            Note::Comment(text) => Some(text.as_str()),
            _ => None,
        })
    }
}
