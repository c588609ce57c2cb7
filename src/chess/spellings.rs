//! The words and signs of a game, in the spellings that people and programs use.

use Meaning::*;
use std::{collections::HashMap, iter, sync::LazyLock};

use shakmaty::Outcome;

use crate::text::is_format;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Meaning {
    /// A sign within a move, and what SAN has for it.
    Letter(&'static str),
    /// As SAN spells it.
    Castles(&'static str),
    NullMove,
    /// It says only what the move itself shows.
    Redundant,
    /// A numeric annotation glyph (NAG).
    Glyph(u8),
    /// As PGN spells it.
    Ending(&'static str),
    /// Words that people write without braces, and that are kept as a comment.
    Remark,
}

impl Meaning {
    pub fn outcome(self) -> Option<Outcome> {
        let Ending(result) = self else { return None };
        result.parse().ok()
    }
}

/// Letter case, the kind of dash, spaces beside a dash or colon and a last full stop do not count.
const SPELLINGS: &[(Meaning, &[&str])] = &[
    (Letter("K"), &["♔", "♚"]),
    (Letter("Q"), &["♕", "♛"]),
    (Letter("R"), &["♖", "♜"]),
    (Letter("B"), &["♗", "♝"]),
    (Letter("N"), &["♘", "♞"]),
    (Letter("x"), &["×", "✕"]),
    // The last two choose how a figurine is drawn.
    (Letter(""), &["♙", "♟", "-", ":", "/", "(", ")", "→", "\u{fe0e}", "\u{fe0f}"]),
    // The last of each is Cyrillic.
    (Castles("O-O"), &["O-O", "0-0", "O-0", "0-O", "OO", "О-О"]),
    (Castles("O-O-O"), &["O-O-O", "0-0-0", "OOO", "О-О-О"]),
    (NullMove, &["--", "Z0", "0000", "@@@@", "null", "pass", "<>"]),
    (
        Redundant,
        &[".", "+", "#", "†", "‡", "≠", "ch", "check", "dbl ch", "dbl. ch", "dis ch", "dis. ch"],
    ),
    (Redundant, &["mate", "mates", "checkmate", "stalemate"]),
    (Redundant, &["ep", "e.p.", "e. p.", "(ep)", "(e.p.)", "en passant"]),
    (Glyph(1), &["!"]),
    (Glyph(2), &["?"]),
    (Glyph(3), &["!!", "‼"]),
    (Glyph(4), &["??", "⁇"]),
    (Glyph(5), &["!?", "⁉"]),
    (Glyph(6), &["?!", "⁈"]),
    (Glyph(7), &["□"]),
    (Glyph(10), &["="]),
    (Glyph(13), &["∞", "~"]),
    (Glyph(14), &["+=", "+/=", "⩲"]),
    (Glyph(15), &["=+", "=/+", "⩱"]),
    (Glyph(16), &["+/-", "±"]),
    (Glyph(17), &["-/+", "∓"]),
    (Glyph(18), &["+-"]),
    (Glyph(19), &["-+"]),
    (Glyph(22), &["⨀", "⊙"]),
    (Glyph(36), &["↑"]),
    (Glyph(44), &["=/∞", "∞/="]),
    (Glyph(132), &["⇆", "⇄"]),
    (Glyph(140), &["∆", "Δ"]),
    (Glyph(142), &["⌓"]),
    (NOVELTY, &["N", "TN"]),
    (Ending("1-0"), &["1-0", "1:0", "1-O", "1.0-0.0"]),
    (Ending("0-1"), &["0-1", "0:1", "O-1", "0.0-1.0"]),
    (Ending("1/2-1/2"), &["1/2-1/2", "1/2:1/2", "1/2", "½-½", "½:½", "½", "=-="]),
    (Ending("1/2-1/2"), &["0.5-0.5", "0.5:0.5", "0,5-0,5", "0,5:0,5", ".5-.5"]),
    (Ending("*"), &["*"]),
    (
        Remark,
        &["resigns", "resigned", "White resigns", "Black resigns", "White wins", "Black wins"],
    ),
    (Remark, &["White wins on time", "Black wins on time", "lost on time"]),
    (Remark, &["draw", "drawn", "draw agreed", "and wins", "etc."]),
];
/// Its `N` may also be a knight.
pub const NOVELTY: Meaning = Glyph(146);
const LONGEST_SPELLING: usize = 20;
/// As in `0 - 0 - 0`.
const MOST_WORDS: usize = 5;
const DASHES: [char; 7] = ['-', '‐', '‑', '‒', '–', '—', '−'];
const DOTS: [char; 2] = ['.', '…'];

pub fn meaning(text: &str) -> Option<Meaning> {
    static MEANINGS: LazyLock<HashMap<String, Meaning>> = LazyLock::new(|| {
        let rows = SPELLINGS.iter();
        rows.flat_map(|&(meaning, all)| all.iter().map(move |it| (key(it), meaning))).collect()
    });
    match text.strip_prefix('$') {
        Some(number) => number.parse().ok().map(Glyph),
        None if text.is_empty() || !may_begin_spelling(text) => None,
        None => MEANINGS.get(&key(text)).copied(),
    }
}

/// Most words are moves, move numbers or followed by a comment, and need no look at the table.
fn may_begin_spelling(text: &str) -> bool {
    text.len() <= LONGEST_SPELLING
        && !text.bytes().any(|byte| matches!(byte, b'3' | b'4' | b'6'..=b'9' | b'{'))
        && !text.as_bytes().windows(2).any(is_square)
}

fn key(text: &str) -> String {
    let mut key = String::with_capacity(text.len());
    for word in text.strip_suffix('.').unwrap_or(text).split_whitespace() {
        let is_link = |c: char| DASHES.contains(&c) || c == ':';
        if !key.is_empty() && !key.ends_with(is_link) && !word.starts_with(is_link) {
            key.push(' ');
        }
        let letters = word.chars().flat_map(char::to_lowercase);
        key.extend(letters.map(|c| if DASHES.contains(&c) { '-' } else { c }));
    }
    key
}

/// Text that is copied from a web page has invisible marks between its words.
pub fn is_space(character: char) -> bool {
    character.is_whitespace() || is_format(character)
}

/// The words of a line of moves, without the punctuation between them.
pub fn words(mut text: &str) -> impl Iterator<Item = &str> {
    iter::from_fn(move || {
        let word;
        (word, text) = split_word(text.trim_start_matches(|c| is_space(c) || "(),".contains(c)));
        Some(word).filter(|word| !word.is_empty())
    })
}

/// Parts the first word from the rest. `1 - 0`, `e2 - e4` and `e8 (Q)` are each one word.
pub fn split_word(text: &str) -> (&str, &str) {
    let end_after = |start: usize| {
        let is_end = |&(_, c): &(usize, char)| is_space(c) || "{}()[;,$".contains(c);
        let found = text[start..].char_indices().skip(1).find(is_end);
        found.map_or(text.len(), |(index, _)| start + index)
    };
    let first = end_after(0);
    let (word, rest) = text.split_at(first);
    let end = if let Some(left) = after_link(rest).or_else(|| after_promotion(word, rest)) {
        end_after(text.len() - left.len())
    } else if may_begin_spelling(word) {
        let ends = iter::successors(Some(end_after(first)), |&end| Some(end_after(end)));
        let longer = ends.take(MOST_WORDS - 1).take_while(|&end| may_begin_spelling(&text[..end]));
        longer.filter(|&end| meaning(&text[..end]).is_some()).last().unwrap_or(first)
    } else {
        first
    };
    (text[..end].trim_end(), &text[end..])
}

/// From ` - e4` or ` x e4`, the text from the square on.
fn after_link(text: &str) -> Option<&str> {
    let linked =
        text.strip_prefix(' ')?.strip_prefix(|c| DASHES.contains(&c) || "x×".contains(c))?;
    linked.strip_prefix(' ').filter(|it| it.as_bytes().get(..2).is_some_and(is_square))
}

/// From `(Q)`, ` = Q` or ` Q` after a pawn's move to the last rank, the text from its last sign on.
fn after_promotion<'a>(word: &str, text: &'a str) -> Option<&'a str> {
    let pawns = split_number(word).1.trim_end_matches('=');
    let is_due = matches!(pawns.as_bytes(), [b'a'..=b'h' | b'A' | b'C'..=b'H', .., b'1' | b'8']);
    let text = text.trim_start_matches([' ', '=']);
    let inner = text.strip_prefix('(').unwrap_or(text);
    let after = inner.strip_prefix(|c| is_due && "QRBNqrbn♕♖♗♘♛♜♝♞".contains(c))?;
    match text.starts_with('(') {
        true => after.starts_with(')').then_some(after),
        false => (!after.starts_with(char::is_alphanumeric)).then_some(inner),
    }
}

fn is_square(pair: &[u8]) -> bool {
    matches!(pair, [b'a'..=b'h' | b'A'..=b'H', b'1'..=b'8'])
}

#[derive(Clone, Copy)]
pub struct MoveNumber {
    pub number: u32,
    /// Whether it has the dots that only Black's moves have.
    pub is_blacks: bool,
}

/// Parts `12...Nf6` into its number and the rest. Either may be missing.
pub fn split_number(word: &str) -> (Option<MoveNumber>, &str) {
    let rest = word.trim_start_matches(|c: char| c.is_ascii_digit());
    let unmarked = rest.strip_prefix([':', '-']).unwrap_or(rest);
    let stands_apart = unmarked.chars().next().is_none_or(char::is_alphabetic);
    match word[..word.len() - rest.len()].parse() {
        Ok(number) if rest.starts_with(DOTS) || stands_apart && number > 0 => {
            let is_blacks = rest.starts_with("..") || rest.starts_with('…');
            (Some(MoveNumber { number, is_blacks }), unmarked.trim_start_matches(DOTS))
        }
        _ => (None, word.trim_start_matches(DOTS)),
    }
}

/// Parts `Nf6+!?+-` into the move and its glyphs.
pub fn split_marks(mut word: &str) -> (&str, Vec<u8>) {
    let mut glyphs = Vec::new();
    // No mark has a digit, so most moves need no look at the table.
    let is_bare = |word: &str| word.ends_with(|c: char| c.is_ascii_digit());
    while !is_bare(word) && !matches!(meaning(word), Some(NullMove | Castles(_))) {
        let starts = word.len().saturating_sub(LONGEST_SPELLING).max(1)..word.len();
        let longest = starts.filter_map(|at| Some((at, meaning(word.get(at..)?)?)));
        let mut marks =
            longest.filter(|&(_, it)| matches!(it, Glyph(_) | Redundant) && it != NOVELTY);
        let Some((at, mark)) = marks.next() else { break };
        if let Glyph(number) = mark {
            glyphs.push(number);
        }
        word = word[..at].trim_end();
    }
    glyphs.reverse();
    (word, glyphs)
}

/// The move without its marks, and with only letters and digits. Its letter case is as it was.
pub fn plain_move(text: &str) -> String {
    let bare = split_marks(text).0;
    if bare.bytes().all(|byte| byte.is_ascii_alphanumeric()) && !bare.starts_with(['o', 'O']) {
        return bare.to_owned();
    } else if let Some(Castles(san)) = meaning(bare) {
        return san.to_owned();
    }
    let mut plain = String::new();
    for character in bare.chars().filter(|&c| c != '=' && !is_space(c)) {
        match meaning(character.encode_utf8(&mut [0; 4])) {
            Some(Letter(letter)) => plain += letter,
            _ => plain.push(character),
        }
    }
    plain
}

/// Whether the word has the shape of a move, with the pieces of any language.
pub fn is_like_a_move(word: &str) -> bool {
    let plain = plain_move(split_number(word).1);
    let Some(square) = plain.as_bytes().windows(2).rposition(is_square) else {
        return plain.starts_with("O-O");
    };
    let (before, after) = (&plain[..square], &plain[square + 2..]);
    before.chars().filter(|c| !matches!(c, 'x' | 'X' | '1'..='8')).count() <= 2
        && after.chars().count() <= 1
        && after.chars().all(char::is_alphabetic)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn no_spelling_has_two_meanings() {
        for &(meant, spellings) in SPELLINGS {
            for spelling in spellings {
                assert_eq!(meaning(spelling), Some(meant), "{spelling}");
            }
        }
    }

    #[test]
    fn a_word_goes_on_over_spaces_only_where_it_must() {
        let expected = [
            "1",
            "e2 - e4",
            "0 - 0 - 0",
            "2.a8 (Q)+",
            "Re8",
            "N",
            "b1 = N",
            "c8",
            "Qxc8",
            "--",
            "½ – ½",
        ];
        let text = "1 e2 - e4, 0 - 0 - 0 2.a8 (Q)+ Re8 N b1 = N c8 (Qxc8) -- ½ – ½";
        assert_eq!(words(text).collect::<Vec<_>>(), expected);
    }
}
