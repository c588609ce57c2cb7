//! Polyglot opening books: entries of sixteen bytes, sorted by key, and searched on disk.

use std::{
    fs::File,
    io::{self, Read, Seek, SeekFrom},
    path::Path,
};

use shakmaty::{EnPassantMode, Position as _, Role, Square, uci::UciMove, zobrist::Zobrist64};

use crate::chess::{Game, MAX_MOVES, Move, Position};

const ENTRY_BYTES: u64 = 16;
/// The format has no magic number, so this many keys are checked to be in order.
const SAMPLED_KEYS: u64 = 256;

#[derive(Debug, thiserror::Error)]
pub enum BookError {
    #[error(transparent)]
    Io(#[from] io::Error),
    #[error("it is damaged or not a Polyglot book: {0}")]
    Damaged(&'static str),
}

struct Entry {
    key: u64,
    mv: UciMove,
    weight: u16,
}

pub struct Book {
    file: File,
    entries: u64,
}

impl Book {
    pub fn open(path: &Path) -> Result<Self, BookError> {
        let metadata = path.metadata()?;
        if !metadata.is_file() || metadata.len() == 0 || !metadata.len().is_multiple_of(ENTRY_BYTES)
        {
            return Err(BookError::Damaged("it is not a file of 16-byte entries"));
        }
        let book = Self { file: File::open(path)?, entries: metadata.len() / ENTRY_BYTES };
        let sampled = (0..book.entries).step_by(book.entries.div_ceil(SAMPLED_KEYS) as usize);
        let keys: Vec<u64> =
            sampled.map(|index| Ok(book.entry(index)?.key)).collect::<io::Result<_>>()?;
        if keys.is_sorted() {
            Ok(book)
        } else {
            Err(BookError::Damaged("its keys are not in order"))
        }
    }

    fn entry(&self, index: u64) -> io::Result<Entry> {
        let (mut file, mut bytes) = (&self.file, [0; ENTRY_BYTES as usize]);
        file.seek(SeekFrom::Start(index * ENTRY_BYTES))?;
        file.read_exact(&mut bytes)?;
        let bits = u128::from_be_bytes(bytes);
        let field = |shift: u32, mask: u32| (bits >> (48 + shift)) as u32 & mask;
        let mv = UciMove::Normal {
            to: Square::new(field(0, 63)),
            from: Square::new(field(6, 63)),
            promotion: (field(12, 7) > 0)
                .then(|| Role::try_from(field(12, 7) + 1).unwrap_or(Role::King)),
        };
        Ok(Entry { key: (bits >> 64) as u64, mv, weight: (bits >> 32) as u16 })
    }

    /// The position's moves and their weights. A weight of zero means "never", and is left out.
    fn moves(&self, position: &Position) -> Result<Vec<(Move, u16)>, BookError> {
        // Unlike the engine's own, Polyglot's key counts an en passant capture that is not legal.
        let key = position.chess().zobrist_hash::<Zobrist64>(EnPassantMode::PseudoLegal).0;
        let (mut first, mut end) = (0, self.entries);
        while first < end {
            let middle = first.midpoint(end);
            if self.entry(middle)?.key < key { first = middle + 1 } else { end = middle }
        }
        let (mut moves, mut has_illegal_move) = (Vec::new(), false);
        for index in (first..self.entries).take(MAX_MOVES) {
            match self.entry(index)? {
                entry if entry.key != key => break,
                Entry { weight: 0, .. } => {}
                Entry { mv, weight, .. } => match mv.to_move(&position.chess()) {
                    Ok(mv) => moves.push((Move::pack(mv), weight)),
                    Err(_) => has_illegal_move = true,
                },
            }
        }
        if moves.is_empty() && has_illegal_move {
            return Err(BookError::Damaged("its moves for this position are illegal"));
        }
        Ok(moves)
    }

    /// A move, with a chance in proportion to its weight. None that repeats a position, since a
    /// book's moves can go back and forth.
    pub fn choose(&self, game: &Game, rng: &mut fastrand::Rng) -> Result<Option<Move>, BookError> {
        let (position, mut chosen, mut total) = (game.position(), None, 0);
        let mut moves = self.moves(position)?;
        moves.retain(|&(mv, _)| game.occurrences(position.after(mv).key()) == 0);
        for (mv, weight) in moves {
            total += u32::from(weight);
            if rng.u32(..total) < weight.into() {
                chosen = Some(mv);
            }
        }
        Ok(chosen)
    }
}

#[cfg(test)]
mod tests {
    use std::io::Write;

    use super::*;
    use crate::chess::testing::{START, game, position};

    const START_KEY: u64 = 0x463b_9618_1691_fc9c;

    fn book(entries: &[(u64, u16, u16)]) -> Result<Book, BookError> {
        let mut file = tempfile::NamedTempFile::new().unwrap();
        for &(key, mv, weight) in entries {
            let bits = u128::from(key) << 64 | u128::from(mv) << 48 | u128::from(weight) << 32;
            file.write_all(&bits.to_be_bytes()).unwrap();
        }
        Book::open(file.path())
    }

    #[test]
    fn moves_are_drawn_by_weight_and_illegal_ones_never() {
        let [e4, d4, c4, illegal] = [0o1434, 0o1333, 0o1232, 0o1444];
        let entries = [
            (1, c4, 9),
            (START_KEY, e4, 3),
            (START_KEY, illegal, 9),
            (START_KEY, c4, 0),
            (START_KEY, d4, 1),
        ];
        let (book, start, mut rng) =
            (book(&entries).unwrap(), game(START, ""), fastrand::Rng::with_seed(22));
        let drawn: Vec<_> = (0..1000)
            .map(|_| start.position().uci(book.choose(&start, &mut rng).unwrap().unwrap()))
            .collect();
        let count = |text| drawn.iter().filter(|mv| *mv == text).count();
        assert!((700..800).contains(&count("e2e4")) && count("e2e4") + count("d2d4") == 1000);
    }

    #[test]
    fn a_book_that_goes_back_and_forth_is_left() {
        let (out, back) = (game(START, "g1f3 g8f6 f3g1"), 0o5576);
        let book = book(&[(out.position().key(), back, 1)]).unwrap();
        let choice = |game: &Game| book.choose(game, &mut fastrand::Rng::with_seed(1)).unwrap();
        assert!(choice(&out).is_none() && choice(&Game::new(out.position().clone())).is_some());
    }

    #[test]
    fn castling_en_passant_and_promotion_are_decoded() {
        let position = position("4k3/1P6/8/3pP3/8/8/8/R3K2R w KQ d6");
        let entries = [0o0407, 0o0400, 0o4453, 0o16171, 0o46171].map(|mv| (position.key(), mv, 1));
        let moves = book(&entries).unwrap().moves(&position).unwrap();
        let names: Vec<_> = moves.iter().map(|&(mv, _)| position.san(mv)).collect();
        assert_eq!(names, ["O-O", "O-O-O", "exd6", "b8=N", "b8=Q+"]);
    }

    #[test]
    fn damage_is_noticed() {
        assert!(book(&[]).is_err() && book(&[(2, 0, 1), (1, 0, 1)]).is_err());
        assert!(
            book(&[(START_KEY, 0o1444, 1)]).unwrap().moves(game(START, "").position()).is_err()
        );
    }
}
