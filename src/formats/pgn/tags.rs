//! The tag pairs at the head of a game.

use shakmaty::Color;

/// What the names of standard chess and Chess960 are made of.
const KNOWN_VARIANTS: &str = "chess standard normal regular orthodox traditional classical classic \
    fide none default odds handicap thematic custom setup from position 960 9lx fischerandom fischer \
    random shuffle double freestyle dfrc frc wild/fr rapid blitz bullet daily live online game";

/// Names and values, in the file's order.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Tags(pub Vec<(String, String)>);

impl Tags {
    pub fn get(&self, name: &str) -> Option<&str> {
        let found = self.0.iter().find(|(other, _)| other.eq_ignore_ascii_case(name));
        found.map(|(_, value)| value.as_str())
    }

    /// The value, unless it only says that it is unknown.
    pub fn known(&self, name: &str) -> Option<&str> {
        self.get(name).map(str::trim).filter(|value| !value.chars().all(|c| "?.-".contains(c)))
    }

    pub fn player(&self, color: Color) -> Option<&str> {
        self.known(color.fold_wb("White", "Black"))
    }

    pub fn add_if_missing(&mut self, name: &str, value: &str) {
        if self.get(name).is_none() {
            self.0.push((name.to_owned(), value.to_owned()));
        }
    }

    /// The variant's name, if it has other rules than ours.
    pub fn foreign_variant(&self) -> Option<&str> {
        self.known("Variant").filter(|name| {
            let parts = KNOWN_VARIANTS.split(' ');
            let rest = parts.fold(name.to_lowercase(), |rest, part| rest.replace(part, ""));
            rest.contains(char::is_alphanumeric)
        })
    }
}

/// The name and value of the tag that the text begins with, and the rest of the text.
pub fn split_tag(text: &str) -> Option<((String, String), &str)> {
    let text = text.strip_prefix('[')?.trim_start();
    let is_of_name = |c: char| c.is_alphanumeric() || "_+#=:-".contains(c);
    let (name, text) = text.split_at(text.find(|c| !is_of_name(c)).filter(|&end| end > 0)?);
    let text = text.trim_start();
    // Word processors curl the quotes.
    let quotes: &[char] = if text.starts_with('"') { &['"'] } else { &['“', '”'] };
    let text = text.strip_prefix(quotes)?;

    // Quotes and backslashes are often left unescaped, so only the bracket tells the closing quote.
    let mut ends = text.match_indices(quotes).filter_map(|(index, quote)| {
        Some((&text[..index], text[index + quote.len()..].trim_start().strip_prefix(']')?))
    });
    let is_unescaped = |value: &str| {
        value.bytes().rev().take_while(|&byte| byte == b'\\').count().is_multiple_of(2)
    };
    let (value, rest) = ends.find(|(value, rest)| is_unescaped(value) || rest.is_empty())?;
    let pieces: Vec<String> = value.split(r"\\").map(|piece| piece.replace("\\\"", "\"")).collect();
    Some(((name.to_owned(), pieces.join("\\")), rest))
}

pub fn escaped(value: &str) -> String {
    value.replace('\\', r"\\").replace('"', "\\\"")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn values_are_read_with_or_without_their_escapes() {
        for (text, value) in [
            (r#"[ Site  "a \"] \\" ] [Round "1"]"#, r#"a "] \"#),
            (r#"[Site "The "Big" Open"]"#, r#"The "Big" Open"#),
            (r#"[Site "C:\games\"]"#, r"C:\games\"),
            ("[Site “Baku”]", "Baku"),
        ] {
            assert_eq!(split_tag(text).unwrap().0, ("Site".to_owned(), value.to_owned()));
        }
        assert!(["[Site \"a", "[Site a]", "[%clk 0:01:00]"].iter().all(|t| split_tag(t).is_none()));
    }
}
