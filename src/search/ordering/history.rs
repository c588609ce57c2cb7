//! The history heuristic: statistics of which moves have worked.

use bytemuck::Zeroable;
use shakmaty::{Bitboard, Color, Piece, Square};

use crate::chess::{Move, Position};

/// One update moves a running score by at most this part of its limit.
const FEWEST_STEPS: i32 = 4;
const MOVE_SCORE_LIMIT: i32 = 8192;

/// History gravity: the nearer a running score is to `limit`, the less a bonus moves it there.
pub fn with_bonus(score: i16, bonus: i32, limit: i32) -> i16 {
    let bonus = bonus.clamp(-limit / FEWEST_STEPS, limit / FEWEST_STEPS);
    score + (bonus - i32::from(score) * bonus.abs() / limit) as i16
}

#[derive(Clone, Copy, Zeroable)]
struct MoveScore(i16);

impl MoveScore {
    fn get(self) -> i32 {
        self.0.into()
    }

    fn update(&mut self, bonus: i32) {
        self.0 = with_bonus(self.0, bonus, MOVE_SCORE_LIMIT);
    }
}

/// A piece and the square that it moves to.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct PieceTo(u16);

pub const PIECE_TOS: usize = 1024;
/// Six roles and none, rounded up to make indexing a shift.
const VICTIMS: usize = 8;

impl PieceTo {
    /// Stands for a null move, and for moves before the root.
    pub const NONE: Self = Self(0);

    pub fn new(piece: Piece, to: Square) -> Self {
        Self((2 * piece.role as u16 + piece.color as u16) << 6 | to as u16)
    }

    /// Must be called before the move is made.
    pub fn of(position: &Position, mv: Move) -> Self {
        Self::new(position.mover(mv), mv.to())
    }

    pub fn index(self) -> usize {
        usize::from(self.0) % PIECE_TOS
    }
}

/// What a quiet move's history depends on, beside the move.
#[derive(Clone, Copy, Default)]
pub struct QuietContext {
    /// The squares that the opponent attacks.
    pub threats: Bitboard,
    /// The moves one and two plies ago.
    pub previous: [PieceTo; 2],
}

#[derive(Zeroable)]
pub struct History {
    /// Butterfly history: by side, by whether origin and target are attacked, and by those squares.
    quiet: [[[MoveScore; 64 * 64]; 2 * 2]; 2],
    /// Continuation history: by an earlier move and this one.
    continuation: [[MoveScore; PIECE_TOS]; PIECE_TOS],
    /// Capture history: by move and victim.
    noisy: [[MoveScore; VICTIMS]; PIECE_TOS],
}

fn threat_index(threats: Bitboard, mv: Move) -> usize {
    2 * usize::from(threats.contains(mv.from())) + usize::from(threats.contains(mv.to()))
}

fn victim_index(position: &Position, mv: Move) -> usize {
    position.victim(mv).map_or(0, |role| role as usize)
}

impl History {
    #[inline(always)]
    pub fn quiet(&self, position: &Position, context: &QuietContext, mv: Move) -> i32 {
        let by_squares = &self.quiet[position.turn() as usize][threat_index(context.threats, mv)];
        let piece_to = PieceTo::of(position, mv).index();
        let [last, own_last] = context.previous;
        by_squares[mv.squares_index()].get()
            + self.continuation[last.index()][piece_to].get()
            + self.continuation[own_last.index()][piece_to].get()
    }

    pub fn update_quiet(&mut self, position: &Position, context: &QuietContext, mv: Move, by: i32) {
        self.update_squares(position.turn(), context.threats, mv, by);
        self.update_continuations(context.previous, PieceTo::of(position, mv), by);
    }

    pub fn update_squares(&mut self, side: Color, threats: Bitboard, mv: Move, by: i32) {
        self.quiet[side as usize][threat_index(threats, mv)][mv.squares_index()].update(by);
    }

    #[inline(always)]
    pub fn update_continuations(&mut self, previous: [PieceTo; 2], piece_to: PieceTo, by: i32) {
        for earlier in previous {
            if earlier != PieceTo::NONE {
                self.continuation[earlier.index()][piece_to.index()].update(by);
            }
        }
    }

    pub fn noisy(&self, position: &Position, mv: Move) -> i32 {
        self.noisy[PieceTo::of(position, mv).index()][victim_index(position, mv)].get()
    }

    pub fn update_noisy(&mut self, position: &Position, mv: Move, by: i32) {
        self.noisy[PieceTo::of(position, mv).index()][victim_index(position, mv)].update(by);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn gravity_approaches_its_limit_and_never_passes_it() {
        let mut score = MoveScore::zeroed();
        for (bonus, limit) in [(100_000, 8192), (-900, -8192)] {
            (0..1000).for_each(|_| score.update(bonus));
            assert_eq!(score.get(), limit);
        }
    }
}
