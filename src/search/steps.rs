//! The steps that the main and the quiescence search share: moves, draws and evaluation.

use super::{
    MAX_PLY, Score,
    frames::SHORTEST_RETURN,
    history::Arrival,
    node::{NodeKind, Query, StaticValue},
    score::{self, DRAW, MAX_EVALUATION, Window},
    state::{Mode, Search},
    trace::{Event, Rule, Verdict},
    transposition::Entry,
};
use crate::{
    chess::{FIFTY_MOVE_PLIES, Move, Position},
    eval::{desperado, heuristic},
};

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
        self.mode.trace(Event::Play(Some(mv)));
        self.evaluator.record(ply, Some(changes));
        child.play(&changes);
        let quiet_move = (!position.is_noisy(mv)).then_some(mv);
        self.frames.advance(ply, Arrival::of(position, mv), quiet_move, child);
        self.corrections.prefetch(child, self.frames.previous_moves(ply + 1));
    }

    pub fn make_null_move(&mut self, child: &Position, ply: usize) {
        self.task.table.prefetch(child.key());
        self.mode.trace(Event::Play(None));
        self.evaluator.record(ply, None);
        self.frames.advance(ply, Arrival::NONE, None, child);
    }

    #[inline(always)]
    pub fn enter<N: NodeKind>(&mut self, position: &Position, query: Query) {
        let Query { ply, depth, window, excluded, .. } = query;
        self.mode.trace(Event::Enter { position, depth, window, excluded });
        if N::IS_PV {
            self.variations[ply].clear();
            self.selective_depth = self.selective_depth.max(ply);
        }
    }

    /// Tells a tracer what brings the next search about.
    #[inline(always)]
    pub fn prepare(&mut self, rule: Rule) {
        self.mode.trace(Event::Prepare(rule));
    }

    #[inline(always)]
    pub fn leave(&mut self, verdict: Verdict) -> Score {
        self.mode.trace(Event::Leave(verdict));
        verdict.0
    }

    /// The score of a position that is drawn by rule, or too far from the root to search.
    #[inline(always)]
    pub fn final_score(&mut self, position: &Position, ply: usize) -> Option<Verdict> {
        // In play, only `static_value` looks for stalemate past the horizon.
        if self.frames.is_repetition(position, ply)
            || position.is_fifty_move_draw()
            || position.is_insufficient_material()
            || (!M::IS_SELECTIVE && position.is_stalemate())
        {
            Some((self.draw_value(position, ply), Rule::Draw))
        } else if ply >= MAX_PLY - 1 || self.stack.is_far_behind() {
            let value = self.evaluate(position, ply, None);
            Some((value.map_or(DRAW, |value| value.corrected), Rule::TooDeep))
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
        let draw = self.draw_value(position, ply);
        // One branch that is seldom taken, instead of two that are hard to predict.
        let is_enough = (draw >= window.beta) & (position.halfmoves() as usize >= SHORTEST_RETURN);
        (M::IS_SELECTIVE && !N::IS_PV && is_enough && self.frames.can_repeat(position, ply))
            .then_some(draw)
    }

    #[inline(always)]
    pub fn draw_score(&self, ply: usize) -> Score {
        if ply.is_multiple_of(2) { DRAW - self.task.contempt } else { DRAW + self.task.contempt }
    }

    #[inline(always)]
    pub fn draw_value(&self, position: &Position, ply: usize) -> Score {
        self.draw_score(ply) + self.practical_chances(position)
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
        let is_plain =
            raw == DRAW || (board.pawns().is_empty() && heuristic::hunter(board).is_some());
        let corrected = if is_plain { raw } else { bounded(self.corrected(raw, position, ply)) };
        let estimate = match entry {
            Some(Entry { score, bound: Some(bound), .. })
                if bound.settles(score, corrected) && !score::is_decisive(score) =>
            {
                score
            }
            _ => corrected,
        };
        self.mode.trace(Event::Estimate(estimate));
        Some(StaticValue { raw, corrected, estimate })
    }

    #[inline(always)]
    fn corrected(&self, raw: Score, position: &Position, ply: usize) -> Score {
        let stalled = position.halfmoves().min(FIFTY_MOVE_PLIES) as Score;
        let correction = self.corrections.get(position, self.frames.previous_moves(ply));
        raw * (FADE_PLIES - stalled) / FADE_PLIES + correction
    }

    /// A side that is behind may be saved by stalemate.
    #[inline(always)]
    fn static_value(&mut self, position: &Position, ply: usize) -> Score {
        let value = self.evaluator.evaluate(ply, position);
        let is_near = M::IS_SELECTIVE && position.is_near_stalemate() && value < DRAW;
        if is_near {
            // The proof takes as long as many nodes.
            self.poll_soon();
        }
        let is_saved = is_near && desperado::is_saved(position);
        self.practical_chances(position) + if is_saved { DRAW } else { value }
    }

    /// Makes `mv`, followed by its child's line, the best line from `ply`.
    pub fn extend_variation(&mut self, ply: usize, mv: Move) {
        let (above, below) = self.variations.split_at_mut(ply + 1);
        above[ply].clear();
        above[ply].push(mv);
        above[ply].extend(below[0].iter().copied());
    }
}
