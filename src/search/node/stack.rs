//! The search stack: what is known of each ply from the root to the current node, and repetitions.

use std::ops::{Index, IndexMut};

use shakmaty::Bitboard;

use crate::{
    chess::{FIFTY_MOVE_PLIES, Game, Move, Position, move_key},
    search::{
        MAX_PLY, Value,
        ordering::{MoveContext, PieceTo, PreviousMoves},
    },
};

/// What the nodes above and below need to know of one ply of the current line.
#[derive(Clone, Copy, Default)]
pub struct StackEntry {
    /// Corrected; `None` in check.
    pub evaluation: Option<Value>,
    pub tt_pv: bool,
    pub threats: Bitboard,
    pub killer: Option<Move>,
    /// The move being searched, if it is quiet.
    pub quiet_move: Option<Move>,
    /// [`PieceTo::NONE`] for a null move.
    pub piece_to: PieceTo,
    /// That move's place in the order, from 1.
    pub move_number: i32,
    /// The plies by which that move is being reduced.
    pub reduction: i32,
    /// Beta cut-offs among this node and its recent siblings.
    pub cutoffs: i32,
    /// The earliest index into the keys that this node can repeat: no null move lies between.
    repeatable_from: usize,
}

/// Entries before the root and past the last ply let a node look at its neighbours unchecked.
const LOOK_BACK: usize = 4;
const LOOK_AHEAD: usize = 2;
/// After this many plies, one more can bring a position back.
pub const SHORTEST_RETURN: usize = 3;
const ROOT_KEY: usize = FIFTY_MOVE_PLIES as usize;

/// The current line, indexed by ply.
pub struct SearchStack {
    entries: [StackEntry; LOOK_BACK + MAX_PLY + LOOK_AHEAD],
    /// The game's keys up to [`ROOT_KEY`], and then the line's.
    keys: [u64; ROOT_KEY + MAX_PLY + 1],
}

impl SearchStack {
    pub fn new(game: &Game) -> Self {
        let mut line = Self { entries: [StackEntry::default(); _], keys: [0; _] };
        let first = ROOT_KEY - game.earlier_keys().len();
        line.keys[first..ROOT_KEY].copy_from_slice(game.earlier_keys());
        line.keys[ROOT_KEY] = game.position().key();
        line[0].repeatable_from = first;
        line
    }

    pub fn before(&self, ply: usize, plies: usize) -> &StackEntry {
        &self.entries[LOOK_BACK + ply - plies]
    }

    pub fn previous_moves(&self, ply: usize) -> PreviousMoves {
        [1, 2, 4].map(|plies| self.before(ply, plies).piece_to)
    }

    #[inline(always)]
    pub fn move_context(&self, position: &Position, ply: usize) -> MoveContext {
        MoveContext { threats: position.layout().threats(), previous: self.previous_moves(ply) }
    }

    /// From the side to move's last turn, or from the one before if it was in check.
    pub fn last_own_evaluation(&self, ply: usize) -> Option<Value> {
        let turns_ago = |turns: usize| self.before(ply, 2 * turns).evaluation;
        turns_ago(1).or(turns_ago(2))
    }

    /// Notes that the move from `ply` leads to `child`.
    #[inline(always)]
    pub fn advance(
        &mut self,
        ply: usize,
        piece_to: PieceTo,
        quiet_move: Option<Move>,
        child: &Position,
    ) {
        let child_index = ROOT_KEY + ply + 1;
        (self[ply].piece_to, self[ply].quiet_move) = (piece_to, quiet_move);
        self[ply + 1].repeatable_from =
            if piece_to == PieceTo::NONE { child_index } else { self[ply].repeatable_from };
        self.keys[child_index] = child.key();
    }

    /// How many plies back a position may lie and still come again.
    fn reach(&self, position: &Position, ply: usize) -> usize {
        (position.halfmoves() as usize).min(ROOT_KEY + ply - self[ply].repeatable_from)
    }

    /// One recurrence within the tree is a draw, since whoever chose it can choose it again.
    /// Positions of the game itself must come a third time.
    #[inline(always)]
    pub fn is_repetition(&self, position: &Position, ply: usize) -> bool {
        let now = ROOT_KEY + ply;
        let reach = self.reach(position, ply);
        let (mut distance, mut has_recurred) = (SHORTEST_RETURN + 1, false);
        while distance <= reach {
            if self.keys[now - distance] == position.key() {
                if distance < ply || has_recurred {
                    return true;
                }
                has_recurred = true;
            }
            distance += 2;
        }
        false
    }

    /// Upcoming repetition: whether one move returns to a position of the line.
    #[inline(always)]
    pub fn can_repeat(&self, position: &Position, ply: usize) -> bool {
        let now = ROOT_KEY + ply;
        let reach = self.reach(position, ply).min(ply.saturating_sub(1));
        let move_before = |at: usize| move_key(self.keys[at - 1], self.keys[at]);
        // The opponent's moves since then must have cancelled out.
        let (mut distance, mut theirs) = (SHORTEST_RETURN, move_before(now));
        while distance <= reach {
            theirs ^= move_before(now - distance + 1);
            if theirs == 0 && position.can_step_to(self.keys[now - distance]) {
                return true;
            }
            distance += 2;
        }
        false
    }
}

impl Index<usize> for SearchStack {
    type Output = StackEntry;

    fn index(&self, ply: usize) -> &StackEntry {
        self.before(ply, 0)
    }
}

impl IndexMut<usize> for SearchStack {
    fn index_mut(&mut self, ply: usize) -> &mut StackEntry {
        &mut self.entries[LOOK_BACK + ply]
    }
}
