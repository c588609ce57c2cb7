//! Reads games one by one, and tells a torn tail from damage.
//!
//! The format has no checksum, so every position and move is checked against the rules.

use std::io::{self, Read};

use super::{ScoredGame, TERMINATOR, header};
use crate::chess::{Move, Position};

const CHUNK_BYTES: usize = 1 << 14;

#[derive(Debug, thiserror::Error)]
pub enum ReadError {
    #[error(transparent)]
    Io(#[from] io::Error),
    #[error("damaged at offset 0, or not a file of games: {0}")]
    NoGames(String),
    #[error(
        "damaged at offset {offset}, in the game that starts at offset {game}: {cause} \
         (`derakht salvage` copies out the sound games)"
    )]
    Damaged { offset: u64, game: u64, cause: String },
}

/// What some bytes begin with.
#[expect(clippy::large_enum_variant, reason = "it is only returned, and nearly always a game")]
enum Parsed {
    Game(ScoredGame),
    /// The valid beginning of a game, which runs to their end.
    Unfinished,
    /// With its offset and cause.
    Damage(usize, String),
}

pub struct GameReader<R> {
    source: R,
    buffer: Vec<u8>,
    /// How much of the buffer has been dealt with.
    used: usize,
    /// Where the last game that was read ends.
    pub offset: u64,
    /// What [`Self::next_sound_game`] has passed over.
    pub skipped_bytes: u64,
}

impl<R: Read> GameReader<R> {
    pub fn new(source: R) -> Self {
        Self { source, buffer: Vec::new(), used: 0, offset: 0, skipped_bytes: 0 }
    }

    /// After the last game, the length of the torn tail that follows it.
    pub fn torn_bytes(&self) -> u64 {
        self.pending().len() as u64
    }

    /// `None` at the end of the file, or at a torn tail.
    pub fn next_game(&mut self) -> Result<Option<ScoredGame>, ReadError> {
        match self.parse_next()? {
            Parsed::Game(game) => {
                self.advance(game.stored_bytes());
                Ok(Some(game))
            }
            // Until a whole header has been seen, nothing shows that the file is ours to cut.
            Parsed::Damage(0, cause) if self.offset == 0 => Err(ReadError::NoGames(cause)),
            Parsed::Unfinished
                if self.offset == 0 && (1..header::BYTES).contains(&self.pending().len()) =>
            {
                Err(ReadError::NoGames("it is shorter than any game".into()))
            }
            Parsed::Damage(at, cause) if !self.is_torn_before_zeros()? => Err(ReadError::Damaged {
                offset: self.offset + at as u64,
                game: self.offset,
                cause,
            }),
            _ => Ok(None),
        }
    }

    /// Passes over whatever is not a whole game, so it may also start in the middle of one.
    pub fn next_sound_game(&mut self) -> io::Result<Option<ScoredGame>> {
        loop {
            match self.parse_next()? {
                // With no move to check, stray bytes might pass for a game.
                Parsed::Game(game) if !game.moves.is_empty() => {
                    self.advance(game.stored_bytes());
                    return Ok(Some(game));
                }
                _ if self.pending().is_empty() => return Ok(None),
                _ => {
                    self.advance(1);
                    self.skipped_bytes += 1;
                }
            }
        }
    }

    /// Unfinished only at the end of the file.
    fn parse_next(&mut self) -> io::Result<Parsed> {
        loop {
            let parsed = parse(self.pending());
            if !matches!(parsed, Parsed::Unfinished) || !self.read_more()? {
                return Ok(parsed);
            }
        }
    }

    /// After a power cut, a file may have its new length, but zeros for what was written last.
    fn is_torn_before_zeros(&mut self) -> io::Result<bool> {
        loop {
            let written = self.pending().iter().rposition(|&byte| byte != 0).map_or(0, |at| at + 1);
            if !matches!(parse(&self.pending()[..written]), Parsed::Unfinished) {
                return Ok(false);
            }
            if !self.read_more()? {
                return Ok(true);
            }
        }
    }

    fn pending(&self) -> &[u8] {
        &self.buffer[self.used..]
    }

    fn advance(&mut self, length: usize) {
        self.used += length;
        self.offset += length as u64;
    }

    /// False at the end of the file.
    fn read_more(&mut self) -> io::Result<bool> {
        self.buffer.drain(..std::mem::take(&mut self.used));
        let wanted = CHUNK_BYTES.max(self.buffer.len());
        Ok((&mut self.source).take(wanted as u64).read_to_end(&mut self.buffer)? > 0)
    }
}

