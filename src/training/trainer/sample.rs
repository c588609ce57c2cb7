//! Training positions, packed small and seen from the side to move.

use arrayvec::ArrayVec;
use shakmaty::{Bitboard, Board, Color, Piece, Role, Square};

use super::Targets;
use crate::{
    chess::{Placed, Position},
    eval::nnue::{MAX_ACTIVE, View, output_bucket},
    training::games::ScoredGame,
};

/// One game in this many is held out. Whole games are, since a game's positions resemble each other.
const HOLD_OUT_EVERY: u64 = 100;

/// The colours are swapped where needed, so that White is always to move.
#[derive(Clone, Copy)]
#[repr(C, packed(2))]
pub struct Sample {
    occupied: u64,
    /// Four bits for each occupied square, from the lowest: the role, and 8 for White.
    pieces: u128,
    /// The expected result, in 65535ths.
    target: u16,
    kings: [Square; 2],
}

const _: () = assert!(size_of::<Sample>() <= 32);

/// The active inputs of the side to move, and of the other.
pub type Inputs = [ArrayVec<u16, MAX_ACTIVE>; 2];

impl Sample {
    pub fn new(position: &Position, for_white: f32) -> Self {
        let (turn, board) = (position.turn(), position.board().clone());
        let board = if turn.is_white() { board } else { board.into_mirrored() };
        let code = |piece: Piece| piece.role as u128 | (piece.color as u128) << 3;
        Self {
            occupied: board.occupied().0,
            pieces: board.iter().rfold(0, |pieces, (_, piece)| pieces << 4 | code(piece)),
            target: (turn.fold_wb(for_white, 1.0 - for_white) * f32::from(u16::MAX)).round() as u16,
            kings: [Color::White, Color::Black].map(|side| board.king_of(side).expect("a king")),
        }
    }

    /// The expected result, from 0 to 1, that the network should give.
    #[inline(always)]
    pub fn target(&self) -> f32 {
        f32::from(self.target) / f32::from(u16::MAX)
    }

    #[inline(always)]
    fn placed(&self) -> impl Iterator<Item = Placed> {
        use Role::*;
        let mut pieces = self.pieces;
        Bitboard(self.occupied).into_iter().map(move |square| {
            let role = [Pawn, Pawn, Knight, Bishop, Rook, Queen, King, King][pieces as usize & 7];
            let piece = role.of(Color::from_white(pieces & 8 != 0));
            pieces >>= 4;
            Placed { piece, square }
        })
    }

    #[inline(always)]
    pub fn inputs(&self) -> Inputs {
        let views =
            [View::new(Color::White, self.kings[0]), View::new(Color::Black, self.kings[1])];
        let mut inputs = Inputs::default();
        for placed in self.placed() {
            inputs[0].push(views[0].input(placed) as u16);
            inputs[1].push(views[1].input(placed) as u16);
        }
        inputs
    }

    #[inline(always)]
    pub fn bucket(&self) -> usize {
        output_bucket(self.occupied.count_ones() as usize)
    }

    pub fn board(&self) -> Board {
        self.placed().map(|Placed { piece, square }| (square, piece)).collect()
    }
}

#[derive(Default)]
pub struct Dataset {
    pub training: Vec<Sample>,
    pub held_out: Vec<Sample>,
    games: u64,
}

impl Dataset {
    pub fn add_game(&mut self, game: &ScoredGame, targets: Targets) {
        // The second game is the first to be held out, so that even a small set has both kinds.
        let is_held_out = self.games % HOLD_OUT_EVERY == 1;
        self.games += 1;
        let samples = if is_held_out { &mut self.held_out } else { &mut self.training };
        let targets = targets.of(game);
        game.for_each_trainable(|ply, position, _| {
            // Doubling would hold up to twice the room that the samples need.
            if samples.len() == samples.capacity() {
                samples.reserve_exact(1024 + samples.len() / 16);
            }
            samples.push(Sample::new(position, targets[ply]));
        });
    }
}
