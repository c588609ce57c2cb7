//! Moves as text: UCI notation, and SAN as people write it.

use shakmaty::{
    san::{San, SanError, SanPlus},
    uci::UciMove,
};

use super::{Move, Position};
use crate::text::excerpt;

#[derive(Clone, Debug, thiserror::Error)]
#[error("{} is {problem} in {fen}", excerpt(.text))]
pub struct IllegalMove {
    text: String,
    problem: &'static str,
    fen: String,
}

impl Position {
    /// Reads a move in UCI notation, in any letter case and either spelling of castling.
    pub fn read_uci(&self, text: &str) -> Result<Move, IllegalMove> {
        let uci = UciMove::from_ascii(text.to_ascii_lowercase().as_bytes());
        (uci.ok().and_then(|uci| uci.to_move(&self.chess()).ok()).map(Move::pack))
            .ok_or_else(|| self.refuse(text, "not a legal move"))
    }

    /// Reads SAN or UCI notation. Checks, annotations and capture marks may be there or not.
    pub fn read_move(&self, text: &str) -> Result<Move, IllegalMove> {
        let bare = text.trim_end_matches(['+', '#', '!', '?']).trim_end_matches("e.p.");
        let mut plain = if bare.starts_with(['0', 'o', 'O']) {
            bare.replace(['0', 'o'], "O").replace(['–', '‑'], "-")
        } else {
            bare.replace(['-', ':'], "").replace('/', "=")
        };
        // The parser wants the equals sign of a promotion.
        if let [.., b'1' | b'8', b'Q' | b'R' | b'B' | b'N'] = plain.as_bytes() {
            plain.insert(plain.len() - 1, '=');
        }
        let as_uci = || self.read_uci(&plain.replace('=', ""));
        let Ok(san) = plain.parse::<San>() else {
            return as_uci().map_err(|_| self.refuse(text, "not a legal move"));
        };
        let mut other_capture_mark = san;
        if let San::Normal { capture, .. } = &mut other_capture_mark {
            *capture = !*capture;
        }
        // A pawn's `d5` never means `exd5`.
        let is_pawn_push = plain.len() == 2;
        let chess = self.chess();
        match san.to_move(&chess) {
            Ok(mv) => Ok(Move::pack(mv)),
            Err(SanError::AmbiguousSan) => Err(self.refuse(text, "ambiguous")),
            Err(SanError::IllegalSan) => (as_uci().ok())
                .or(other_capture_mark
                    .to_move(&chess)
                    .ok()
                    .filter(|_| !is_pawn_push)
                    .map(Move::pack))
                .ok_or_else(|| self.refuse(text, "not a legal move")),
        }
    }

    /// A move of shakmaty's, which may have been meant for another position.
    pub fn admit(&self, mv: shakmaty::Move) -> Result<Move, IllegalMove> {
        let legal = self.legal_moves().into_iter().find(|&legal| self.unpack(legal) == mv);
        legal.ok_or_else(|| self.refuse(&mv.to_string(), "not a legal move"))
    }

    fn refuse(&self, text: &str, problem: &'static str) -> IllegalMove {
        IllegalMove { text: text.to_owned(), problem, fen: self.fen() }
    }

    /// In UCI notation, with castling spelt as this position's rights need.
    pub fn uci(&self, mv: Move) -> String {
        mv.to_uci(self.castles().mode()).to_string()
    }

    pub fn san(&self, mv: Move) -> String {
        SanPlus::from_move(self.chess(), self.unpack(mv)).to_string()
    }

    /// A line of legal moves with their numbers, such as `12... Nf6 13. e5`.
    pub fn numbered_san(&self, moves: &[Move]) -> String {
        let mut words = Vec::new();
        for (position, mv) in self.along(moves) {
            if position.turn().is_white() || words.is_empty() {
                words.push(format!(
                    "{}{}",
                    position.fullmoves(),
                    position.turn().fold_wb(".", "...")
                ));
            }
            words.push(position.san(mv));
        }
        words.join(" ")
    }
}

#[cfg(test)]
mod tests {
    use crate::chess::testing::{position, random_positions};

    #[test]
    fn every_move_reads_back_from_both_notations() {
        for position in random_positions(13, 1000) {
            for mv in position.legal_moves() {
                for text in [position.san(mv), position.uci(mv)] {
                    assert_eq!(
                        position.read_move(&text).ok(),
                        Some(mv),
                        "{text} in {}",
                        position.fen()
                    );
                }
            }
        }
    }

    #[test]
    fn moves_are_read_as_people_write_them() {
        let position = position("r3k3/1P6/8/3pP3/8/2N3N1/8/R3K2R w KQq d6");
        for (text, expected) in [
            ("0-0", "e1g1"),
            ("o-o-o!?", "e1c1"),
            ("exd6e.p.", "e5d6"),
            ("ed6", "e5d6"),
            ("Nd5", "c3d5"),
            ("Ng3-e4", "g3e4"),
            ("bxa8Q+!!", "b7a8q"),
            ("b8/N", "b7b8n"),
            ("B7B8Q", "b7b8q"),
            ("Ne4", "\"Ne4\" is ambiguous"),
            ("d6", "\"d6\" is not a legal move"),
            ("b8", "\"b8\" is not a legal move"),
        ] {
            let read =
                position.read_move(text).map_or_else(|e| e.to_string(), |mv| position.uci(mv));
            assert!(read.starts_with(expected), "{text}: {read}");
        }
    }

    #[test]
    fn a_line_that_black_begins_is_numbered_with_dots() {
        let position = position("6k1/5ppp/8/8/8/8/8/R3K3 b - - 0 12");
        let first = position.read_move("Kh8").unwrap();
        let second = position.after(first).read_move("Ra8").unwrap();
        assert_eq!(position.numbered_san(&[first, second]), "12... Kh8 13. Ra8#");
    }
}
