//! Text, one line at a time, with any line ends.

use std::{
    fmt::Display,
    io::{self, BufRead, BufReader, Bytes, Read},
    iter::Peekable,
};

use super::decode::Decoded;

pub const LONGEST_LINE: usize = 4 << 20;
/// A longer line is not even skipped, as it may never end.
const ENDLESS_LINE: usize = 64 << 20;
const DOS_END_OF_FILE: u8 = 0x1a;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct TextLine {
    /// From 1.
    pub number: usize,
    /// Without the space around it.
    pub text: String,
}

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("line {number}: {cause}")]
pub struct LineError {
    pub number: usize,
    pub cause: String,
}

impl LineError {
    pub fn new(number: usize, cause: impl Display) -> Self {
        Self { number, cause: cause.to_string() }
    }
}

impl TextLine {
    pub fn error(&self, cause: impl Display) -> LineError {
        LineError::new(self.number, cause)
    }

    pub fn is_blank_or_comment(&self) -> bool {
        self.text.is_empty() || self.text.starts_with('#')
    }
}

/// A failure of the source ends the lines, and [`Self::finish`] returns it.
pub struct TextLines<'a> {
    bytes: Peekable<Bytes<BufReader<Decoded<'a>>>>,
    /// How many bytes the lines so far had, with all that was dropped from them.
    pub size: usize,
    /// Carriage returns that have yet to end a line. Before a line feed they end none.
    returns: usize,
    count: usize,
    failure: Option<io::Error>,
}

impl<'a> TextLines<'a> {
    pub fn new(source: impl BufRead + 'a) -> Self {
        let bytes = BufReader::new(Decoded::new(source)).bytes().peekable();
        Self { bytes, size: 0, returns: 0, count: 0, failure: None }
    }

    pub fn finish(self) -> io::Result<()> {
        self.failure.map_or(Ok(()), Err)
    }

    /// Of an overlong line, only enough to show that is kept.
    fn read_line(&mut self) -> io::Result<Option<Vec<u8>>> {
        let mut line = Vec::new();
        for _ in 0..ENDLESS_LINE {
            if self.returns > 0 && !matches!(self.bytes.peek(), Some(Ok(b'\r' | b'\n'))) {
                self.returns -= 1;
                return Ok(Some(line));
            }
            let Some(byte) = self.bytes.next().transpose()? else {
                return Ok(Some(line).filter(|line| !line.is_empty()));
            };
            self.size = self.size.saturating_add(1);
            match byte {
                b'\n' => {
                    self.returns = 0;
                    return Ok(Some(line));
                }
                b'\r' => self.returns += 1,
                DOS_END_OF_FILE => {}
                _ if line.len() > LONGEST_LINE => {}
                _ => line.push(byte),
            }
        }
        let (number, limit) = (self.count + 1, ENDLESS_LINE >> 20);
        Err(io::Error::other(format!("line {number} never ends, or is larger than {limit} MiB")))
    }
}

impl Iterator for TextLines<'_> {
    type Item = Result<TextLine, LineError>;

    fn next(&mut self) -> Option<Self::Item> {
        if self.failure.is_some() {
            return None;
        }
        let bytes = self.read_line().map_err(|error| self.failure = Some(error)).ok()??;
        self.count += 1;
        if bytes.len() > LONGEST_LINE {
            let cause = format!("it is longer than {} MiB", LONGEST_LINE >> 20);
            return Some(Err(LineError::new(self.count, cause)));
        }
        if bytes.contains(&0) {
            let cause = "it has zero bytes: the file is damaged, or is not text, or is UTF-16 \
                without a byte-order mark";
            return Some(Err(LineError::new(self.count, cause)));
        }
        // Files that were joined may have a byte-order mark on any line.
        let text = String::from_utf8_lossy(&bytes).replace('\u{feff}', "").trim().to_owned();
        Some(Ok(TextLine { number: self.count, text }))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn texts(bytes: &[u8]) -> Vec<String> {
        let text =
            |line: Result<TextLine, LineError>| line.map_or_else(|e| e.to_string(), |l| l.text);
        TextLines::new(bytes).map(text).collect()
    }

    #[test]
    fn every_encoding_and_line_end_gives_the_same_lines() {
        let expected = ["# note", "a\tb", "", "cafés"];
        for end in ["\n", "\r\n", "\r", "\r\r\n"] {
            let plain = ["# note", " a\tb ", "", "cafés"].join(end);
            for text in [format!("\u{feff}{plain}"), format!("{plain}{end}\x1a")] {
                assert_eq!(texts(text.as_bytes()), expected);
                for unit in [u16::to_le_bytes, u16::to_be_bytes] {
                    let utf16: Vec<u8> = text.encode_utf16().flat_map(unit).collect();
                    let lines = texts(&utf16);
                    match text.starts_with('\u{feff}') {
                        true => assert_eq!(lines, expected),
                        false => assert!(lines[0].ends_with("UTF-16 without a byte-order mark")),
                    }
                }
            }
            assert_eq!(texts(&plain.chars().map(|c| c as u8).collect::<Vec<_>>()), expected);
        }
    }

    #[test]
    fn an_overlong_line_is_skipped_and_an_endless_one_is_given_up() {
        let text = format!("a\n{}\nb", "x".repeat(LONGEST_LINE + 1));
        assert_eq!(texts(text.as_bytes()), ["a", "line 2: it is longer than 4 MiB", "b"]);
        let mut lines = TextLines::new(BufReader::new(io::repeat(0)));
        assert!(lines.next().is_none());
        assert!(lines.finish().unwrap_err().to_string().contains("line 1 never ends"));
    }
}
