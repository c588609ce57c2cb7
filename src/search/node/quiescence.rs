//! Quiescence search (qsearch): past the horizon, only captures, promotions and escapes from check
//! are tried, until the position is quiet.

use super::{NodeKind, Query, StaticEval, margins::fail_middle, multiversioned};
use crate::{
    chess::{Move, Position},
    search::{
        Bound, Value,
        ordering::MovePicker,
        params::*,
        trace::{Event, NodeResult, Rule},
        transposition::TtEntry,
        value::{self, Window},
        worker::{Mode, Searched, Worker},
    },
};

/// Among many queens the captures have no end. So after this many nodes from one position at the
/// horizon, each node tries only its best.
const MOST_NODES: u64 = 128;

impl<M: Mode> Worker<'_, M> {
    #[inline(always)]
    pub fn begin_quiescence<N: NodeKind>(
        &mut self,
        position: &Position,
        ply: usize,
        window: Window,
    ) -> Searched<Value> {
        self.quiescence_end = self.nodes + MOST_NODES;
        self.quiescence::<N>(position, ply, window)
    }

    #[inline(always)]
    fn quiescence<N: NodeKind>(
        &mut self,
        position: &Position,
        ply: usize,
        window: Window,
    ) -> Searched<Value> {
        multiversioned(
            #[inline(always)]
            move || {
                self.poll()?;
                self.enter::<N>(position, Query::new(ply, 0, window));
                let verdict = self.run_quiescence_stages::<N>(position, ply, window)?;
                Ok(self.leave(verdict))
            },
        )
    }

    #[inline(always)]
    fn run_quiescence_stages<N: NodeKind>(
        &mut self,
        position: &Position,
        ply: usize,
        window: Window,
    ) -> Searched<NodeResult> {
        if let Some(verdict) = self.final_score(position, ply) {
            return Ok(verdict);
        }
        let entry = self.task.tt.probe(position.key(), ply);
        if !N::IS_PV
            && let Some(entry) = entry
            && let Some(score) = Self::tt_cutoff(position, entry, 0, window.beta)
                .or(Self::known_mate(position, ply, Some(entry)))
        {
            return Ok((score, Rule::TtCutoff));
        }

        // Unless it is in check, the side to move may stand pat instead of capturing.
        let eval = self.evaluate(position, ply, entry);
        let tt_pv = entry.is_some_and(|entry| entry.tt_pv);
        if let Some(eval) = eval.filter(|eval| eval.estimate >= window.beta) {
            if entry.is_none() {
                self.task.tt.store(position.key(), ply, TtEntry::evaluated(eval.raw, false));
            }
            let score = if M::IS_SELECTIVE {
                fail_middle(eval.estimate, window.beta, 2)
            } else {
                eval.estimate
            };
            return Ok((score, Rule::StandPat));
        }

        let tt_move = entry.and_then(|entry| entry.best_move);
        let (mut score, best_move) =
            self.search_quiescence_moves::<N>(position, ply, window, eval, tt_move)?;
        if M::IS_SELECTIVE && score >= window.beta {
            score = fail_middle(score, window.beta, 1);
        }
        // Never exact: the quiet moves were not looked at.
        let bound = Some(if score >= window.beta { Bound::Lower } else { Bound::Upper });
        let evaluation = eval.map(|eval| eval.raw);
        let entry = TtEntry { best_move, score, bound, depth: 0, evaluation, tt_pv };
        self.task.tt.store(position.key(), ply, entry);
        let ending = match eval {
            None if score == value::mated_in(ply) => Rule::Checkmate,
            _ if score >= window.beta => Rule::BetaCutoff,
            Some(_) if best_move.is_none() => Rule::NoCaptureHelps,
            _ => Rule::AllMoves,
        };
        Ok((score, ending))
    }

    #[inline(always)]
    fn search_quiescence_moves<N: NodeKind>(
        &mut self,
        position: &Position,
        ply: usize,
        mut window: Window,
        eval: Option<StaticEval>,
        tt_move: Option<Move>,
    ) -> Searched<(Value, Option<Move>)> {
        let mut best_score = eval.map_or(value::mated_in(ply), |eval| eval.estimate);
        let mut best_move = None;
        window.alpha = window.alpha.max(best_score);
        let context = self.stack.move_context(position, ply);
        let mut picker = MovePicker::all(position, self.task.tt, tt_move, None);
        let optimistic = eval.map(|eval| eval.corrected + quiescence_futility());
        if let Some(optimistic) = optimistic {
            let (floor, rule) = exchange_floor::<M>(optimistic, window.alpha);
            picker.restrict_to_exchanges(floor);
            self.mode.trace(Event::SkipNoisy(rule));
        }

        let mut number = 0;
        while let Some(mv) = picker.next(self.history, &context) {
            number += 1;
            // Late move pruning: if the best few captures fail, the others will too.
            let is_late = M::IS_SELECTIVE && eval.is_some() && number > quiescence_moves();
            if is_late && !position.checks().include(mv) {
                self.mode.trace(Event::SkipNoisy(Rule::LateMove));
                break;
            }
            let mut child = position.clone();
            self.make_move(position, &mut child, mv, ply);
            let score = -self.quiescence::<N>(&child, ply + 1, -window)?;
            self.mode.trace(Event::Weigh(score));
            best_score = best_score.max(score);
            if score > window.alpha {
                (best_move, window.alpha) = (Some(mv), score);
                if N::IS_PV {
                    self.update_pv(ply, mv);
                }
                if score >= window.beta {
                    break;
                }
            }
            // One escape from check shows that it is not mate.
            if M::IS_SELECTIVE && !value::is_loss(best_score) {
                if self.nodes >= self.quiescence_end {
                    self.mode.trace(Event::SkipNoisy(Rule::CaptureLimit));
                    self.mode.trace(Event::SkipQuiets(Rule::CaptureLimit));
                    break;
                }
                // With no pieces there are few escapes, and often only one that holds.
                if position.has_pieces() {
                    picker.skip_quiets();
                    self.mode.trace(Event::SkipQuiets(Rule::OneEscape));
                }
            }
        }
        // The captures that were pruned might have reached this much.
        if let Some(optimistic) = optimistic.filter(|_| M::IS_SELECTIVE && picker.has_bad_noisy()) {
            best_score = best_score.max(optimistic.min(window.alpha));
        }
        Ok((best_score, best_move))
    }
}

/// What a capture must win to be tried. Delta pruning: where even an optimistic value is short of
/// alpha, only one that wins material can help.
#[inline(always)]
fn exchange_floor<M: Mode>(optimistic: Value, alpha: Value) -> (Value, Rule) {
    if !M::IS_SELECTIVE {
        (-value::INFINITY, Rule::Exchange)
    } else if optimistic <= alpha {
        (1, Rule::Delta)
    } else {
        (-quiescence_exchange(), Rule::Exchange)
    }
}
