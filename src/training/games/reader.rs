//! Reads games one by one, and tells a torn tail from damage.
//!
//! The format has no checksum, so every position and move is checked against the rules.

use std::io::{self, BufReader, Read};

use super::{ScoredGame, TERMINATOR, header};
use crate::chess::{Move, Position};

#[derive(Debug, thiserror::Error)]
pub enum ReadError {
    #[error(transparent)]
    Io(#[from] io::Error),
    #[error("damaged at offset {offset}, in the game that starts at offset {game}: {cause}")]
    Damaged { offset: u64, game: u64, cause: String },
}

pub struct GameReader<R> {
    source: BufReader<R>,
    offset: u64,
    whole_bytes: u64,
}

impl<R: Read> GameReader<R> {
    pub fn new(source: R) -> Self {
        Self { source: BufReader::with_capacity(1 << 16, source), offset: 0, whole_bytes: 0 }
    }

    /// The length of the games read so far.
    pub fn whole_bytes(&self) -> u64 {
        self.whole_bytes
    }

    /// After the last game, the length of the unfinished one that follows it.
    pub fn torn_bytes(&self) -> u64 {
        self.offset - self.whole_bytes
    }

    /// `None` at the end of the file, or at the valid beginning of a game that runs into it.
    pub fn next_game(&mut self) -> Result<Option<ScoredGame>, ReadError> {
        let mut header = [0; header::BYTES];
        let length = self.fill(&mut header)?;
        if length < header::BYTES {
            header::check_beginning(&header[..length]).map_err(|e| self.damage(length, e))?;
            return Ok(None);
        }
        let (start, outcome) = header::decode(&header).map_err(|e| self.damage(length, e))?;

        let mut position = start.clone();
        let mut moves = Vec::new();
        loop {
            let mut record = TERMINATOR;
            let length = self.fill(&mut record)?;
            let mv = Move::from_bits(u16::from_le_bytes([record[0], record[1]]));
            if record != TERMINATOR && !begins_legal_move(&position, mv, length) {
                return Err(self.damage(length, format!("illegal move in {}", position.fen())));
            }
            if length < record.len() {
                return Ok(None);
            }
            if record == TERMINATOR {
                self.whole_bytes = self.offset;
                return Ok(Some(ScoredGame { start, moves, outcome }));
            }
            moves.push((mv, i16::from_le_bytes([record[2], record[3]])));
            position = position.after(mv);
        }
    }

    /// Fills the buffer as far as the file goes, and returns how far that is.
    fn fill(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let mut length = 0;
        while length < buffer.len() {
            match self.source.read(&mut buffer[length..]) {
                Ok(0) => break,
                Ok(count) => length += count,
                Err(error) if error.kind() == io::ErrorKind::Interrupted => {}
                Err(error) => return Err(error),
            }
        }
        self.offset += length as u64;
        Ok(length)
    }

    /// Damage in the last `length` bytes read.
    fn damage(&self, length: usize, cause: String) -> ReadError {
        ReadError::Damaged { offset: self.offset - length as u64, game: self.whole_bytes, cause }
    }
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
    use shakmaty::KnownOutcome;

    use super::*;
    use crate::chess::testing::random_positions;

    fn random_games() -> Vec<Vec<u8>> {
        let mut rng = fastrand::Rng::with_seed(10);
        let game = |start: &Position| {
            let (mut position, mut moves) = (start.clone(), Vec::new());
            while let Some(mv) = rng.choice(position.legal_moves()).filter(|_| moves.len() < 12) {
                moves.push((mv, rng.i16(..)));
                position = position.after(mv);
            }
            ScoredGame { start: start.clone(), moves, outcome: KnownOutcome::Draw }.to_bytes()
        };
        random_positions(10, 3000).iter().step_by(23).map(game).collect()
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
    fn any_other_tail_is_damage() {
        let game = &random_games()[0];
        let illegal_move = [&game[..32], &[0xff, 0x0f]].concat();
        let mut bad_result = game[..31].to_vec();
        bad_result[30] = 3;
        for (tail, at) in [(&[0; 8][..], 0), (&[0xff; 5], 0), (&bad_result, 0), (&illegal_move, 32)]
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
