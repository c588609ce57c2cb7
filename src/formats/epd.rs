//! EPD: on each line a position, and operations that end in semicolons.

use super::{LineError, TextLine};
use crate::chess::{BadFen, Castling, Position};

const FEN_FIELDS: usize = 4;

pub fn is_skipped(line: &Result<TextLine, LineError>) -> bool {
    line.as_ref().is_ok_and(TextLine::is_blank_or_comment)
}

#[derive(Debug, PartialEq, Eq)]
pub struct Operation<'a> {
    pub code: &'a str,
    /// Without their quotes.
    pub operands: Vec<&'a str>,
    /// If not, it may be prose that only looks like an operation.
    pub is_terminated: bool,
}

pub struct Record<'a> {
    fen: Vec<&'a str>,
    pub operations: Vec<Operation<'a>>,
}

impl<'a> Record<'a> {
    pub fn split(line: &'a str) -> Self {
        let mut groups = word_groups(line);
        let first = &mut groups[0];
        let is_counter = |word: &&&str| word.bytes().all(|byte| byte.is_ascii_digit());
        let counters = first.iter().skip(FEN_FIELDS).take(2).take_while(is_counter).count();
        let fen = first.drain(..first.len().min(FEN_FIELDS + counters)).collect();
        // Some files fill the counters' places with dashes.
        first.drain(..first.iter().take_while(|word| **word == "-").count());
        let last = groups.len() - 1;
        let operation = |(index, words): (usize, Vec<&'a str>)| {
            let (code, operands) = words.split_first()?;
            Some(Operation { code, operands: operands.to_vec(), is_terminated: index < last })
        };
        Self { fen, operations: groups.into_iter().enumerate().filter_map(operation).collect() }
    }

    pub fn position(&self) -> Result<Position, BadFen> {
        let mut fen = self.fen.join(" ");
        if self.fen.len() == FEN_FIELDS {
            let counter = |code, default| self.text(code).unwrap_or(String::from(default));
            if self.find("hmvc").or(self.find("fmvn")).is_some() {
                fen = format!("{fen} {} {}", counter("hmvc", "0"), counter("fmvn", "1"));
            }
        }
        Position::from_fen(&fen, Castling::Detect)
    }

    pub fn find(&self, code: &str) -> Option<&Operation<'a>> {
        self.operations.iter().find(|operation| operation.code.eq_ignore_ascii_case(code))
    }

    pub fn text(&self, code: &str) -> Option<String> {
        self.find(code).map(|operation| operation.operands.join(" "))
    }

    pub fn id(&self) -> Option<String> {
        self.text("id").filter(|id| !id.is_empty())
    }
}

/// The words between semicolons. A quoted string is one word, whatever it holds. A name right after
/// one begins the next operation, whose semicolon has been forgotten.
fn word_groups(line: &str) -> Vec<Vec<&str>> {
    const QUOTES: [char; 3] = ['"', '“', '”'];
    let (mut groups, mut words) = (Vec::new(), Vec::new());
    let mut rest = line.trim_start();
    while !rest.is_empty() {
        if let Some(after) = rest.strip_prefix(';') {
            groups.push(std::mem::take(&mut words));
            rest = after;
        } else {
            let end = || rest.find(|c: char| c == ';' || c.is_whitespace()).unwrap_or(rest.len());
            let quoted = rest.strip_prefix(QUOTES).and_then(|inner| inner.split_once(QUOTES));
            let (word, after) = quoted.unwrap_or_else(|| rest.split_at(end()));
            words.push(word);
            rest = after;
            if quoted.is_some() && rest.trim_start().starts_with(char::is_alphabetic) {
                groups.push(std::mem::take(&mut words));
            }
        }
        rest = rest.trim_start();
    }
    groups.push(words);
    groups
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn counters_quotes_and_prose_are_told_apart() {
        let record = Record::split(
            "4k3/8/8/8/8/8/8/4K2R\tw K -  7 30 bm O-O Rh8+;id \"a; b\" ; 5\" of prose",
        );
        assert_eq!(record.position().unwrap().fen(), "4k3/8/8/8/8/8/8/4K2R w K - 7 30");
        assert_eq!(record.find("bm").unwrap().operands, ["O-O", "Rh8+"]);
        assert_eq!(record.id().unwrap(), "a; b");
        assert_eq!(
            record.operations.iter().map(|o| o.is_terminated).collect::<Vec<_>>(),
            [true, true, false]
        );
    }

    #[test]
    fn spare_dashes_and_a_forgotten_semicolon_hide_no_operation() {
        let record = Record::split("6k1/5ppp/8/8/8/8/8/R3K3 w - - - bm Ra8#; id \"a\" am Ra2;");
        assert!(record.position().is_ok());
        assert_eq!(["bm", "id", "am"].map(|code| record.text(code).unwrap()), ["Ra8#", "a", "Ra2"]);
    }

    #[test]
    fn counters_may_be_operations() {
        let record = Record::split("4k3/8/8/8/8/8/8/4K2R w - - hmvc 12; fmvn 40;");
        assert!(record.position().unwrap().fen().ends_with(" 12 40"));
    }
}
