//! Users' text, made safe to show.

const LONGEST_EXCERPT: usize = 200;

/// Quotes text for an error message: on one line, without control characters, and short.
pub fn excerpt(text: &str) -> String {
    let mut shown = String::from('"');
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
    shown + "\""
}

/// Reads bytes as UTF-8 if they are, and otherwise as Latin-1.
pub fn decode(bytes: &[u8]) -> String {
    match std::str::from_utf8(bytes) {
        Ok(text) => text.to_owned(),
        Err(_) => bytes.iter().map(|&byte| char::from(byte)).collect(),
    }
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
    fn latin_1_and_utf_8_read_alike() {
        assert_eq!(decode(b"caf\xe9"), decode("café".as_bytes()));
    }
}
