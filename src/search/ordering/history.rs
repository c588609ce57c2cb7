//! The history heuristic: statistics of which moves have worked.

use bytemuck::Zeroable;
use shakmaty::{Bitboard, Color, Piece, Square};

use crate::{
    chess::{Move, Position},
    search::params::history_lesser_percent,
};

/// One update moves a running score by at most this part of its limit.
const FEWEST_STEPS: i32 = 4;
const MOVE_SCORE_LIMIT: i32 = 8192;
/// A score loses this part of itself as it ages.
const AGEING_DIVISOR: i16 = 4;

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

/// Twelve pieces on each square, and [`PieceTo::NONE`].
pub const PIECE_TOS: usize = 12 * 64 + 1;
/// With so many, the histories just fit one huge page.
const PAWN_SLOTS: usize = 512;
/// Six roles and none, rounded up to make indexing a shift.
const VICTIMS: usize = 8;

impl PieceTo {
    /// Stands for a null move, and for moves before the root.
    pub const NONE: Self = Self(0);

    pub fn new(piece: Piece, to: Square) -> Self {
        Self(1 + 64 * (2 * (piece.role as u16 - 1) + piece.color as u16) + to as u16)
    }

    /// Must be called before the move is made.
    pub fn of(position: &Position, mv: Move) -> Self {
        Self::new(position.mover(mv), mv.to())
    }

    pub fn index(self) -> usize {
        self.0.into()
    }
}

/// The moves one, two and four plies ago.
pub type PreviousMoves = [PieceTo; 3];

/// What a move's history depends on, beside the move.
#[derive(Clone, Copy, Default)]
pub struct MoveContext {
    /// The squares that the opponent attacks.
    pub threats: Bitboard,
    pub previous: PreviousMoves,
}

#[derive(Zeroable)]
#[repr(C)]
pub struct History {
    /// Butterfly history: by side, by whether origin and target are attacked, and by those squares.
    quiet: [[[MoveScore; 64 * 64]; 2 * 2]; 2],
    /// Continuation history: by an earlier move and this one.
    continuation: [[MoveScore; PIECE_TOS]; PIECE_TOS],
    /// Pawn history: by the pawns' key and the move.
    pawn: [[MoveScore; PIECE_TOS]; PAWN_SLOTS],
    /// Capture history: by move, by victim, and by whether the victim is defended.
    noisy: [[[MoveScore; 2]; VICTIMS]; PIECE_TOS],
}

fn threat_index(threats: Bitboard, mv: Move) -> usize {
    2 * usize::from(threats.contains(mv.from())) + usize::from(threats.contains(mv.to()))
}

fn pawn_index(position: &Position) -> usize {
    position.keys().pawns as usize % PAWN_SLOTS
}

#[inline(always)]
fn noisy_index(position: &Position, context: &MoveContext, mv: Move) -> [usize; 3] {
    let victim = position.victim(mv).map_or(0, |role| role as usize);
    [PieceTo::of(position, mv).index(), victim, context.threats.contains(mv.to()).into()]
}

impl History {
    /// The answer to the opponent's last move says the most.
    #[inline(always)]
    pub fn quiet(&self, position: &Position, context: &MoveContext, mv: Move) -> i32 {
        let by_squares = &self.quiet[position.turn() as usize][threat_index(context.threats, mv)];
        let piece_to = PieceTo::of(position, mv).index();
        let [last, own_last, _] = context.previous;
        let lesser = by_squares[mv.squares_index()].get()
            + self.continuation[own_last.index()][piece_to].get();
        self.continuation[last.index()][piece_to].get() + lesser * history_lesser_percent() / 100
    }

    /// The histories that say less of a move, and so serve only to order it.
    #[inline(always)]
    pub fn distant(&self, position: &Position, context: &MoveContext, mv: Move) -> i32 {
        let (piece_to, [.., earliest]) = (PieceTo::of(position, mv).index(), context.previous);
        let sum = self.continuation[earliest.index()][piece_to].get()
            + self.pawn[pawn_index(position)][piece_to].get();
        sum * history_lesser_percent() / 100
    }

    pub fn update_quiet(&mut self, position: &Position, context: &MoveContext, mv: Move, by: i32) {
        let piece_to = PieceTo::of(position, mv);
        self.pawn[pawn_index(position)][piece_to.index()].update(by);
        self.update_squares(position.turn(), context.threats, mv, by);
        self.update_continuations(context.previous, piece_to, by);
    }

    /// History ageing: what worked in earlier searches counts for less in the next.
    pub fn age(&mut self) {
        for score in self.quiet.as_flattened_mut().as_flattened_mut() {
            score.0 -= score.0 / AGEING_DIVISOR;
        }
    }

    pub fn update_squares(&mut self, side: Color, threats: Bitboard, mv: Move, by: i32) {
        self.quiet[side as usize][threat_index(threats, mv)][mv.squares_index()].update(by);
    }

    #[inline(always)]
    pub fn update_continuations(&mut self, previous: PreviousMoves, piece_to: PieceTo, by: i32) {
        for earlier in previous {
            if earlier != PieceTo::NONE {
                self.continuation[earlier.index()][piece_to.index()].update(by);
            }
        }
    }

    #[inline(always)]
    pub fn noisy(&self, position: &Position, context: &MoveContext, mv: Move) -> i32 {
        let [piece_to, victim, defended] = noisy_index(position, context, mv);
        self.noisy[piece_to][victim][defended].get()
    }

    pub fn update_noisy(&mut self, position: &Position, context: &MoveContext, mv: Move, by: i32) {
        let [piece_to, victim, defended] = noisy_index(position, context, mv);
        self.noisy[piece_to][victim][defended].update(by);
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

    #[test]
    fn each_piece_on_each_square_has_an_index_of_its_own() {
        let pieces = Color::ALL.map(|color| shakmaty::Role::ALL.map(|role| role.of(color)));
        let all = pieces
            .as_flattened()
            .iter()
            .flat_map(|&piece| Square::ALL.map(|to| PieceTo::new(piece, to)));
        let mut indices = Vec::from_iter(all.chain([PieceTo::NONE]).map(PieceTo::index));
        indices.sort_unstable();
        assert!(indices.into_iter().eq(0..PIECE_TOS));
    }
}
