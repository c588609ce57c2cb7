//! Statistics of which moves have worked, and of how the evaluation has erred.

use bytemuck::Zeroable;
use shakmaty::{Bitboard, Color, Piece, Square};

use super::{Score, memory::prefetch, params::*};
use crate::chess::{Move, Position};

/// A running score that never passes `LIMIT`: the nearer it is, the less an update moves it.
#[derive(Clone, Copy, Zeroable)]
struct Gravity<const LIMIT: i32>(i16);

impl<const LIMIT: i32> Gravity<LIMIT> {
    #[inline(always)]
    fn get(self) -> i32 {
        self.0.into()
    }

    #[inline(always)]
    fn update(&mut self, bonus: i32) {
        let bonus = bonus.clamp(-LIMIT / 4, LIMIT / 4);
        self.0 += (bonus - self.get() * bonus.abs() / LIMIT) as i16;
    }
}

type MoveScore = Gravity<8192>;

/// A piece and the square that it moves to.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Arrival(u16);

const ARRIVALS: usize = 1024;

impl Arrival {
    /// Stands for a null move, and for moves before the root.
    pub const NONE: Self = Self(0);

    #[inline(always)]
    pub fn new(piece: Piece, to: Square) -> Self {
        Self((2 * piece.role as u16 + piece.color as u16) << 6 | to as u16)
    }

    /// Must be called before the move is made.
    #[inline(always)]
    pub fn of(position: &Position, mv: Move) -> Self {
        Self::new(position.mover(mv), mv.to())
    }

    #[inline(always)]
    fn index(self) -> usize {
        usize::from(self.0) % ARRIVALS
    }
}

/// What a quiet move's history depends on, beside the move.
#[derive(Clone, Copy, Default)]
pub struct QuietContext {
    /// The squares that the opponent attacks.
    pub threats: Bitboard,
    /// The moves one and two plies ago.
    pub previous: [Arrival; 2],
}

#[derive(Zeroable)]
pub struct History {
    /// By side, by whether origin and target are attacked, and by those squares.
    quiet: [[[MoveScore; 4096]; 4]; 2],
    /// By an earlier move and this one.
    continuation: [[MoveScore; ARRIVALS]; ARRIVALS],
    /// By move and victim.
    noisy: [[MoveScore; 8]; ARRIVALS],
}

#[inline(always)]
fn threat_index(threats: Bitboard, mv: Move) -> usize {
    2 * usize::from(threats.contains(mv.from())) + usize::from(threats.contains(mv.to()))
}

#[inline(always)]
fn victim_index(position: &Position, mv: Move) -> usize {
    position.victim(mv).map_or(0, |role| role as usize)
}

impl History {
    #[inline(always)]
    pub fn quiet(&self, position: &Position, context: &QuietContext, mv: Move) -> i32 {
        let by_squares = &self.quiet[position.turn() as usize][threat_index(context.threats, mv)];
        let arrival = Arrival::of(position, mv).index();
        let [last, own_last] = context.previous;
        by_squares[mv.squares_index()].get()
            + self.continuation[last.index()][arrival].get()
            + self.continuation[own_last.index()][arrival].get()
    }

    pub fn update_quiet(&mut self, position: &Position, context: &QuietContext, mv: Move, by: i32) {
        self.update_squares(position.turn(), context.threats, mv, by);
        self.update_continuations(context.previous, Arrival::of(position, mv), by);
    }

    #[inline(always)]
    pub fn update_squares(&mut self, side: Color, threats: Bitboard, mv: Move, by: i32) {
        self.quiet[side as usize][threat_index(threats, mv)][mv.squares_index()].update(by);
    }

    #[inline(always)]
    pub fn update_continuations(&mut self, previous: [Arrival; 2], arrival: Arrival, by: i32) {
        for earlier in previous {
            if earlier != Arrival::NONE {
                self.continuation[earlier.index()][arrival.index()].update(by);
            }
        }
    }

    #[inline(always)]
    pub fn noisy(&self, position: &Position, mv: Move) -> i32 {
        self.noisy[Arrival::of(position, mv).index()][victim_index(position, mv)].get()
    }

    pub fn update_noisy(&mut self, position: &Position, mv: Move, by: i32) {
        self.noisy[Arrival::of(position, mv).index()][victim_index(position, mv)].update(by);
    }
}

const CORRECTION_SLOTS: usize = 1 << 13;
const CORRECTION_LIMIT: i32 = 1024;

/// How far searches have differed from the evaluation in positions that share a part with this one.
#[derive(Zeroable)]
pub struct Corrections([[[Gravity<CORRECTION_LIMIT>; 2]; CORRECTION_SLOTS]; 4]);

impl Corrections {
    /// The parts: the pawns, each side's other men, and the last two moves.
    #[inline(always)]
    fn slots(position: &Position, [last, own_last]: [Arrival; 2]) -> [usize; 4] {
        let keys = position.keys();
        let moves = (u32::from(last.0) << 16 | u32::from(own_last.0)).wrapping_mul(0x9e37_79b1);
        [keys.pawns, keys.non_pawns.white, keys.non_pawns.black, u64::from(moves >> 19)]
            .map(|key| key as usize % CORRECTION_SLOTS)
    }

    #[inline(always)]
    pub fn prefetch(&self, position: &Position, previous: [Arrival; 2]) {
        for (table, slot) in self.0.iter().zip(Self::slots(position, previous)) {
            prefetch(&table[slot]);
        }
    }

    #[inline(always)]
    pub fn get(&self, position: &Position, previous: [Arrival; 2]) -> Score {
        let slots = Self::slots(position, previous);
        let part = |part: usize| self.0[part][slots[part]][position.turn() as usize].get();
        let sum = correction_pawn_weight() * part(0)
            + correction_non_pawn_weight() * (part(1) + part(2))
            + correction_continuation_weight() * part(3);
        sum / CORRECTION_LIMIT
    }

    pub fn update(
        &mut self,
        position: &Position,
        previous: [Arrival; 2],
        error: Score,
        depth: i32,
    ) {
        for (table, slot) in self.0.iter_mut().zip(Self::slots(position, previous)) {
            table[slot][position.turn() as usize].update(error * depth / 4);
        }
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
