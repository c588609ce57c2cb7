//! Users' text: decoded, and made safe to show.

use unicode_properties::{GeneralCategory, UnicodeGeneralCategory};

const LONGEST_EXCERPT: usize = 200;
/// Persian, the Indic scripts and emoji are spelt with these.
const JOINERS: [char; 2] = ['\u{200c}', '\u{200d}'];

/// Ends a list that was cut short.
pub fn and_more(count: usize) -> String {
    if count == 0 { String::new() } else { format!(", and {count} more") }
}

/// Quotes text for an error message: on one line, without control characters, and short.
pub fn excerpt(text: &str) -> String {
    format!("\"{}\"", printable(text))
}

/// The text on one line, without control characters, and short.
pub fn printable(text: &str) -> String {
    match text.char_indices().nth(LONGEST_EXCERPT) {
        Some((end, _)) => escaped(&text[..end]) + "...",
        None => escaped(text),
    }
}

/// The text on one line, without control characters.
pub fn escaped(text: &str) -> String {
    replace_hidden(text, |hidden| hidden.escape_default().to_string())
}

/// JSON of the same meaning, with escapes for the control characters that JSON allows bare.
pub fn escaped_json(json: &str) -> String {
    replace_hidden(json, |hidden| match hidden {
        '\n' => hidden.to_string(),
        _ => hidden.encode_utf16(&mut [0; 2]).iter().map(|unit| format!("\\u{unit:04x}")).collect(),
    })
}

fn replace_hidden(text: &str, escape: fn(char) -> String) -> String {
    let mut shown = String::new();
    for character in text.chars() {
        let is_spelling = JOINERS.contains(&character)
            && shown.ends_with(|last: char| !last.is_ascii() && !is_hidden(last));
        match is_hidden(character) && !is_spelling {
            true => shown += &escape(character),
            false => shown.push(character),
        }
    }
    shown
}

/// Whether a terminal would obey it or hide it, rather than show it.
fn is_hidden(character: char) -> bool {
    character.is_control() || is_format(character) || matches!(character, '\u{2028}' | '\u{2029}')
}

/// Such as a mark of direction, or a space of no width.
pub fn is_format(character: char) -> bool {
    !character.is_ascii() && character.general_category() == GeneralCategory::Format
}

/// Reads a line of the UCI protocol, which is UTF-8, or Latin-1 as from Cute Chess.
pub fn decode(bytes: &[u8]) -> String {
    let latin_1 = |_| encoding_rs::WINDOWS_1252.decode_without_bom_handling(bytes).0.into_owned();
    str::from_utf8(bytes).map_or_else(latin_1, str::to_owned)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_excerpt_is_one_short_line() {
        assert_eq!(excerpt("a\nb\u{1b}é"), r#""a\nb\u{1b}é""#);
        assert_eq!(excerpt(&"é".repeat(1000)), format!("\"{}...\"", "é".repeat(200)));
    }

    #[test]
    fn invisible_characters_are_escaped_unless_a_script_needs_them() {
        for hidden in "\u{202e}\u{2066}\u{200f}\u{61c}\u{200b}\u{ad}\u{feff}\u{e0041}\u{9b}".chars()
        {
            let text = format!("é{hidden}b");
            assert_eq!(escaped(&text), format!("é\\u{{{:x}}}b", u32::from(hidden)));
        }
        assert_eq!(escaped("a\u{200d}b"), r"a\u{200d}b");
        for name in ["علی\u{200c}رضا", "ශ්\u{200d}රී", "Re\u{301}ti"] {
            assert_eq!(escaped(name), name);
        }
        assert_eq!(escaped_json("[\n\"é\u{202e}\u{e0041}\"]"), "[\n\"é\\u202e\\udb40\\udc41\"]");
    }

    #[test]
    fn latin_1_and_utf_8_read_alike() {
        for text in ["café", "[Black \"Van Nüss\"]", "{ÅÄÖ}", "½-½", "C:\\Données\\niño", "Réti±"]
        {
            let latin_1: Vec<u8> = text.chars().map(|c| c as u8).collect();
            assert_eq!([decode(&latin_1), decode(text.as_bytes())], [text; 2]);
        }
    }
}
