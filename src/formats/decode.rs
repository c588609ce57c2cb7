//! A stream of text in any encoding, as UTF-8. The encoding is decided once.

use std::{
    io::{self, BufRead, Cursor, Read},
    mem,
};

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use encoding_rs::Encoding;
use encoding_rs_io::DecodeReaderBytesBuilder;

/// Names with accents may lie many games apart.
const LOOK_AHEAD: u64 = 32 << 20;
/// The detector is slow, and sure long before it has seen this many bytes.
const MOST_EVIDENCE: usize = 256 << 10;
const NO_BREAK_SPACE: u8 = 0xa0;

pub struct Decoded<'a> {
    source: Box<dyn BufRead + 'a>,
    /// ASCII reads alike in every code page, so the decision waits for the first other byte.
    is_decided: bool,
    /// What ended the look-ahead. It is due after the text that came before it.
    failure: Option<io::Error>,
}

impl<'a> Decoded<'a> {
    pub fn new(source: impl BufRead + 'a) -> Self {
        Self { source: Box::new(source), is_decided: false, failure: None }
    }

    fn decide(&mut self) {
        let (mut source, mut ahead) =
            (mem::replace(&mut self.source, Box::new(io::empty())), vec![]);
        self.failure = (&mut source).take(LOOK_AHEAD).read_to_end(&mut ahead).err();
        let rest = source.take(if ahead.len() as u64 == LOOK_AHEAD { u64::MAX } else { 0 });
        let decoder = (DecodeReaderBytesBuilder::new().encoding(Some(encoding_of(&ahead))))
            .bom_override(true)
            .build(Cursor::new(ahead).chain(rest));
        (self.source, self.is_decided) = (Box::new(io::BufReader::new(decoder)), true);
    }
}

impl Read for Decoded<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        if !self.is_decided && !self.source.fill_buf()?.is_ascii() {
            self.decide();
        }
        match self.source.read(buffer)? {
            0 => self.failure.take().map_or(Ok(0), Err),
            count => Ok(count),
        }
    }
}

/// The detector judges by language, so it is shown the lines that have foreign words. Signs such as
/// `½-½` and `±` would lead it astray, and without words they are Latin-1, as PGN prescribes.
fn encoding_of(text: &[u8]) -> &'static Encoding {
    let is_in_word = |pair: &[u8]| match *pair {
        [128..=255, 128..=255] => true,
        [letter, other @ 128..=255] | [other @ 128..=255, letter] => {
            letter.is_ascii_alphabetic() && other != NO_BREAK_SPACE
        }
        _ => false,
    };
    let has_word = |line: &&[u8]| !line.is_ascii() && line.windows(2).any(is_in_word);
    let lines = text.split_inclusive(|byte| b"\r\n".contains(byte)).filter(has_word);
    let evidence = Vec::from_iter(lines.flatten().copied().take(MOST_EVIDENCE));
    let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
    detector.feed(&evidence, false);
    detector
        .guess(None, if evidence.is_empty() { Utf8Detection::Deny } else { Utf8Detection::Allow })
}

#[cfg(test)]
mod tests {
    use encoding_rs::*;

    use super::*;

    fn decoded(bytes: &[u8]) -> String {
        io::read_to_string(Decoded::new(io::BufReader::new(bytes))).unwrap()
    }

    fn tags(names: &str, between: &str) -> String {
        names.split(';').map(|name| format!("{between}[White \"{name}\"]\n")).collect()
    }

    const CENTRAL: &str = "Ljubojević, Ljubomir;Świercz, Dariusz;Gligorić, Svetozar;Wojtaszek, Radosław;\
        Ftáčnik, Ľubomír;Soćko, Bartosz";

    #[test]
    fn names_come_right_in_every_code_page() {
        for (encoding, names) in [
            (WINDOWS_1250, CENTRAL),
            (ISO_8859_2, CENTRAL),
            (WINDOWS_1251, "Цой;Карпов, Анатолий;Таль, Михаил"),
            (KOI8_U, "Цой;Карпов, Анатолий;Таль, Михаил"),
            (WINDOWS_1252, "Hübner, Robert;Réti, Richard;Vallejo Pons, Paço;Sørensen, Åge"),
            (WINDOWS_1252, "Van Nüss"),
            (WINDOWS_1253, "Μπανίκας, Χρήστος;Κοτρωνιάς, Βασίλης"),
            (WINDOWS_1254, "Yılmaz, Mustafa;Şanal, Vahap;Erdoğmuş, Yağız Kaan"),
            (GBK, "丁立人;侯逸凡;韦奕;北京国际象棋公开赛"),
            (UTF_8, "Цой"),
        ] {
            let text = tags(names, "1. e4 e5 *\n\n");
            assert_eq!(decoded(&encoding.encode(&text).0), text, "{}", encoding.name());
        }
    }

    #[test]
    fn the_signs_of_chess_are_latin_1() {
        for text in [
            "1. e4 ½-½\n",
            "1. e4± e5 *\n",
            "1. e4 ± *\n",
            "[Result \"½-½\"]\n1. e4 ½-½\n",
            "[White \"Réti\"] 1. e4± ½-½\n",
            "1. e4 d5 2. e×d5 *\n",
            "1. e4 1… e5 1–0\n",
            "[Site “Baku”]\n",
            "{café}\n",
            "{ÅÄÖ}\n",
            "[White \"Muñoz\"]\n",
            "[White \"Sørensen\"]\n",
            "[White \"Müller\"]\n",
            "[White \"José\"]\n",
            "[White \"Ólafsson\"]\n",
            "[Site \"São Paulo\"]\n",
            "[Site \"Genève\"]\n",
            "[White \"Niccolò\"]\n",
            "[White \"Ståhlberg\"]\n",
            "[Event \"1ª ronda\"]\n",
            "[White \"Weiß\"]\n",
            "1.\u{a0}e4\u{a0}e5\n",
            "{it’s}\n",
        ] {
            for text in [text.to_owned(), text.repeat(20)] {
                assert_eq!(decoded(&WINDOWS_1252.encode(&text).0), text);
            }
        }
    }

    #[test]
    fn names_may_come_late_and_far_apart() {
        let text = tags(CENTRAL, &"1. e4 e5 *\n\n".repeat(100_000));
        assert!(decoded(&WINDOWS_1250.encode(&text).0) == text);
    }

    #[test]
    fn a_file_that_is_cut_off_within_a_character_is_still_utf_8() {
        assert_eq!(decoded(b"R\xc3\xa9ti \xe2\x99"), "Réti \u{fffd}");
    }
}
