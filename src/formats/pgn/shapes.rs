//! What a piece of text looks like, where PGN's grammar does not say what it is.

use shakmaty::Outcome;

use crate::chess::spellings::{is_like_a_move, meaning, split_number, words};

pub fn outcome(word: &str) -> Option<Outcome> {
    meaning(word)?.outcome()
}

/// Whether these are words for people, in which no game can be lost. They may name one move.
pub fn is_title(text: &str) -> bool {
    let moves = words(text).filter(|word| is_like_a_move(word)).count();
    let results = words(text).filter_map(outcome).count();
    // The numbers give away a game in a notation that is not known.
    let is_numbered = text.starts_with("1.")
        && (moves + results > 0 || words(text).any(|word| word.starts_with("2.")));
    let is_game = opens_with_move(text) || is_numbered || moves > 0 && moves + results > 1;
    !is_game && !is_part_of_tag(text) && !text.contains(|c: char| c.is_control() && c != '\t')
}

/// A FEN or the end of a tag. To pass it over could start a game from the wrong position.
pub fn is_part_of_tag(text: &str) -> bool {
    let text = text.split(';').next().unwrap_or_default();
    text.trim_end().ends_with("\"]") || text.split(' ').any(|word| word.matches('/').count() >= 7)
}

/// Whether a move or a result comes first, numbers aside.
pub fn opens_with_move(text: &str) -> bool {
    let first = words(text).find(|word| !split_number(word).1.is_empty());
    first.is_some_and(|word| is_like_a_move(word) || outcome(word).is_some())
}

pub fn opens_with_first_move(text: &str) -> bool {
    let mut words = words(text).map(split_number);
    matches!(words.next(), Some((Some(it), _)) if it.number == 1 && !it.is_blacks)
        && text.starts_with('1')
        && !text.trim_start_matches("1. ").starts_with(['.', '…'])
        && opens_with_move(text)
}

pub fn is_only_moves(text: &str) -> bool {
    let is_known = |word: &str| word.is_empty() || meaning(word).is_some() || is_like_a_move(word);
    words(text).all(|word| meaning(word).is_some() || is_known(split_number(word).1))
}

/// A time or a score, such as `0:01`, `5s` or `+0.3`.
pub fn is_reading(text: &str) -> bool {
    let unsigned = text.trim_start_matches(['+', '-']).trim_end_matches('s');
    unsigned.split([':', '.']).all(|part| part.parse::<u32>().is_ok())
}

/// Parts a note that needs no braces from the rest: `(=)`, `(0:01)`, `[%clk 0:01:00]` or `[2. f4]`.
pub fn split_bare_note(text: &str) -> Option<(&str, &str)> {
    let end = text[1..].find(['(', ')', '[', ']', '{', '}'])? + 1;
    let is_note = match (&text[..1], &text[1..end], &text[end..=end]) {
        ("(", inside, ")") => inside == "=" || is_reading(inside),
        ("[", inside, "]") => {
            inside.starts_with('%') || is_reading(inside) || opens_with_move(inside)
        }
        _ => false,
    };
    is_note.then(|| text.split_at(end + 1))
}

/// The text as it can stand in a comment.
pub fn without_braces(text: &str) -> String {
    text.replace('{', "(").replace('}', ")")
}
