//! Moves as text: UCI notation, and SAN as people write it.

use shakmaty::{
    san::{San, SanError, SanPlus},
    uci::UciMove,
};

use super::{Move, Position, spellings::plain_move};
use crate::text::excerpt;

/// Their letters in German, Dutch, French, Spanish, Italian and Polish.
const FOREIGN_PIECES: [char; 9] = ['A', 'C', 'D', 'F', 'G', 'H', 'L', 'S', 'T'];

#[derive(Clone, Debug, thiserror::Error)]
#[error("{} in {fen}", self.without_position())]
pub struct IllegalMove {
    text: String,
    problem: &'static str,
    fen: String,
}

impl IllegalMove {
    /// For a person who has the board in front of them.
    pub fn without_position(&self) -> String {
        format!("{} is {}", excerpt(&self.text), self.problem)
    }
}

impl Position {
    /// Reads a move in UCI notation, in any letter case and either spelling of castling.
    pub fn read_uci(&self, text: &str) -> Result<Move, IllegalMove> {
        let uci = UciMove::from_ascii(text.to_ascii_lowercase().as_bytes());
        (uci.ok().and_then(|uci| uci.to_move(&self.chess()).ok()).map(Move::pack))
            .ok_or_else(|| self.refuse(text, "not a legal move"))
    }

    /// Reads SAN or UCI notation, in any of [`spellings`](super::spellings) and any letter case.
    pub fn read_move(&self, text: &str) -> Result<Move, IllegalMove> {
        let plain = plain_move(text);
        // Where the files are small letters, a capital is a piece, if perhaps a foreign one.
        let is_capitals = !plain.contains(|c| matches!(c, 'a'..='h'));
        let is_foreign = !is_capitals && plain.starts_with(FOREIGN_PIECES);
        let is_bishop = !is_capitals && plain.starts_with('B');
        let small = plain.to_ascii_lowercase();
        let as_piece = || self.read_plain(&(small[..1].to_uppercase() + &small[1..]));
        let as_pawn = || self.read_plain(&with_promotion(small.trim_start_matches('p')));
        let read = match small.as_bytes() {
            [b'o', ..] => self.read_plain(&plain),
            [b'n' | b'r' | b'q' | b'k', ..] => as_piece(),
            _ if is_bishop => as_piece(),
            _ if is_foreign => self.read_uci(&small).map_err(|_| SanError::IllegalSan),
            [b'b', b'1'..=b'8', ..] => as_pawn(),
            [b'b', ..] => match (as_pawn(), as_piece()) {
                // `bxc3` is SAN for a pawn's move, but `bc3` and `BXC3` are not.
                (Ok(_), Ok(_)) if is_capitals || plain.len() == 3 => Err(SanError::AmbiguousSan),
                (Err(SanError::IllegalSan), as_piece) => as_piece,
                (as_pawn, _) => as_pawn,
            },
            _ => as_pawn(),
        };
        read.map_err(|error| match error {
            SanError::AmbiguousSan => self.refuse(text, "ambiguous"),
            SanError::IllegalSan if is_foreign => {
                self.refuse(text, "not a legal move, with the English K, Q, R, B and N,")
            }
            SanError::IllegalSan => self.refuse(text, "not a legal move"),
        })
    }

    fn read_plain(&self, plain: &str) -> Result<Move, SanError> {
        let as_uci = || self.read_uci(&plain.replace('=', "")).map_err(|_| SanError::IllegalSan);
        let Ok(mut san) = plain.parse::<San>() else { return as_uci() };
        let chess = self.chess();
        match san.to_move(&chess) {
            Err(SanError::IllegalSan) => as_uci().or_else(|illegal| {
                // A pawn's `d5` never means `exd5`.
                if let San::Normal { capture, .. } = &mut san
                    && plain.len() > 2
                {
                    *capture = !*capture;
                }
                san.to_move(&chess).map(Move::pack).map_err(|_| illegal)
            }),
            read => read.map(Move::pack),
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

    /// In UCI notation. In Chess960 the king castles onto its rook, and otherwise by two squares.
    pub fn uci(&self, mv: Move) -> String {
        mv.to_uci(self.castles().mode()).to_string()
    }

    pub fn san(&self, mv: Move) -> String {
        SanPlus::from_move(self.chess(), self.unpack(mv)).to_string()
    }

    /// `12.` for White's move, and `12...` for Black's.
    pub fn move_number(&self) -> String {
        format!("{}{}", self.fullmoves(), self.turn().fold_wb(".", "..."))
    }

    /// A line of legal moves with their numbers, such as `12... Nf6 13. e5`.
    pub fn numbered_san(&self, moves: &[Move]) -> String {
        let mut words = Vec::new();
        for (position, mv) in self.along(moves) {
            if position.turn().is_white() || words.is_empty() {
                words.push(position.move_number());
            }
            words.push(position.san(mv));
        }
        words.join(" ")
    }
}

/// A pawn's move in small letters, with its promotion as SAN has it.
fn with_promotion(small: &str) -> String {
    match small.as_bytes() {
        [.., b'1' | b'8', piece @ (b'q' | b'r' | b'b' | b'n')] => {
            format!("{}={}", &small[..small.len() - 1], char::from(piece.to_ascii_uppercase()))
        }
        _ => small.to_owned(),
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
            ("♘×d5", "c3d5"),
            ("♟\u{fe0e}b8♕", "b7b8q"),
            ("nf5", "g3f5"),
            ("NF5", "g3f5"),
            ("EXD6", "e5d6"),
            ("Exd6 e.p.+", "e5d6"),
            ("exd6 (e.p.)", "e5d6"),
            ("Pe6", "e5e6"),
            ("b8(Q)+", "b7b8q"),
            ("b8r", "b7b8r"),
            ("BXA8=B", "b7a8b"),
            ("b8 = n", "b7b8n"),
            ("O — O", "e1g1"),
            ("Rh8 mate", "h1h8"),
            ("Rh8ch.", "h1h8"),
            ("Dxd6", "\"Dxd6\" is not a legal move, with the English"),
            ("Sf5", "\"Sf5\" is not a legal move, with the English"),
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
    fn a_small_b_is_a_bishop_only_where_no_pawn_could_be_meant() {
        let position = position("4k3/8/8/8/8/2p5/1P1B4/4K3 w - -");
        let read = |text| position.read_move(text).ok().map(|mv| position.san(mv));
        let expected =
            [Some("bxc3"), Some("Be3"), Some("b4"), Some("Be3"), Some("b4"), None, None, None]
                .map(|san| san.map(String::from));
        assert_eq!(["bxc3", "be3", "b4", "BE3", "B4", "bc3", "BXC3", "b2e3"].map(read), expected);
    }

    #[test]
    fn a_line_that_black_begins_is_numbered_with_dots() {
        let position = position("6k1/5ppp/8/8/8/8/8/R3K3 b - - 0 12");
        let first = position.read_move("Kh8").unwrap();
        let second = position.after(first).read_move("Ra8").unwrap();
        assert_eq!(position.numbered_san(&[first, second]), "12... Kh8 13. Ra8#");
    }
}
