//! Quiescence search (qsearch): past the horizon, only captures, promotions and escapes from check
//! are tried, until the position is quiet.

use shakmaty::Bitboard;

use super::{
    Bound, Score,
    history::QuietContext,
    node::{NodeKind, Query, StaticValue},
    params::*,
    picker::Picker,
    score::{self, Window},
    selectivity::tempered_fail_high,
    state::{Mode, Search, Searched},
    trace::{Event, Rule, Verdict},
    transposition::Entry,
};
use crate::chess::{Move, Position};

/// Among many queens the captures have no end. So after this many nodes from one position at the
/// horizon, each node tries only its best.
const MOST_NODES: u64 = 128;

impl<M: Mode> Search<'_, M> {
    #[inline(always)]
    pub fn begin_quiescence<N: NodeKind>(
        &mut self,
        position: &Position,
        ply: usize,
        window: Window,
    ) -> Searched<Score> {
        self.quiescence_end = self.nodes + MOST_NODES;
        self.quiescence::<N>(position, ply, window)
    }

    fn quiescence<N: NodeKind>(
        &mut self,
        position: &Position,
        ply: usize,
        window: Window,
    ) -> Searched<Score> {
        self.poll()?;
        self.enter::<N>(position, Query::new(ply, 0, window));
        let verdict = self.run_quiescence_stages::<N>(position, ply, window)?;
        Ok(self.leave(verdict))
    }

    #[inline(always)]
    fn run_quiescence_stages<N: NodeKind>(
        &mut self,
        position: &Position,
        ply: usize,
        window: Window,
    ) -> Searched<Verdict> {
        if let Some(verdict) = self.final_score(position, ply) {
            return Ok(verdict);
        }
        let entry = self.task.table.probe(position.key(), ply);
        if !N::IS_PV
            && let Some(entry) = entry
            && let Some(score) = Self::table_cutoff(position, entry, 0, window.beta)
                .or(Self::known_mate(position, ply, Some(entry)))
        {
            return Ok((score, Rule::Table));
        }

        // Out of check, the side to move may stand pat instead of capturing.
        let value = self.evaluate(position, ply, entry);
        let was_on_pv = entry.is_some_and(|entry| entry.was_on_pv);
        if let Some(value) = value.filter(|value| value.estimate >= window.beta) {
            if entry.is_none() {
                self.task.table.store(position.key(), ply, Entry::evaluated(value.raw, false));
            }
            return Ok((value.estimate, Rule::StandPat));
        }

        let table_move = entry.and_then(|entry| entry.best_move);
        let (mut score, best_move) =
            self.search_noisy::<N>(position, ply, window, value, table_move)?;
        if M::IS_SELECTIVE && score >= window.beta {
            score = tempered_fail_high(score, window.beta, 1);
        }
        // Never exact: the quiet moves were not looked at.
        let bound = Some(if score >= window.beta { Bound::Lower } else { Bound::Upper });
        let evaluation = value.map(|value| value.raw);
        let entry = Entry { best_move, score, bound, depth: 0, evaluation, was_on_pv };
        self.task.table.store(position.key(), ply, entry);
        let ending = match value {
            None if score == score::mated_in(ply) => Rule::Checkmate,
            _ if score >= window.beta => Rule::BetaCutoff,
            Some(_) if best_move.is_none() => Rule::NoCaptureHelps,
            _ => Rule::AllMoves,
        };
        Ok((score, ending))
    }

    #[inline(always)]
    fn search_noisy<N: NodeKind>(
        &mut self,
        position: &Position,
        ply: usize,
        mut window: Window,
        value: Option<StaticValue>,
        table_move: Option<Move>,
    ) -> Searched<(Score, Option<Move>)> {
        let mut best_score = value.map_or(score::mated_in(ply), |value| value.estimate);
        let mut best_move = None;
        window.alpha = window.alpha.max(best_score);
        let mut context =
            QuietContext { threats: Bitboard::EMPTY, previous: self.frames.previous_moves(ply) };
        let mut picker = Picker::all(position, self.task.table, table_move, None);
        let optimistic = value.map(|value| value.corrected + quiescence_futility());
        match optimistic {
            Some(optimistic) => {
                let (floor, rule) = exchange_floor::<M>(optimistic, window.alpha);
                picker.restrict_to_exchanges(floor);
                self.mode.trace(Event::SkipNoisy(rule));
            }
            None => context.threats = position.layout().threats(),
        }

        let mut number = 0;
        while let Some(mv) = picker.next(self.history, &context) {
            number += 1;
            // Late move pruning: if the best few captures fail, the others will too.
            let is_late = M::IS_SELECTIVE && value.is_some() && number > quiescence_moves();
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
                    self.extend_variation(ply, mv);
                }
                if score >= window.beta {
                    break;
                }
            }
            // One escape from check shows that it is not mate.
            if M::IS_SELECTIVE && !score::is_loss(best_score) {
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
        if let Some(optimistic) = optimistic.filter(|_| M::IS_SELECTIVE && picker.has_bad_noisy()) {
            best_score = best_score.max(optimistic.min(window.alpha));
        }
        Ok((best_score, best_move))
    }
}

/// What a capture must win to be tried. Delta pruning: where even an optimistic value is short of
/// alpha, only one that wins material can help.
#[inline(always)]
fn exchange_floor<M: Mode>(optimistic: Score, alpha: Score) -> (Score, Rule) {
    if !M::IS_SELECTIVE {
        (-score::INFINITY, Rule::Exchange)
    } else if optimistic <= alpha {
        (1, Rule::Delta)
    } else {
        (-quiescence_exchange(), Rule::Exchange)
    }
}
