//! A node of the tree, and the steps that the main and the quiescence search share.

use std::ops::{Index, IndexMut};

use shakmaty::Bitboard;

use super::{
    MAX_PLY, Score,
    history::Arrival,
    score::{self, DRAW, MAX_EVALUATION, Window},
    table::Entry,
    thread::{Mode, Search},
};
use crate::{
    chess::{FIFTY_MOVE_PLIES, Game, Move, Position, move_key},
    eval::heuristic,
};

/// Known at compile time, so that the common non-PV nodes pay for nothing else.
pub trait NodeKind {
    const IS_ROOT: bool = false;
    /// Whether the node may lie on the principal variation, and so needs an exact score.
    const IS_PV: bool = true;
}

pub struct Root;
pub struct Pv;
pub struct NonPv;

impl NodeKind for Root {
    const IS_ROOT: bool = true;
}

impl NodeKind for Pv {}

impl NodeKind for NonPv {
    const IS_PV: bool = false;
}

/// What is asked of a node of the main search.
#[derive(Clone, Copy)]
pub struct Query {
    pub ply: usize,
    pub depth: i32,
    pub window: Window,
    /// Whether some move is expected to reach beta.
    pub expects_cut: bool,
    /// A move to leave out, to learn whether any other is as good.
    pub excluded: Option<Move>,
}

impl Query {
    /// The query for a child. The window is still from the parent's side.
    #[inline(always)]
    pub fn child(&self, depth: i32, window: Window, expects_cut: bool) -> Self {
        Self { ply: self.ply + 1, depth, window: -window, expects_cut, excluded: None }
    }
}

/// A node of the main search, once it has been looked up and evaluated.
pub struct Node<'a> {
    pub position: &'a Position,
    pub query: Query,
    pub entry: Option<Entry>,
    pub table_move: Option<Move>,
    /// Whether the position is, or has ever been, on a principal variation.
    pub was_on_pv: bool,
    /// `None` in check.
    pub evaluation: Option<StaticValue>,
    /// Whether the evaluation is better than on this side's last turn.
    pub improving: bool,
    /// Whether the evaluation is better than it was before the opponent's move.
    pub opponent_slipped: bool,
}

#[derive(Clone, Copy)]
pub struct StaticValue {
    /// As the evaluator gave it, and as the table stores it.
    pub raw: Score,
    pub corrected: Score,
    /// The corrected value, or the table's score where that is known to be nearer the truth.
    pub estimate: Score,
}

/// What the nodes above and below need to know of one ply of the current line.
#[derive(Clone, Copy, Default)]
pub struct Frame {
    /// Corrected; `None` in check.
    pub evaluation: Option<Score>,
    pub threats: Bitboard,
    pub killer: Option<Move>,
    /// The move being searched, if it is quiet.
    pub quiet_move: Option<Move>,
    /// [`Arrival::NONE`] for a null move.
    pub arrival: Arrival,
    /// The plies by which that move is being reduced.
    pub reduction: i32,
    pub double_extensions: i32,
    /// Beta cut-offs among this node and its recent siblings.
    pub cutoffs: i32,
    /// The earliest index into the keys that this node can repeat: no null move lies between.
    repeatable_from: usize,
}

/// Frames before the root and past the last ply let a node look at its neighbours unchecked.
const LOOK_BACK: usize = 4;
const LOOK_AHEAD: usize = 2;
/// After this many plies, one more can bring a position back.
const SHORTEST_RETURN: usize = 3;
const ROOT_KEY: usize = FIFTY_MOVE_PLIES as usize;

/// The current line, indexed by ply.
pub struct Frames {
    frames: [Frame; LOOK_BACK + MAX_PLY + LOOK_AHEAD],
    /// The game's keys up to [`ROOT_KEY`], and then the line's.
    keys: [u64; ROOT_KEY + MAX_PLY + 1],
}

impl Frames {
    pub fn new(game: &Game) -> Self {
        let mut line = Self { frames: [Frame::default(); _], keys: [0; _] };
        let first = ROOT_KEY - game.earlier_keys().len();
        line.keys[first..ROOT_KEY].copy_from_slice(game.earlier_keys());
        line.keys[ROOT_KEY] = game.position().key();
        line[0].repeatable_from = first;
        line
    }

