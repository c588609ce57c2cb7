//! A position with the history that the repetition rule needs.

use shakmaty::KnownOutcome;

use super::{FIFTY_MOVE_PLIES, Move, Position};

#[derive(Clone, Debug, Default)]
pub struct Game {
    position: Position,
    /// Oldest first, back to the last capture or pawn move or as far as the fifty-move rule allows.
    earlier_keys: Vec<u64>,
}

impl Game {
    pub fn new(position: Position) -> Self {
        Self { position, earlier_keys: Vec::new() }
    }

    pub fn after(start: &Position, moves: &[Move]) -> Self {
        let mut game = Self::new(start.clone());
        moves.iter().for_each(|&mv| game.play(mv));
        game
    }

    pub fn position(&self) -> &Position {
        &self.position
    }

    pub fn earlier_keys(&self) -> &[u64] {
        &self.earlier_keys
    }

    pub fn play(&mut self, mv: Move) {
        self.earlier_keys.push(self.position.key());
        self.position = self.position.after(mv);
        let relevant = self.position.halfmoves().min(FIFTY_MOVE_PLIES) as usize;
        self.earlier_keys.drain(..self.earlier_keys.len().saturating_sub(relevant));
    }

    /// How often a position has stood on the board, the present one included.
    pub fn occurrences(&self, key: u64) -> usize {
        self.keys().filter(|&other| other == key).count()
    }

    /// Whether any position has come twice since the last capture or pawn move.
    pub fn has_repeated(&self) -> bool {
        self.keys().any(|key| self.occurrences(key) > 1)
    }

    /// Whether a rule other than stalemate would draw the game if it came to `later`.
    pub fn is_drawn_at(&self, later: &Position) -> bool {
        is_drawn(later, self.occurrences(later.key()) + 1)
    }

    /// Whether `later` would be on the board for the third time.
    pub fn repeats_thrice(&self, later: &Position) -> bool {
        self.occurrences(later.key()) >= 2
    }

    fn keys(&self) -> impl Iterator<Item = u64> {
        self.earlier_keys.iter().copied().chain([self.position.key()])
    }

    /// The result if the game is over, with every draw claimed as soon as it can be.
    pub fn outcome(&self) -> Option<KnownOutcome> {
        let position = &self.position;
        if position.count_moves() == 0 {
            return Some(KnownOutcome::from_winner(position.in_check().then(|| !position.turn())));
        }
        is_drawn(position, self.occurrences(position.key())).then_some(KnownOutcome::Draw)
    }
}

fn is_drawn(position: &Position, occurrences: usize) -> bool {
    occurrences >= 3 || position.is_fifty_move_draw() || position.is_insufficient_material()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::chess::testing::{START, game};

    #[test]
    fn the_third_occurrence_draws_and_the_second_does_not() {
        let twice = game(START, "g1f3 g8f6 f3g1 f6g8");
        assert!(twice.has_repeated());
        assert_eq!(twice.outcome(), None);
        let thrice = game(START, &"g1f3 g8f6 f3g1 f6g8 ".repeat(2));
        assert_eq!(thrice.outcome(), Some(KnownOutcome::Draw));
    }

    #[test]
    fn history_is_bounded_and_forgotten_at_a_pawn_move() {
        let shuffle = "g1f3 g8f6 f3g1 f6g8 ".repeat(100);
        assert_eq!(game(START, &shuffle).earlier_keys().len(), 100);
        assert_eq!(game(START, &(shuffle + "e2e4")).earlier_keys().len(), 0);
    }
}
