//! Files of known counts, in two formats that may be mixed.
//!
//! One line a position: `FEN ;D1 20 ;D2 400`. Or blocks of `id NAME`, `epd FEN` and `perft 1 20`.

use crate::{
    chess::perft::MAX_DEPTH,
    chess::{Position, fen::FenError},
    formats::{
        LineError, TextLine,
        epd::{Operation, Record},
    },
    text::excerpt,
};

pub struct Case {
    pub name: String,
    /// `None` if it has more men than the engine supports.
    pub position: Option<Position>,
    /// Depths and their counts.
    pub counts: Vec<(u32, u64)>,
}

const NO_COUNTS: &str = "the position has no perft counts";

pub fn parse(lines: &[TextLine]) -> (Vec<Case>, Vec<LineError>) {
    let (mut cases, mut errors) = (Vec::new(), Vec::new());
    let mut name = None;
    // The `epd` line of the open block, and its case unless that line was faulty.
    let mut block: Option<(&TextLine, Option<Case>)> = None;
    for line in lines.iter().map(Some).chain([None]) {
        let text = line.map_or("", |line| &line.text);
        let (word, rest) = text.split_once(char::is_whitespace).unwrap_or((text, ""));
        if word != "perft"
            && let Some((opening, Some(case))) = block.take()
        {
            match case.counts[..] {
                [] => errors.push(opening.error(NO_COUNTS)),
                _ => cases.push(case),
            }
        }
        let Some(line) = line else { break };
        let mut case =
            |text| read_case(text, name.take().unwrap_or(format!("line {}", line.number)));
        let result = match (word, &mut block) {
            ("perft", None) => Err("a perft count must follow an epd line".to_owned()),
            ("perft", Some((_, case))) => {
                let count = read_count(&rest.split_whitespace().collect::<Vec<_>>());
                count.map(|count| case.iter_mut().for_each(|case| case.counts.push(count)))
            }
            ("epd", _) => {
                let (_, opened) = block.insert((line, None));
                case(rest).map(|case| *opened = Some(case))
            }
            ("id", _) => {
                name = Some(rest.trim().to_owned());
                Ok(())
            }
            _ => case(text).and_then(|case| match case.counts[..] {
                [] => Err(NO_COUNTS.to_owned()),
                _ => {
                    cases.push(case);
                    Ok(())
                }
            }),
        };
        errors.extend(result.err().map(|cause| line.error(cause)));
    }
    (cases, errors)
}

fn read_case(text: &str, name: String) -> Result<Case, String> {
    let record = Record::split(text);
    let position = match record.position() {
        Ok(position) => Some(position),
        Err(error) if matches!(error.cause, FenError::TooManyMen(_)) => None,
        Err(error) => return Err(error.to_string()),
    };
    let mut counts = Vec::new();
    for operation in &record.operations {
        let is_number = |depth: &&str| depth.starts_with(|c: char| c.is_ascii_digit());
        if let Some(depth) = operation.code.strip_prefix(['D', 'd']).filter(is_number) {
            counts.push(read_count(&[&[depth], &operation.operands[..]].concat())?);
        } else if is_mistyped_count(operation) {
            let text = [&[operation.code], &operation.operands[..]].concat().join(" ");
            return Err(format!("{} is not a count, such as D1 20", excerpt(&text)));
        }
    }
    Ok(Case { name: record.id().unwrap_or(name), position, counts })
}

/// Such as `D 2 400`, `Dl 20`, `2 400` or `Depth2:400`, but not a name or prose.
fn is_mistyped_count(Operation { code, operands, .. }: &Operation) -> bool {
    let words = operands.iter().chain([code]).flat_map(|word| word.split([':', '=', ',']));
    let numbers = words.filter(|word| word.ends_with(|c: char| c.is_ascii_digit())).count();
    let last = operands.last().unwrap_or(code).rsplit([':', '=', ',']).next();
    let ends_in_count = last.is_some_and(|word| word.parse::<u128>().is_ok());
    let is_label = matches!(code.as_bytes(), b"id" | [b'c' | b'v', b'0'..=b'9']);
    matches!(code.as_bytes(), [b'D' | b'd'] | [b'D', _])
        || ends_in_count && (numbers > 1 || operands.is_empty()) && !is_label
}

fn read_count(words: &[&str]) -> Result<(u32, u64), String> {
    let parsed = match words {
        [depth, count] => depth.parse().ok().filter(|&d| d <= MAX_DEPTH).zip(count.parse().ok()),
        _ => None,
    };
    let text = || excerpt(&words.join(" "));
    parsed.ok_or_else(|| format!("{} is not a depth up to {MAX_DEPTH} and a count", text()))
}
