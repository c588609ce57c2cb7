//! Training positions, packed small and seen from the side to move.

use shakmaty::{Bitboard, Board, ByColor, ByRole, Color, Piece, Role, Square};

use super::Targets;
use crate::{
    app::training::games::ScoredGame,
    chess::{Placed, Position},
    eval::nnue::{Inputs, View},
};

/// One game in this many is held out. Whole games are, since a game's positions resemble each other.
const HOLD_OUT_EVERY: u64 = 50;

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

// The stated limits of memory count on this.
const _: () = assert!(size_of::<Sample>() <= 28);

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

    #[inline(always)]
    fn placed(&self) -> impl Iterator<Item = Placed> {
        use Role::*;
        static ROLES: [Role; 8] = [Pawn, Pawn, Knight, Bishop, Rook, Queen, King, King];
        let mut pieces = self.pieces;
        Bitboard(self.occupied).into_iter().map(move |square| {
            let piece = ROLES[pieces as usize & 7].of(Color::from_white(pieces & 8 != 0));
            pieces >>= 4;
            Placed { piece, square }
        })
    }

    /// The expected result, from 0 to 1.
    pub fn target(&self) -> f32 {
        f32::from(self.target) / f32::from(u16::MAX)
    }

    pub fn set_target(&mut self, expected: f32) {
        self.target = (expected * f32::from(u16::MAX)).round() as u16;
    }

    #[inline(always)]
    pub fn views(&self, inputs: &Inputs) -> [View; 2] {
        [inputs.view(Color::White, self.kings[0]), inputs.view(Color::Black, self.kings[1])]
    }

    /// Samples that are alike in this use the same rows, and loop as often.
    pub fn likeness(&self, inputs: &Inputs) -> u16 {
        let [ours, theirs] = self.views(inputs).map(|view| u16::from(view.bucket()));
        // Each of the three is below 32.
        ours << 10 | theirs << 5 | (self.occupied.count_ones() as u16 - 1)
    }

    /// It shows each man to `visit` on the way.
    #[inline(always)]
    pub fn board(&self, mut visit: impl FnMut(Placed)) -> Board {
        let (mut by_role, mut by_color) =
            (ByRole::<Bitboard>::default(), ByColor::<Bitboard>::default());
        for man in self.placed() {
            by_role[man.piece.role].add(man.square);
            by_color.white |=
                Bitboard(u64::from(man.piece.color.is_white()) << man.square.to_u32());
            visit(man);
        }
        by_color.black = Bitboard(self.occupied) ^ by_color.white;
        Board::try_from_bitboards(by_role, by_color).expect("one man on a square")
    }
}

#[derive(Default)]
pub struct Dataset {
    pub training: Vec<Sample>,
    pub held_out: Vec<Sample>,
}

impl Dataset {
    /// The trainable positions, held out or not.
    pub fn positions(&self) -> u64 {
        (self.training.len() + self.held_out.len()) as u64
    }

    pub fn add_game(&mut self, game: &ScoredGame, targets: Targets) {
        // By the game itself, so that it stays on its side whatever is read with it.
        let is_held_out = game.fingerprint().is_multiple_of(HOLD_OUT_EVERY);
        let samples = if is_held_out { &mut self.held_out } else { &mut self.training };
        let targets = targets.of(game);
        game.for_each_trainable(|ply, position, _| {
            make_room(samples, 1);
            samples.push(Sample::new(position, targets[ply]));
        });
    }

    pub fn append(&mut self, other: &Self) {
        for (samples, more) in
            [(&mut self.training, &other.training), (&mut self.held_out, &other.held_out)]
        {
            make_room(samples, more.len());
            samples.extend(more);
        }
    }
}

/// Doubling would hold up to twice the room that the samples need.
fn make_room(samples: &mut Vec<Sample>, more: usize) {
    if samples.capacity() - samples.len() < more {
        samples.reserve_exact(more + 1024 + samples.len() / 16);
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::app::training::games::testing::random_games;

    #[test]
    fn a_game_is_held_out_whatever_is_read_before_it() {
        let games = random_games(5, 2000, 6);
        let held_out = |games: &mut dyn Iterator<Item = &ScoredGame>| {
            let mut data = Dataset::default();
            games.for_each(|game| data.add_game(game, Targets::default()));
            let mut boards: Vec<_> = data.held_out.iter().map(|sample| sample.pieces).collect();
            boards.sort_unstable();
            (boards, data.positions() as usize)
        };
        let (forwards, positions) = held_out(&mut games.iter());
        assert_eq!(held_out(&mut games.iter().rev()).0, forwards);
        assert!((30..80).contains(&(positions / forwards.len())));
    }
}
