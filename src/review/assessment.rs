//! The value of each position of a game, from the searches so far, and which of them to repeat.

use std::collections::BTreeMap;

use super::{Judgement, judgement::missed_mate};
use crate::{Score, chess::Move};

/// In plies. A line's later moves are seldom forced, unless they lead to mate.
pub const LONGEST_LINE: usize = 10;
const LONGEST_MATE: usize = 16;

/// How a position is searched.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Care {
    Quick,
    Deep,
    /// Deep, and without the move played: that looked best, and turned out badly.
    Alternatives,
}

#[derive(Clone, Debug)]
pub struct Assessment {
    /// For the side to move.
    pub score: Score,
    pub line: Vec<Move>,
    /// The position whose search it comes from.
    pub source: usize,
    pub care: Care,
}

impl Assessment {
    pub fn new(score: Score, line: Vec<Move>, source: usize, care: Care) -> Self {
        Self { score, line: shortened(line, score), source, care }
    }

    /// The value of the move that led here, for its player. A null move begins no line.
    pub fn of_move(&self, mv: Option<Move>) -> Self {
        let score = match self.score {
            Score::Centipawns(value) => Score::Centipawns(-value),
            Score::Mate(moves @ 1..) => Score::Mate(-moves),
            Score::Mate(moves) => Score::Mate(1 - moves),
        };
        let line = mv.map_or(Vec::new(), |mv| [&[mv], &self.line[..]].concat());
        Self::new(score, line, self.source, self.care)
    }
}

pub fn shortened(mut line: Vec<Move>, score: Score) -> Vec<Move> {
    line.truncate(if matches!(score, Score::Mate(_)) { LONGEST_MATE } else { LONGEST_LINE });
    line
}

pub fn rank(score: Score) -> i32 {
    match score {
        Score::Centipawns(value) => value,
        Score::Mate(moves @ 1..) => i32::MAX - moves,
        Score::Mate(moves) => i32::MIN - moves,
    }
}

/// Minimax along the game: where the player found more than the search did, that is the value.
pub fn back_up(found: &[Assessment], moves: &[Option<Move>]) -> Vec<Assessment> {
    let mut values = found.to_vec();
    for (index, &mv) in moves.iter().enumerate().rev().filter(|(_, mv)| mv.is_some()) {
        let (played, own) = (values[index + 1].of_move(mv), &values[index]);
        let was_forced = own.care == Care::Alternatives && own.line.is_empty();
        if was_forced || rank(played.score) >= rank(own.score) {
            values[index] = played;
        }
    }
    values
}

/// The searches that must be made before the verdicts can be given.
pub fn doubts(values: &[Assessment], moves: &[Option<Move>]) -> BTreeMap<usize, Care> {
    let mut doubts = BTreeMap::new();
    for (index, &mv) in moves.iter().enumerate().filter(|(_, mv)| mv.is_some()) {
        let (best, played) = (&values[index], &values[index + 1].of_move(mv));
        let is_faulty = Judgement::of(best.score, played.score).is_some()
            || missed_mate(best.score, played.score).is_some();
        if !is_faulty {
            continue;
        }
        let hasty = [best, played].into_iter().filter(|value| value.care == Care::Quick);
        doubts.extend(hasty.map(|value| (value.source, Care::Deep)));
        if best.care == Care::Deep && played.care != Care::Quick && best.line.first().copied() == mv
        {
            doubts.insert(index, Care::Alternatives);
        }
    }
    doubts
}

#[cfg(test)]
mod tests {
    use super::{Care::*, *};

    const PLAYED: Move = Move::from_bits(1);
    const OTHER: Move = Move::from_bits(2);
    const MOVES: [Option<Move>; 2] = [Some(PLAYED); 2];

    fn values(found: [(i32, Move, Care); 3]) -> Vec<Assessment> {
        let value = |(source, (score, best, care))| {
            Assessment::new(Score::Centipawns(score), vec![best], source, care)
        };
        back_up(&found.into_iter().enumerate().map(value).collect::<Vec<_>>(), &MOVES)
    }

    fn wanted(found: [(i32, Move, Care); 3]) -> Vec<(usize, Care)> {
        doubts(&values(found), &MOVES).into_iter().collect()
    }

    #[test]
    fn only_a_fall_is_searched_again_and_only_once() {
        assert_eq!(wanted([(20, OTHER, Quick), (-10, OTHER, Quick), (15, OTHER, Quick)]), []);
        let fall = |care| wanted([(20, OTHER, Quick), (-20, OTHER, care), (300, OTHER, care)]);
        assert_eq!((fall(Quick), fall(Deep)), (vec![(1, Deep), (2, Deep)], vec![]));
    }

    #[test]
    fn a_combination_that_only_the_player_saw_blames_the_move_that_allowed_it() {
        let found = [(0, PLAYED, Deep), (0, OTHER, Quick), (-400, OTHER, Deep)];
        assert_eq!(values(found)[1].line, [PLAYED, OTHER]);
        assert_eq!(wanted(found), [(0, Alternatives)]);
    }
}
