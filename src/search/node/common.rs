//! What nodes of the main search and of quiescence share: making moves, draws, TT cut-offs and the
//! static evaluation.

use super::{NodeKind, Query, StaticEval, stack::SHORTEST_RETURN};
use crate::{
    chess::{FIFTY_MOVE_PLIES, Move, Position},
    eval::{desperado, heuristic},
    search::{
        MAX_PLY, Value,
        ordering::PieceTo,
        params::usual_correction,
        trace::{Event, NodeResult, Rule},
        transposition::TtEntry,
        value::{self, DRAW, MAX_EVALUATION, Window},
        worker::{Mode, Worker},
    },
};

/// A score in the TT does not know the fifty-move clock, so from here on it is not trusted.
const LAST_TRUSTED_HALFMOVE: u32 = 89;
/// The evaluation would fade to nothing at this many plies without progress.
const FADE_PLIES: Value = 260;

impl<M: Mode> Worker<'_, M> {
    /// Turns `child`, a copy of `position`, into the position after `mv`.
    #[inline(always)]
    pub fn make_move(&mut self, position: &Position, child: &mut Position, mv: Move, ply: usize) {
        // First, so that the entry arrives while the move is being made.
        self.task.tt.prefetch(position.likely_key_after(mv));
        let changes = position.changes(mv);
        self.nodes += 1;
        self.mode.trace(Event::Play(Some(mv)));
        child.play(&changes);
        let quiet_move = (!position.is_noisy(mv)).then_some(mv);
        self.stack.advance(ply, PieceTo::of(position, mv), quiet_move, child);
        self.corrections.prefetch(child, self.stack.previous_moves(ply + 1));
        self.evaluator.advance(ply, &changes, child);
    }

    pub fn make_null_move(&mut self, child: &Position, ply: usize) {
        self.task.tt.prefetch(child.key());
        self.mode.trace(Event::Play(None));
        self.evaluator.pass(ply);
        self.stack.advance(ply, PieceTo::NONE, None, child);
    }

    /// Every node begins here: with the trace, an empty PV and the selective depth.
    #[inline(always)]
    pub fn enter<N: NodeKind>(&mut self, position: &Position, query: Query) {
        let Query { ply, depth, window, excluded, .. } = query;
        self.mode.trace(Event::Enter { position, depth, window, excluded });
        if N::IS_PV {
            self.pv_table[ply].clear();
            self.selective_depth = self.selective_depth.max(ply);
        }
    }

    /// Tells a tracer what brings the next search about.
    pub fn trace_cause(&mut self, rule: Rule) {
        self.mode.trace(Event::Prepare(rule));
    }

    pub fn leave(&mut self, verdict: NodeResult) -> Value {
        self.mode.trace(Event::Leave(verdict));
        verdict.0
    }

    /// The score of a position that is drawn by rule, or too far from the root to search.
    #[inline(always)]
    pub fn final_score(&mut self, position: &Position, ply: usize) -> Option<NodeResult> {
        // In play, only `static_value` looks for stalemate past the horizon.
        if self.stack.is_repetition(position, ply)
            || position.is_fifty_move_draw()
            || position.is_insufficient_material()
            || (!M::IS_SELECTIVE && position.is_stalemate())
        {
            Some((self.draw_value(position, ply), Rule::Draw))
        } else if ply >= MAX_PLY - 1 || self.call_stack.is_far_behind() {
            let eval = self.evaluate(position, ply, None);
            Some((eval.map_or(DRAW, |eval| eval.corrected), Rule::TooDeep))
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
    ) -> Option<Value> {
        let draw = self.draw_value(position, ply);
        // One branch that is seldom taken, instead of two that are hard to predict.
        let is_enough = (draw >= window.beta) & (position.halfmoves() as usize >= SHORTEST_RETURN);
        (M::IS_SELECTIVE && !N::IS_PV && is_enough && self.stack.can_repeat(position, ply))
            .then_some(draw)
    }

    pub fn draw_with_contempt(&self, ply: usize) -> Value {
        if ply.is_multiple_of(2) { DRAW - self.task.contempt } else { DRAW + self.task.contempt }
    }

    pub fn draw_value(&self, position: &Position, ply: usize) -> Value {
        self.draw_with_contempt(ply) + self.practical_chances(position)
    }

    /// The TT's score, if it answers a null-window search to `depth`.
    #[inline(always)]
    pub fn tt_cutoff(
        position: &Position,
        entry: TtEntry,
        depth: i32,
        beta: Value,
    ) -> Option<Value> {
        let answers = M::IS_SELECTIVE
            && entry.depth >= depth
            && entry.bound?.settles(entry.score, beta)
            && position.halfmoves() <= LAST_TRUSTED_HALFMOVE;
        answers.then_some(entry.score)
    }

    /// A mate in the TT holds at any depth, if it comes before the fifty-move limit.
    pub fn known_mate(position: &Position, ply: usize, entry: Option<TtEntry>) -> Option<Value> {
        let entry = entry.filter(|entry| M::IS_SELECTIVE && value::is_mate(entry.score))?;
        let plies = (value::mate_in(ply) - entry.score.abs()) as u32;
        let is_in_time = position.halfmoves() + plies <= FIFTY_MOVE_PLIES;
        (entry.bound?.settles(entry.score, DRAW) && is_in_time).then_some(entry.score)
    }

    /// `None` in check, where a static value means nothing.
    #[inline(always)]
    pub fn evaluate(
        &mut self,
        position: &Position,
        ply: usize,
        entry: Option<TtEntry>,
    ) -> Option<StaticEval> {
        if position.in_check() {
            return None;
        }
        let bounded = |value: Value| value.clamp(-MAX_EVALUATION, MAX_EVALUATION);
        let raw = match entry.and_then(|entry| entry.evaluation) {
            Some(stored) => stored,
            None => bounded(self.static_value(position, ply)),
        };
        if !M::IS_SELECTIVE {
            return Some(StaticEval { raw, corrected: raw, estimate: raw, complexity: 0 });
        }
        // A known draw has no error to correct. Driving a king to the edge gains so little at each
        // step that corrections would hide the progress.
        let board = position.board();
        let is_plain = raw == DRAW + self.practical_chances(position)
            || (board.pawns().is_empty() && heuristic::mop_up_side(board).is_some());
        let (faded, correction) = if is_plain {
            (raw, 0)
        } else {
            (faded(raw, position), self.corrections.get(position, self.stack.previous_moves(ply)))
        };
        let corrected = bounded(faded + correction);
        let estimate = match entry {
            Some(TtEntry { score, bound: Some(bound), .. })
                if bound.settles(score, corrected) && !value::is_decisive(score) =>
            {
                score
            }
            _ => corrected,
        };
        self.mode.trace(Event::Estimate(estimate));
        let complexity = correction.abs() - usual_correction();
        Some(StaticEval { raw, corrected, estimate, complexity })
    }

    /// A side that is behind may be saved by stalemate.
    #[inline(always)]
    fn static_value(&mut self, position: &Position, ply: usize) -> Value {
        let value = self.evaluator.evaluate(ply, position);
        let is_near = M::IS_SELECTIVE && position.is_near_stalemate() && value < DRAW;
        if is_near {
            // Proving a desperado's draw takes as long as many nodes, so the clock is read next.
            self.poll_soon();
        }
        let is_saved = is_near && desperado::is_saved(position);
        self.practical_chances(position) + if is_saved { DRAW } else { value }
    }

    /// Makes `mv`, followed by its child's line, the best line from `ply`.
    pub fn update_pv(&mut self, ply: usize, mv: Move) {
        let (above, below) = self.pv_table.split_at_mut(ply + 1);
        above[ply].clear();
        above[ply].push(mv);
        above[ply].extend(below[0].iter().copied());
    }
}

/// Fifty-move damping: an advantage counts for less the longer that it has brought no progress.
fn faded(value: Value, position: &Position) -> Value {
    let stalled = position.halfmoves().min(FIFTY_MOVE_PLIES) as Value;
    value * (FADE_PLIES - stalled) / FADE_PLIES
}
