//! A game's tags and tokens, as they are gathered, and the limits on them.

use std::fmt::Display;

use shakmaty::Outcome;

use super::Tags;
use crate::{chess::spellings::is_like_a_move, formats::LineError};

const LARGEST_GAME: usize = 4 << 20;
const MOST_TAGS: usize = 1000;
const DEEPEST_VARIATION: usize = 200;

pub enum Token {
    Word(String),
    Comment(String),
    Open,
    Close,
}

#[derive(Default)]
pub struct GameText {
    pub tags: Tags,
    /// The first one that shows without playing the moves.
    pub fault: Option<LineError>,
    pub(super) warnings: Vec<LineError>,
    /// Each with the number of its line.
    pub(super) tokens: Vec<(usize, Token)>,
    /// The result that ends the moves.
    pub(super) outcome: Option<Outcome>,
    pub(super) first_line: usize,
    /// Comments after the result do not count.
    pub(super) last_line: usize,
    pub(super) has_moves: bool,
    /// Only the last game of a file can be.
    pub(super) may_be_cut_off: bool,
    pub(super) open_variations: usize,
    /// The line of the outermost one.
    opened_on: usize,
    /// The index and the line of the last tag that came after a gap.
    last_paragraph: (usize, usize),
    bytes: usize,
}

impl GameText {
    /// Whether another move 1 would be that of another game.
    pub(super) fn is_past_first_move(&self) -> bool {
        let is_move = |(_, token): &&_| matches!(token, Token::Word(word) if is_like_a_move(word));
        self.open_variations == 0 && self.tokens.iter().filter(is_move).nth(1).is_some()
    }

    /// One line says enough of each cause.
    pub(super) fn warn(&mut self, line: usize, cause: impl Display) {
        let warning = LineError::new(line, cause);
        let is_new = self.warnings.last().is_none_or(|last| last.cause != warning.cause);
        if is_new && self.has_room(line, warning.cause.len()) {
            self.warnings.push(warning);
        }
    }

    pub(super) fn fail(&mut self, line: usize, cause: impl Display) {
        self.fault.get_or_insert_with(|| LineError::new(line, cause));
    }

    /// Whether that much more may be kept.
    pub(super) fn has_room(&mut self, line: usize, bytes: usize) -> bool {
        if self.bytes == 0 {
            self.first_line = line;
        }
        self.bytes = self.bytes.saturating_add(bytes + 1);
        if self.bytes > LARGEST_GAME {
            self.fail(line, format_args!("the game is longer than {} MiB", LARGEST_GAME >> 20));
        }
        self.bytes <= LARGEST_GAME
    }

    pub(super) fn push(&mut self, line: usize, token: Token, bytes: usize) {
        if !matches!(token, Token::Comment(_)) {
            (self.has_moves, self.last_line) = (true, line);
        }
        if self.has_room(line, bytes) && self.fault.is_none() {
            self.tokens.push((line, token));
        }
    }

    pub(super) fn open_variation(&mut self, line: usize) {
        match self.open_variations {
            0 => self.opened_on = line,
            depth @ DEEPEST_VARIATION => {
                self.fail(line, format_args!("variations nest more than {depth} deep"));
            }
            _ => {}
        }
        self.open_variations += 1;
        self.push(line, Token::Open, 0);
    }

    pub(super) fn add_tag(&mut self, line: usize, name: String, value: String, is_after_gap: bool) {
        if is_after_gap {
            self.last_paragraph = (self.tags.0.len(), line);
        }
        if self.tags.0.len() == MOST_TAGS {
            self.fail(line, format_args!("the game has more than {MOST_TAGS} tags"));
        } else if self.has_room(line, name.len() + value.len()) {
            self.tags.0.push((name, value));
        }
        self.last_line = line;
    }

    /// A tag that repeats one from before a gap shows that the next game began at that gap.
    pub(super) fn split_off_head(&mut self, name: &str) -> Option<Self> {
        let (index, line) = self.last_paragraph;
        self.tags.0[..index].iter().find(|(other, _)| other.eq_ignore_ascii_case(name))?;
        let mut next = Self::default();
        for (name, value) in self.tags.0.split_off(index) {
            next.add_tag(line, name, value, false);
        }
        // The fault may lie among the tags that have moved.
        next.fault = self.fault.take_if(|fault| fault.number > line);
        Some(next)
    }

    /// `None` if there was nothing but comments.
    pub(super) fn finish(mut self) -> Option<Self> {
        if self.open_variations > 0 {
            self.fail(self.opened_on, "a ( is never closed");
        }
        (self.has_moves || !self.tags.0.is_empty() || self.fault.is_some()).then_some(self)
    }
}
