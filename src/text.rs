//! Users' text: read as they saved it, and made safe to show.

use std::{
    fmt::Display,
    fs::File,
    io::{self, Read},
    path::Path,
};

const LONGEST_EXCERPT: usize = 200;
pub const BYTE_ORDER_MARK: &[u8] = b"\xef\xbb\xbf";
const DOS_END_OF_FILE: char = '\x1a';
const LARGEST_FILE: u64 = 64 << 20;

/// Quotes text for an error message: on one line, without control characters, and short.
pub fn excerpt(text: &str) -> String {
    format!("\"{}\"", printable(text))
}

/// The text on one line, without control characters, and short.
pub fn printable(text: &str) -> String {
    let mut shown = String::new();
    for character in text.chars().take(LONGEST_EXCERPT) {
        if character.is_control() || matches!(character, '\u{2028}' | '\u{2029}') {
            shown.extend(character.escape_default());
        } else {
            shown.push(character);
        }
    }
    if text.chars().nth(LONGEST_EXCERPT).is_some() {
        shown.push_str("...");
    }
    shown
}

/// Reads bytes as UTF-8 if they are, and otherwise as Latin-1.
pub fn decode(bytes: &[u8]) -> String {
    match std::str::from_utf8(bytes) {
        Ok(text) => text.to_owned(),
        Err(_) => bytes.iter().map(|&byte| char::from(byte)).collect(),
    }
}

/// A line that is neither blank nor a `#` comment, without the space around it.
#[derive(Debug, PartialEq, Eq)]
pub struct Line {
    /// From 1.
    pub number: usize,
    pub text: String,
}

#[derive(Debug, thiserror::Error)]
#[error("line {number}: {cause}")]
pub struct LineError {
    pub number: usize,
    cause: String,
}

impl Line {
    pub fn error(&self, cause: impl Display) -> LineError {
        LineError { number: self.number, cause: cause.to_string() }
    }
}

/// Reads a file in UTF-8, UTF-16 or Latin-1, with any line ends.
pub fn read_lines(path: &Path) -> io::Result<Vec<Line>> {
    let mut bytes = Vec::new();
    File::open(path)?.take(LARGEST_FILE + 1).read_to_end(&mut bytes)?;
    if bytes.len() as u64 > LARGEST_FILE {
        return Err(io::Error::other("it is larger than 64 MiB, or has a line that never ends"));
    }
    Ok(split_lines(&bytes))
}

fn split_lines(bytes: &[u8]) -> Vec<Line> {
    let from_utf16 = |unit: fn([u8; 2]) -> u16| {
        String::from_utf16_lossy(&bytes.as_chunks().0.iter().copied().map(unit).collect::<Vec<_>>())
    };
    // Without a byte-order mark, UTF-16 shows in the zero half of the first character.
    let converted = match bytes {
        [0xff, 0xfe, ..] | [1..=255, 0, ..] => Some(from_utf16(u16::from_le_bytes)),
        [0xfe, 0xff, ..] | [0, 1..=255, ..] => Some(from_utf16(u16::from_be_bytes)),
        _ => None,
    };
    let bytes = converted.as_ref().map_or(bytes, String::as_bytes);
    let lines = bytes
        .split(|&byte| byte == b'\n')
        .flat_map(|line| line.trim_ascii_end().split(|&byte| byte == b'\r'));
    // Files that were joined may have a mark, or their own encoding, on any line.
    let clean = |line: &[u8]| {
        let text = decode(line.strip_prefix(BYTE_ORDER_MARK).unwrap_or(line));
        text.trim_matches(|c: char| c.is_whitespace() || c == DOS_END_OF_FILE).to_owned()
    };
    ((1..).zip(lines.map(clean)))
        .filter(|(_, text)| !text.is_empty() && !text.starts_with('#'))
        .map(|(number, text)| Line { number, text })
        .collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_encoding_and_line_end_gives_the_same_lines() {
        let expected =
            [(2, "a\tb"), (4, "é")].map(|(number, text)| Line { number, text: text.into() });
        for end in ["\n", "\r\n", "\r", "\r\r\n"] {
            let plain = ["# note", " a\tb ", "", "é"].join(end);
            for text in [format!("\u{feff}{plain}"), plain.clone()] {
                assert_eq!(split_lines(text.as_bytes()), expected);
                for unit in [u16::to_le_bytes, u16::to_be_bytes] {
                    assert_eq!(
                        split_lines(&text.encode_utf16().flat_map(unit).collect::<Vec<_>>()),
                        expected
                    );
                }
            }
            assert_eq!(split_lines(&plain.chars().map(|c| c as u8).collect::<Vec<_>>()), expected);
        }
    }

    #[test]
    fn an_excerpt_is_one_short_line() {
        assert_eq!(excerpt("a\nb\u{1b}é"), r#""a\nb\u{1b}é""#);
        assert_eq!(excerpt(&"é".repeat(1000)), format!("\"{}...\"", "é".repeat(200)));
    }

    #[test]
    fn latin_1_and_utf_8_read_alike() {
        assert_eq!(decode(b"caf\xe9"), decode("café".as_bytes()));
    }
}
