//! Exercises with a clear answer, as an EPD suite.

use shakmaty::Color;

use super::{Origin, Review};
use crate::text::printable;

/// A position is forgotten when another takes its slot, so that memory does not grow.
const SLOTS: usize = 1 << 14;

pub struct Puzzles {
    /// The keys of those so far, since a player may go wrong in one position again and again.
    seen: Vec<u64>,
    pub count: usize,
}

impl Default for Puzzles {
    fn default() -> Self {
        Self { seen: vec![0; SLOTS], count: 0 }
    }
}

impl Puzzles {
    /// The lines of a game's new puzzles.
    pub fn add(&mut self, origin: &Origin, review: &Review) -> String {
        let players = [Color::White, Color::Black].map(|side| review.player(side)).join(" - ");
        let mut lines = String::new();
        for exercise in &review.exercises {
            let marked = &review.moves[exercise.ply];
            let (before, fen, key) = (&marked.before, marked.before.fen(), marked.before.key());
            let Some((answers, remark)) = exercise.clear_answers().zip(marked.remark()) else {
                continue;
            };
            if std::mem::replace(&mut self.seen[key as usize % SLOTS], key) == key {
                continue;
            }
            self.count += 1;
            lines += &format!(
                "{} bm {}; id {}; c0 {}; c1 {}; hmvc {}; fmvn {};\n",
                fen.split(' ').take(4).collect::<Vec<_>>().join(" "),
                answers.join(" "),
                quoted(&format!("game {}, move {}", origin.name(), before.move_number())),
                quoted(&players),
                quoted(&format!("{} {remark}", marked.name())),
                before.halfmoves(),
                before.fullmoves(),
            );
        }
        lines
    }
}

/// EPD has no escapes, and many readers end an operation at any semicolon.
fn quoted(text: &str) -> String {
    format!("\"{}\"", printable(text).replace(['"', '“', '”', '\\'], "'").replace(';', ","))
}
