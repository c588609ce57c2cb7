//! A game in PGN's export format.

use std::fmt;

use super::{Note, PgnGame, Tags, Variation, shapes, tags::escaped};
use crate::chess::Position;

const LINE_WIDTH: usize = 79;
/// What PGN allows.
const LONGEST_LINE: usize = 255;
/// At the start of a line, these would begin an escape or a tag.
const LINE_SIGNS: [char; 2] = ['%', '['];
/// The tags that every game must begin with, and their values when unknown.
const ROSTER: [(&str, &str); 7] = [
    ("Event", "?"),
    ("Site", "?"),
    ("Date", "????.??.??"),
    ("Round", "?"),
    ("White", "?"),
    ("Black", "?"),
    ("Result", "*"),
];

impl fmt::Display for PgnGame {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for (name, value) in self.complete_tags().0 {
            writeln!(f, "[{name} \"{}\"]", escaped(&value))?;
        }
        let mut words = Vec::new();
        add_variation(&mut words, &self.main_line, &self.start);
        words.push(self.outcome.to_string());

        let mut column = LINE_WIDTH;
        for word in words {
            let fits = column + 1 + word.len() <= LINE_WIDTH && !word.contains('\n');
            write!(f, "{}{word}", if fits { ' ' } else { '\n' })?;
            column = if fits {
                column + 1 + word.len()
            } else {
                word.len() - word.rfind('\n').map_or(0, |end| end + 1)
            };
        }
        f.write_str("\n\n")
    }
}

impl PgnGame {
    /// The game's own tags, and those that a GUI needs to open it.
    fn complete_tags(&self) -> Tags {
        let mut others = self.tags.0.clone();
        // Other programs are stricter about this one.
        let is_sound_fen = |name: &str| name == "FEN" && self.tags.known(name).is_some();
        others.retain(|(name, _)| !name.eq_ignore_ascii_case("FEN") || is_sound_fen(name));
        let roster = ROSTER.map(|(name, unknown)| {
            let index = others.iter().position(|(other, _)| other.eq_ignore_ascii_case(name));
            let value = index.map_or(unknown.to_owned(), |index| others.remove(index).1);
            let is_result = name == "Result" && shapes::outcome(&value).is_some();
            (name.to_owned(), if is_result { self.outcome.to_string() } else { value })
        });
        let mut tags = Tags(roster.into_iter().chain(others).collect());
        if self.start.castles().mode().is_chess960() {
            tags.add_if_missing("Variant", "Chess960");
        }
        if self.start.fen() != Position::default().fen() {
            tags.add_if_missing("SetUp", "1");
            tags.add_if_missing("FEN", &self.start.fen());
        }
        tags
    }
}

fn add_variation(words: &mut Vec<String>, variation: &Variation, start: &Position) {
    add_notes(words, &variation.preface, start);
    let (mut position, mut is_resumed) = (start.clone(), true);
    for ply in &variation.plies {
        let san = ply.san(&position);
        words.push(match is_resumed || position.turn().is_white() {
            true => format!("{} {san}", position.move_number()),
            false => san,
        });
        add_notes(words, &ply.notes, &position);
        is_resumed = !ply.notes.is_empty();
        position = ply.play(&position);
    }
}

fn add_notes(words: &mut Vec<String>, notes: &[Note], before: &Position) {
    for note in notes {
        match note {
            Note::Glyph(number) => words.push(format!("${number}")),
            Note::Comment(text) => words.push(wrapped(&format!("{{ {text} }}"))),
            Note::Variation(variation) => {
                words.push("(".to_owned());
                add_variation(words, variation, before);
                words.push(")".to_owned());
            }
        }
    }
}

/// Keeps the comment's own line breaks, so that wrapping it again changes nothing.
fn wrapped(comment: &str) -> String {
    let mut lines = Vec::new();
    for mut rest in comment.lines() {
        loop {
            let (line, after) = rest.split_at(line_end(rest));
            let indent = if line.starts_with(LINE_SIGNS) { " " } else { "" };
            lines.push(format!("{indent}{}", line.trim_end()));
            rest = after.trim_start();
            if rest.is_empty() {
                break;
            }
        }
    }
    lines.join("\n")
}

/// A line may run over its width to keep a `%` or `[` off the start of the next. No word is broken,
/// nor a command such as `[%clk 0:01:00]`.
fn line_end(text: &str) -> usize {
    let (mut ends, mut is_in_command) = (Vec::new(), false);
    for (at, sign) in text.char_indices() {
        match sign {
            '[' => is_in_command = text[at..].starts_with("[%") && text[at..].contains(']'),
            ']' => is_in_command = false,
            _ if is_in_command => {}
            ' ' | '\t' => ends.push(at),
            // Chinese and Japanese have no spaces.
            '。' | '、' | '，' => ends.push(at + sign.len_utf8()),
            _ => {}
        }
        if at >= LONGEST_LINE && !ends.is_empty() {
            break;
        }
    }
    ends.push(text.len());
    let allowed = ends.iter().copied().filter(|&end| end < LONGEST_LINE);
    let mut clean =
        allowed.clone().filter(|&end| !text[end..].trim_start().starts_with(LINE_SIGNS));
    (clean.clone().rfind(|&end| end <= LINE_WIDTH).or(clean.next()))
        .or(allowed.max())
        .unwrap_or(ends[0])
}
