//! The games of a PGN file, or the positions of an EPD file, one at a time.

use std::ops::ControlFlow;

use super::{
    LineError, TextLine, TextLines,
    epd::{self, Record},
    pgn::{GameText, PgnGame, Splitter, Tags, is_title},
};
use crate::text::excerpt;

/// A game or a position. Its moves are not read yet, so it costs little to pass it over.
pub struct Entry {
    /// From 1, through the whole file.
    pub number: u64,
    member: Option<String>,
    text: Text,
}

enum Text {
    Game(Box<GameText>),
    Position(Result<TextLine, LineError>),
}

/// The place of a fault in its file, and its cause.
#[derive(Debug, thiserror::Error)]
#[error("{place}{error}")]
pub struct Unreadable {
    place: String,
    error: LineError,
}

/// Tells the format by the first line that is no title. `member` names the part of an archive that the
/// lines come from, and `number` counts the entries of all its parts.
pub fn read_entries<B>(
    lines: &mut TextLines,
    member: Option<&str>,
    number: &mut u64,
    mut visit: impl FnMut(Entry) -> ControlFlow<B>,
) -> ControlFlow<B> {
    let mut offer = |text| {
        *number += 1;
        visit(Entry { number: *number, member: member.map(str::to_owned), text })
    };
    let mut lines = lines.skip_while(|line| line.as_ref().is_ok_and(is_heading)).peekable();
    if matches!(lines.peek(), Some(Ok(first)) if begins_with_board(first)) {
        (lines.filter(|line| !epd::is_skipped(line))).map(Text::Position).try_for_each(offer)
    } else {
        Splitter::new(lines).try_for_each(|game| offer(Text::Game(Box::new(game))))
    }
}

fn is_heading(line: &TextLine) -> bool {
    let is_plain = !line.text.contains(['[', '{', ';']) && !begins_with_board(line);
    line.is_blank_or_comment() || is_plain && is_title(&line.text)
}

fn begins_with_board(line: &TextLine) -> bool {
    let word = line.text.split_whitespace().next().unwrap_or_default();
    let word = word.trim_start_matches(['"', '“']);
    word.matches('/').count() > 2 && word.chars().all(|c| c == '/' || c.is_ascii_alphanumeric())
}

impl Entry {
    pub fn is_position(&self) -> bool {
        matches!(self.text, Text::Position(_))
    }

    /// `None` for a position, and where a fault has shown already, which may have cost some tags.
    pub fn sound_tags(&self) -> Option<&Tags> {
        match &self.text {
            Text::Game(game) if game.fault.is_none() => Some(&game.tags),
            _ => None,
        }
    }

    /// A position is a game without moves, and its `id` is the event. `warnings` gets what is not
    /// understood, but that the game can do without.
    pub fn read(self, warnings: &mut Vec<Unreadable>) -> Result<PgnGame, Unreadable> {
        let member = self.member.map_or(String::new(), |name| format!("{}, ", excerpt(&name)));
        match self.text {
            Text::Game(text) => {
                let placed =
                    |error| Unreadable { place: format!("{member}game {}, ", self.number), error };
                let mut lesser = Vec::new();
                let game = text.read(&mut lesser).map_err(placed)?;
                warnings.extend(lesser.into_iter().map(placed));
                Ok(game)
            }
            Text::Position(line) => (line.and_then(|line| read_position(&line)))
                .map_err(|error| Unreadable { place: member, error }),
        }
    }
}

fn read_position(line: &TextLine) -> Result<PgnGame, LineError> {
    let record = Record::split(&line.text);
    let mut game = PgnGame::from(record.position().map_err(|error| line.error(error))?);
    record.id().inspect(|id| game.tags.add_if_missing("Event", id));
    Ok(game)
}
