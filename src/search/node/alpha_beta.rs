//! A node of the main search, as a list of stages.

use std::{ops::ControlFlow, sync::atomic::Ordering::Relaxed};

use shakmaty::Bitboard;

use super::{Node, NodeKind, Query, move_loop::Best, multiversioned};
use crate::{
    chess::Position,
    search::{
        Bound, MAX_DEPTH, Value,
        params::*,
        trace::{Event, NodeResult, Rule},
        transposition::TtEntry,
        value::{self, DRAW, Window},
        worker::{Mode, Searched, Worker},
    },
};

/// A tablebase result is stored as if searched this much deeper.
const TABLEBASE_DEPTH_BONUS: i32 = 6;

impl<M: Mode> Worker<'_, M> {
    /// The value of a position: exact inside the window, and otherwise a bound.
    #[inline(always)]
    pub fn search<N: NodeKind>(&mut self, position: &Position, query: Query) -> Searched<Value> {
        if query.depth > 0 {
            self.alpha_beta::<N>(position, query)
        } else if N::IS_PV && self.leads_to_mate(position, query.ply) {
            self.alpha_beta::<N>(position, Query { depth: 1, ..query })
        } else {
            self.begin_quiescence::<N>(position, query.ply, query.window)
        }
    }

    /// A line follows a known mate past the horizon, so that it shows that mate.
    fn leads_to_mate(&self, position: &Position, ply: usize) -> bool {
        Self::known_mate(position, ply, self.task.tt.probe(position.key(), ply)).is_some()
    }

    #[inline(always)]
    fn alpha_beta<N: NodeKind>(&mut self, position: &Position, query: Query) -> Searched<Value> {
        multiversioned(
            #[inline(always)]
            move || {
                self.poll()?;
                self.enter::<N>(position, query);
                let verdict = self.run_stages::<N>(position, query)?;
                Ok(self.leave(verdict))
            },
        )
    }

    #[inline(always)]
    fn run_stages<N: NodeKind>(
        &mut self,
        position: &Position,
        mut query: Query,
    ) -> Searched<NodeResult> {
        if !N::IS_ROOT {
            if let Some(verdict) = self.final_score(position, query.ply) {
                return Ok(verdict);
            }
            if let Some(draw) = self.draw_at_hand::<N>(position, query.ply, query.window) {
                return Ok((draw, Rule::UpcomingRepetition));
            }
            // Mate distance pruning: no line can beat a mate that is nearer than this node.
            query.window.alpha = query.window.alpha.max(value::mated_in(query.ply));
            query.window.beta = query.window.beta.min(value::mate_in(query.ply + 1));
            if query.window.alpha >= query.window.beta {
                return Ok((query.window.alpha, Rule::MateDistance));
            }
        }

        let entry = match self.probe_tt::<N>(position, &query) {
            ControlFlow::Break(score) => return Ok((score, Rule::TtCutoff)),
            ControlFlow::Continue(entry) => entry,
        };
        let may_use_proof = !N::IS_ROOT && query.excluded.is_none();
        let mate = Self::known_mate(position, query.ply, entry).filter(|_| may_use_proof);
        let proven = mate.or_else(|| self.probe_tablebases::<N>(position, &query));
        if let Some(score) = proven.filter(|&score| ends_node(score, query.window))
            && !(N::IS_PV && mate.is_some())
        {
            return Ok((score, if mate.is_some() { Rule::TtCutoff } else { Rule::Tablebase }));
        }

        let mut node = self.open_node::<N>(position, query, entry);
        if M::IS_SELECTIVE
            && !N::IS_PV
            && mate.is_none()
            && let Some(verdict) = self.prune_node(&node)?
        {
            return Ok(verdict);
        }
        if M::IS_SELECTIVE && needs_iir::<N>(&node) {
            node.query.depth -= 1;
            self.mode.trace(Event::Adjust(Rule::InternalReduction));
        }

        let mut best = self.search_moves::<N>(&node)?;
        // A proven result is searched on only to find a faster mate.
        match proven {
            Some(win) if value::is_win(win) => best.score = best.score.max(win),
            Some(loss) => best.score = best.score.min(loss),
            None => {}
        }
        // A search for a faster mate that fails gives a bound, which must not replace the TT's mate.
        let keeps_proof =
            mate.is_none() || query.window.bound(best.score).settles(best.score, DRAW);
        if query.excluded.is_none() && best.is_searched() && keeps_proof {
            self.store::<N>(&node, &best);
        }
        Ok((best.score, best.ending))
    }

    /// Breaks with the TT's score if that ends the node.
    #[inline(always)]
    fn probe_tt<N: NodeKind>(
        &mut self,
        position: &Position,
        query: &Query,
    ) -> ControlFlow<Value, Option<TtEntry>> {
        let entry = self.task.tt.probe(position.key(), query.ply);
        // A PV node is searched all the same, so that its line is whole.
        if !N::IS_PV
            && query.excluded.is_none()
            && let Some(entry) = entry
            && let Some(score) = Self::tt_cutoff(position, entry, query.depth, query.window.beta)
            // An answer that goes against the node's kind is suspect, and cheap to check if shallow.
            && (query.is_cut_node == (score >= query.window.beta) || query.depth >= tt_surprise_depth())
        {
            if let Some(mv) = entry.best_move.filter(|_| score >= query.window.beta) {
                self.learn_from_tt_cutoff(position, query, mv);
            }
            return ControlFlow::Break(score);
        }
        ControlFlow::Continue(entry)
    }

    /// A result that ends the node is stored, to spare the next probe.
    #[inline(always)]
    fn probe_tablebases<N: NodeKind>(&self, position: &Position, query: &Query) -> Option<Value> {
        let tablebases = self.probed?;
        // The tablebases assume a fresh fifty-move clock.
        if N::IS_ROOT || query.excluded.is_some() || position.halfmoves() != 0 {
            return None;
        }
        let result = tablebases.probe(position, query.ply)?;
        self.task.totals.tablebase_hits.fetch_add(1, Relaxed);
        // A win may be a mate, which scores higher still.
        let (score, bound, winners) = match result {
            DRAW => (self.draw_value(position, query.ply), Bound::Exact, Bitboard::EMPTY),
            1.. => (result, Bound::Lower, position.us()),
            _ => (result, Bound::Upper, position.them()),
        };
        let ours = position.board().by_color(self.task.game.position().turn());
        if winners.intersects(ours) && winners.count() < self.root_moves.men_to_keep {
            return None;
        }
        if ends_node(score, query.window) {
            let depth = (query.depth + TABLEBASE_DEPTH_BONUS).min(MAX_DEPTH);
            let (bound, tt_pv) = (Some(bound), N::IS_PV);
            let entry = TtEntry { best_move: None, score, bound, depth, evaluation: None, tt_pv };
            self.task.tt.store(position.key(), query.ply, entry);
        }
        Some(score)
    }

    /// Evaluates the position, and sets up the stack entries that the move loop and its children read.
    #[inline(always)]
    fn open_node<'p, N: NodeKind>(
        &mut self,
        position: &'p Position,
        mut query: Query,
        entry: Option<TtEntry>,
    ) -> Node<'p> {
        let ply = query.ply;
        let tt_move = entry.and_then(|entry| entry.best_move);
        if let Some(mv) = tt_move {
            self.task.tt.prefetch(position.likely_key_after(mv));
        }
        let evaluation = self.evaluate(position, ply, entry);
        let corrected = evaluation.map(|eval| eval.corrected);
        let tt_pv = N::IS_PV || entry.is_some_and(|entry| entry.tt_pv);
        if let (None, Some(eval)) = (entry, evaluation) {
            self.task.tt.store(position.key(), ply, TtEntry::evaluated(eval.raw, tt_pv));
        }

        let before = self.stack.before(ply, 1).evaluation;
        let opponents_gain = corrected.zip(before).map(|(now, before)| -now - before);
        if query.excluded.is_none() {
            self.stack[ply].evaluation = corrected;
            self.stack[ply].tt_pv = tt_pv;
            self.stack[ply + 1].killer = None;
            self.stack[ply + 2].cutoffs = 0;
            if !N::IS_ROOT && self.has_one_reply(position, ply) {
                query.depth += 1;
                self.mode.trace(Event::Adjust(Rule::OneReplyExtension));
            }
            if let Some(opponents_gain) = opponents_gain {
                self.learn_from_swing(position, ply, opponents_gain);
                query.depth += self.hindsight(&query, opponents_gain, tt_pv);
            }
        }
        query.depth = query.depth.min(MAX_DEPTH);

        let last_turn = self.stack.last_own_evaluation(ply);
        Node {
            position,
            query,
            entry,
            tt_move: self.root_hint.filter(|_| N::IS_ROOT).or(tt_move),
            tt_pv,
            evaluation,
            improving: corrected.is_some_and(|now| last_turn.is_none_or(|then| now > then)),
            improvement: corrected.zip(last_turn).map_or(0, |(now, then)| now - then),
            opponent_slipped: opponents_gain.is_some_and(|gain| gain < 0),
        }
    }

    #[inline(always)]
    fn store<N: NodeKind>(&mut self, node: &Node, best: &Best) {
        // With moves left out, the root's score is not the position's.
        if N::IS_ROOT && self.root_moves.candidates().count() < node.position.count_moves() {
            return;
        }
        // A fail low means that the move which led here is good, so it may soon be on the PV.
        let inherits_pv = best.mv.is_none()
            && node.query.depth >= inherited_pv_depth()
            && self.stack.before(node.query.ply, 1).tt_pv;
        let entry = TtEntry {
            best_move: best.mv,
            score: best.score,
            bound: Some(node.query.window.bound(best.score)),
            depth: node.query.depth,
            evaluation: node.evaluation.map(|eval| eval.raw),
            tt_pv: node.tt_pv || inherits_pv,
        };
        self.task.tt.store(node.position.key(), node.query.ply, entry);
        self.learn_correction(node, entry);
    }
}

/// Internal iterative reduction (IIR): a deep node with no TT move is costly to search, and
/// probably less important than it seems. An all node has no best move to lack.
fn needs_iir<N: NodeKind>(node: &Node) -> bool {
    !N::IS_ROOT
        && (N::IS_PV || node.query.is_cut_node)
        && node.query.depth >= internal_reduction_depth()
        && node.tt_move.is_none()
}

/// Whether a proven result ends the node. A win or a loss might still come faster.
fn ends_node(proven: Value, window: Window) -> bool {
    match proven {
        win if value::is_win(win) => win >= window.beta,
        loss if value::is_loss(loss) => loss <= window.alpha,
        _ => true,
    }
}