fn parse(bytes: &[u8]) -> Parsed {
    let Some((header, records)) = bytes.split_first_chunk() else {
        return header::check_beginning(bytes)
            .map_or_else(|cause| Parsed::Damage(0, cause), |()| Parsed::Unfinished);
    };
    let (start, outcome) = match header::decode(header) {
        Ok(decoded) => decoded,
        Err(cause) => return Parsed::Damage(0, cause),
    };
    let (mut position, mut moves) = (start.clone(), Vec::new());
    for known in records.chunks(TERMINATOR.len()) {
        if known == TERMINATOR {
            return Parsed::Game(ScoredGame { start, moves, outcome });
        }
        let record = std::array::from_fn(|index| known.get(index).copied().unwrap_or(0));
        if record == TERMINATOR {
            break;
        }
        let mv = Move::from_bits(u16::from_le_bytes([record[0], record[1]]));
        if !begins_legal_move(&position, mv, known.len()) {
            let offset = header::BYTES + moves.len() * TERMINATOR.len();
            return Parsed::Damage(offset, format!("illegal move in {}", position.fen()));
        }
        if known.len() == record.len() {
            moves.push((mv, i16::from_le_bytes([record[2], record[3]])));
            position = position.after(mv);
        }
    }
    Parsed::Unfinished
}

fn begins_legal_move(position: &Position, mv: Move, known_bytes: usize) -> bool {
    if known_bytes == 1 {
        position.legal_moves().iter().any(|legal| legal.bits() as u8 == mv.bits() as u8)
    } else {
        position.is_legal(mv)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::app::training::games::testing;

    fn random_games() -> Vec<Vec<u8>> {
        testing::random_games(10, 130, 12).iter().map(ScoredGame::to_bytes).collect()
    }

    /// The games written out again, and the length of the torn tail.
    fn reread(bytes: &[u8]) -> Result<(Vec<u8>, u64), ReadError> {
        let (mut reader, mut games) = (GameReader::new(bytes), Vec::new());
        while let Some(game) = reader.next_game()? {
            games.extend(game.to_bytes());
        }
        Ok((games, reader.torn_bytes()))
    }

    #[test]
    fn every_beginning_of_a_game_is_a_torn_tail() {
        for pair in random_games().windows(2) {
            for length in 0..pair[1].len() {
                let file = [&pair[0], &pair[1][..length]].concat();
                assert_eq!(reread(&file).unwrap(), (pair[0].clone(), length as u64));
            }
        }
    }

    #[test]
    fn zeros_after_a_game_or_within_a_header_are_a_torn_tail() {
        let games = random_games();
        for (written, zeros) in [(0, 8), (0, 4096), (0, 100_000), (4, 4096), (12, 4096), (24, 4096)]
        {
            let file = [&games[0], &games[1][..written], &vec![0; zeros]].concat();
            assert_eq!(reread(&file).unwrap(), (games[0].clone(), (written + zeros) as u64));
        }
    }

    #[test]
    fn a_file_without_one_whole_header_is_not_taken_for_games() {
        let game = &random_games()[0];
        for file in [&b"hello"[..], b"\n", &[0; 4096], &game[..31]] {
            assert!(matches!(reread(file), Err(ReadError::NoGames(_))));
        }
        assert_eq!(reread(&game[..41]).unwrap(), (Vec::new(), 41));
    }

    #[test]
    fn damage_costs_only_the_games_that_it_touches() {
        let (games, mut rng) = (random_games(), fastrand::Rng::with_seed(12));
        let (mut file, mut sound, mut damaged_bytes) = (Vec::new(), Vec::new(), 0);
        for pair in games.chunks_exact(2) {
            let noise = std::iter::repeat_with(|| rng.u8(..)).take(37);
            let damaged = Vec::from_iter(pair[0][..pair[0].len() / 2].iter().copied().chain(noise));
            damaged_bytes += damaged.len() as u64;
            file.extend([&damaged[..], &pair[1]].concat());
            sound.extend(&pair[1]);
        }
        let mut reader = GameReader::new(&file[..]);
        let read = std::iter::from_fn(|| reader.next_sound_game().unwrap());
        assert_eq!(read.flat_map(|game| game.to_bytes()).collect::<Vec<_>>(), sound as Vec<u8>);
        assert_eq!(reader.skipped_bytes, damaged_bytes);
    }

    #[test]
    fn any_other_tail_is_damage() {
        let game = &random_games()[0];
        let illegal_move = [&game[..32], &[0xff, 0x0f]].concat();
        let mut bad_result = game[..31].to_vec();
        bad_result[30] = 3;
        let after_zeros = [&[0; 50_000][..], game].concat();
        for (tail, at) in
            [(&after_zeros[..], 0), (&[0xff; 5], 0), (&bad_result, 0), (&illegal_move, 32)]
        {
            let error = reread(&[game, tail].concat()).unwrap_err();
            let expected = (game.len() + at) as u64;
            assert!(
                matches!(error, ReadError::Damaged { offset, .. } if offset == expected),
                "{error}"
            );
        }
    }

    #[test]
    fn a_changed_byte_never_passes_whole_games_off_as_a_torn_tail() {
        let mut rng = fastrand::Rng::with_seed(11);
        let file = random_games()[..6].concat();
        for _ in 0..3000 {
            let mut damaged = file.clone();
            damaged[rng.usize(..file.len() - TERMINATOR.len())] ^= rng.u8(1..);
            assert!(!matches!(reread(&damaged), Ok((_, 1..))));
        }
    }
}