    #[inline(always)]
    pub fn before(&self, ply: usize, plies: usize) -> &Frame {
        &self.frames[LOOK_BACK + ply - plies]
    }

    /// The two moves that led to `ply`, the latest first.
    #[inline(always)]
    pub fn previous_moves(&self, ply: usize) -> [Arrival; 2] {
        [self.before(ply, 1).arrival, self.before(ply, 2).arrival]
    }

    /// One recurrence within the tree is a draw, since whoever chose it can choose it again.
    /// Positions of the game itself must come a third time.
    #[inline(always)]
    fn is_repetition(&self, position: &Position, ply: usize) -> bool {
        let now = ROOT_KEY + ply;
        let reach = (position.halfmoves() as usize).min(now - self[ply].repeatable_from);
        let (mut distance, mut has_recurred) = (4, false);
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
    fn can_repeat(&self, position: &Position, ply: usize) -> bool {
        let now = ROOT_KEY + ply;
        let reach = (position.halfmoves() as usize).min(now - self[ply].repeatable_from);
        let reach = reach.min(ply.saturating_sub(1));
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

impl Index<usize> for Frames {
    type Output = Frame;

    #[inline(always)]
    fn index(&self, ply: usize) -> &Frame {
        self.before(ply, 0)
    }
}

impl IndexMut<usize> for Frames {
    #[inline(always)]
    fn index_mut(&mut self, ply: usize) -> &mut Frame {
        &mut self.frames[LOOK_BACK + ply]
    }
}

/// A table score does not know the fifty-move clock, so from here on it is not trusted.
const LAST_TRUSTED_HALFMOVE: u32 = 89;
/// The evaluation would fade to nothing at this many plies without progress.
const FADE_PLIES: Score = 260;

impl<M: Mode> Search<'_, M> {
    /// Turns `child`, a copy of `position`, into the position after `mv`.
    #[inline(always)]
    pub fn make_move(&mut self, position: &Position, child: &mut Position, mv: Move, ply: usize) {
        let changes = position.changes(mv);
        self.nodes += 1;
        self.evaluator.record(ply, Some(changes));
        let frame = &mut self.frames[ply];
        frame.arrival = Arrival::of(position, mv);
        frame.quiet_move = (!position.is_noisy(mv)).then_some(mv);
        self.frames[ply + 1].repeatable_from = frame.repeatable_from;
        child.play(&changes);
        self.statistics.corrections.prefetch(child, self.frames.previous_moves(ply + 1));
        self.frames.keys[ROOT_KEY + ply + 1] = child.key();
    }

    pub fn make_null_move(&mut self, child: &Position, ply: usize) {
        self.task.table.prefetch(child.key());
        self.evaluator.record(ply, None);
        self.frames[ply].arrival = Arrival::NONE;
        self.frames[ply].quiet_move = None;
        self.frames[ply + 1].repeatable_from = ROOT_KEY + ply + 1;
        self.frames.keys[ROOT_KEY + ply + 1] = child.key();
    }

    #[inline(always)]
    pub fn enter<N: NodeKind>(&mut self, ply: usize) {
        if N::IS_PV {
            self.variations[ply].clear();
            self.selective_depth = self.selective_depth.max(ply);
        }
    }

    /// The score of a position that is drawn by rule, or too far from the root to search.
    #[inline(always)]
    pub fn final_score(&mut self, position: &Position, ply: usize) -> Option<Score> {
        // In play, only `static_value` looks for stalemate past the horizon.
        if self.frames.is_repetition(position, ply)
            || position.is_fifty_move_draw()
            || position.is_insufficient_material()
            || (!M::IS_SELECTIVE && position.is_stalemate())
        {
            Some(self.draw_score(ply))
        } else if ply >= MAX_PLY - 1 {
            Some(self.evaluate(position, ply, None).map_or(DRAW, |value| value.corrected))
        } else {
            None
        }
    }

    /// A side that can repeat has at least a draw. A PV node plays the move out, for its line.
    #[inline(always)]
    pub fn draw_at_hand<N: NodeKind>(
        &self,
        position: &Position,
        ply: usize,
        window: Window,
    ) -> Option<Score> {
        let draw = self.draw_score(ply);
        // One branch that is seldom taken, instead of two that are hard to predict.
        let is_enough = (draw >= window.beta) & (position.halfmoves() as usize >= SHORTEST_RETURN);
        (M::IS_SELECTIVE && !N::IS_PV && is_enough && self.frames.can_repeat(position, ply))
            .then_some(draw)
    }

    #[inline(always)]
    pub fn draw_score(&self, ply: usize) -> Score {
        if ply.is_multiple_of(2) { DRAW - self.task.contempt } else { DRAW + self.task.contempt }
    }

    /// The table's score, if it answers a null-window search to `depth`.
    #[inline(always)]
    pub fn table_cutoff(
        position: &Position,
        entry: Entry,
        depth: i32,
        beta: Score,
    ) -> Option<Score> {
        let answers = M::IS_SELECTIVE
            && entry.depth >= depth
            && entry.bound?.settles(entry.score, beta)
            && position.halfmoves() <= LAST_TRUSTED_HALFMOVE;
        answers.then_some(entry.score)
    }

    /// A mate in the table holds at any depth, if it comes before the fifty-move limit.
    #[inline(always)]
    pub fn known_mate(position: &Position, ply: usize, entry: Option<Entry>) -> Option<Score> {
        let entry = entry.filter(|entry| M::IS_SELECTIVE && score::is_mate(entry.score))?;
        let plies = (score::mate_in(ply) - entry.score.abs()) as u32;
        let is_in_time = position.halfmoves() + plies <= FIFTY_MOVE_PLIES;
        (entry.bound?.settles(entry.score, DRAW) && is_in_time).then_some(entry.score)
    }

    /// `None` in check, where a static value means nothing.
    #[inline(always)]
    pub fn evaluate(
        &mut self,
        position: &Position,
        ply: usize,
        entry: Option<Entry>,
    ) -> Option<StaticValue> {
        if position.in_check() {
            return None;
        }
        let bounded = |value: Score| value.clamp(-MAX_EVALUATION, MAX_EVALUATION);
        let raw = match entry.and_then(|entry| entry.evaluation) {
            Some(stored) => stored,
            None => bounded(self.static_value(position, ply)),
        };
        if !M::IS_SELECTIVE {
            return Some(StaticValue { raw, corrected: raw, estimate: raw });
        }
        // A known draw has no error to correct, and a hunt's small steps would drown in the changes.
        let board = position.board();
        let is_plain = ((raw == DRAW) | board.pawns().is_empty())
            && (raw == DRAW || heuristic::hunter(board).is_some());
        let corrected = if is_plain { raw } else { bounded(self.corrected(raw, position, ply)) };
        let estimate = match entry {
            Some(Entry { score, bound: Some(bound), .. })
                if bound.settles(score, corrected) && !score::is_decisive(score) =>
            {
                score
            }
            _ => corrected,
        };
        Some(StaticValue { raw, corrected, estimate })
    }

    #[inline(always)]
    fn corrected(&self, raw: Score, position: &Position, ply: usize) -> Score {
        let stalled = position.halfmoves().min(FIFTY_MOVE_PLIES) as Score;
        let correction = self.statistics.corrections.get(position, self.frames.previous_moves(ply));
        raw * (FADE_PLIES - stalled) / FADE_PLIES + correction
    }

    /// A side that is behind may be saved by stalemate.
    #[inline(always)]
    fn static_value(&mut self, position: &Position, ply: usize) -> Score {
        let value = self.evaluator.evaluate(ply, position);
        let is_saved = M::IS_SELECTIVE && position.is_near_stalemate() && value < DRAW;
        if is_saved { DRAW } else { value }
    }

    /// Makes `mv`, followed by its child's line, the best line from `ply`.
    pub fn extend_variation(&mut self, ply: usize, mv: Move) {
        let (above, below) = self.variations.split_at_mut(ply + 1);
        above[ply].clear();
        above[ply].push(mv);
        above[ply].extend(below[0].iter().copied());
    }
}
