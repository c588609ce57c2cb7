//! The loop over a node's moves, and the window and depth that each is searched with.

use std::{
    cmp::Ordering::{Equal, Greater, Less},
    ops::ControlFlow::{Break, Continue},
};

use super::{
    Candidate, Node, NodeKind, NonPv, Pv, Query,
    margins::{PLY, base_reduction, fail_middle},
};
use crate::{
    chess::{Move, Position},
    search::{
        Value,
        ordering::{Failures, MoveContext, MovePicker},
        params::*,
        trace::{Event, Rule},
        value::{self, INFINITY, Window},
        worker::{Mode, Searched, Worker},
    },
};

/// After this many cut-offs among a node's children, its later moves are expected to be refuted too.
const FREQUENT_CUTOFFS: i32 = 3;

pub struct Best {
    pub score: Value,
    /// `None` if no move raised alpha.
    pub mv: Option<Move>,
    pub ending: Rule,
}

impl Best {
    /// Whether the score comes from the node's moves at full depth, and so may be stored.
    pub fn is_searched(&self) -> bool {
        matches!(self.ending, Rule::AllMoves | Rule::BetaCutoff)
    }
}

impl<M: Mode> Worker<'_, M> {
    #[inline(always)]
    pub fn search_moves<N: NodeKind>(&mut self, node: &Node) -> Searched<Best> {
        let (position, ply) = (node.position, node.query.ply);
        let mut window = node.query.window;
        let context = self.stack.move_context(position, ply);
        self.stack[ply].threats = context.threats;
        let mut picker =
            MovePicker::all(position, self.task.tt, node.tt_move, self.stack[ply].killer);
        let mut best = Best { score: -INFINITY, mv: None, ending: Rule::AllMoves };
        let mut failures = Failures::default();
        let mut number = 0;
        // Near zugzwang or stalemate, any move may be the only one.
        let is_desperate = node.evaluation.is_some_and(|eval| eval.raw == value::DRAW)
            && position.is_near_stalemate();
        let is_prunable = M::IS_SELECTIVE && !N::IS_ROOT && position.has_pieces() && !is_desperate;

        while let Some(mv) = picker.next(self.history, &context) {
            if Some(mv) == node.query.excluded || (N::IS_ROOT && !self.root_moves.is_candidate(mv))
            {
                continue;
            }
            number += 1;
            let candidate =
                if number > 1 { Some(self.candidate(node, &context, mv, number)) } else { None };
            // Until some move avoids mate, pruning the others could invent one.
            if is_prunable
                && !value::is_loss(best.score)
                && let Some(candidate) = &candidate
                && let Some((rule, hope)) =
                    self.prune_move(node, candidate, window.alpha, &mut picker)
            {
                self.mode.trace(Event::Skip(mv, rule));
                // An upper bound must allow for the moves that were not searched.
                best.score = best.score.max(hope.unwrap_or(-INFINITY));
                continue;
            }
            let extension = match self.extension::<N>(node, mv)? {
                Continue(plies) => plies,
                Break(score) => return Ok(Best { score, mv: None, ending: Rule::MultiCut }),
            };

            self.stack[ply].move_number = number;
            let nodes_before = self.nodes;
            if N::IS_ROOT {
                self.report_move(mv, number);
            }
            let score = self.search_move::<N>(
                node,
                (mv, candidate.as_ref()),
                extension,
                window,
                best.score,
            )?;
            if N::IS_PV && score > window.alpha {
                self.update_pv(ply, mv);
            }
            if N::IS_ROOT {
                self.end_root_move(mv, self.nodes - nodes_before, score, window);
            }

            self.mode.trace(Event::Weigh(score));
            best.score = best.score.max(score);
            if score > window.alpha {
                (best.mv, window.alpha) = (Some(mv), score);
                if score >= window.beta {
                    self.stack[ply].cutoffs += 1;
                    best.ending = Rule::BetaCutoff;
                    break;
                }
            } else {
                failures.push(mv, position.is_noisy(mv));
            }
        }

        if number == 0 {
            return Ok(without_moves(node, self.draw_value(position, ply)));
        }
        match best.mv {
            Some(mv) => self.learn_from_best_move(node, &context, mv, &failures),
            None => self.learn_from_fail_low::<N>(node, best.score),
        }
        if M::IS_SELECTIVE && !N::IS_ROOT && best.score >= window.beta {
            best.score = fail_middle(best.score, window.beta, node.query.depth);
        }
        Ok(best)
    }

    #[inline(always)]
    fn candidate(&self, node: &Node, context: &MoveContext, mv: Move, number: i32) -> Candidate {
        let (position, history) = (node.position, &self.history);
        let is_noisy = position.is_noisy(mv);
        let history = if is_noisy {
            history.noisy(position, context, mv)
        } else {
            history.quiet(position, context, mv)
        };
        let history_weight =
            if is_noisy { reduction_noisy_history() } else { reduction_quiet_history() };
        let base_reduction = base_reduction(node.query.depth, number)
            - reduction_noisy() * i32::from(is_noisy)
            - history * history_weight / PLY;
        let can_be_taken = context.threats.contains(mv.to());
        Candidate { mv, number, is_noisy, can_be_taken, history, base_reduction }
    }

    /// Principal variation search (PVS): a later move must first show, in a null window and at
    /// reduced depth, that it may beat alpha.
    #[inline(always)]
    fn search_move<N: NodeKind>(
        &mut self,
        node: &Node,
        (mv, candidate): (Move, Option<&Candidate>),
        extension: i32,
        window: Window,
        best_score: Value,
    ) -> Searched<Value> {
        let (query, ply) = (&node.query, node.query.ply);
        let mut child = node.position.clone();
        self.make_move(node.position, &mut child, mv, ply);
        let mut depth = query.depth - 1 + extension;
        let scout = Window::above(window.alpha);

        let mut score = INFINITY;
        if M::IS_SELECTIVE
            && query.depth > 1
            && let Some(candidate) = candidate
            && candidate.number > 1 + i32::from(N::IS_ROOT)
        {
            let plies = self.reduction::<N>(node, candidate, &child, window.alpha) / PLY;
            let reduced = (depth - plies).min(depth + i32::from(self.may_stretch(ply))).max(1);
            self.stack[ply].reduction = depth - reduced;
            match reduced.cmp(&depth) {
                Less => self.trace_cause(Rule::Reduction),
                Equal => {}
                Greater => self.trace_cause(Rule::NegativeReduction),
            }
            score = -self.search::<NonPv>(&child, query.child(reduced, scout, true))?;
            self.stack[ply].reduction = 0;
            if score > window.alpha && reduced < depth {
                // How clearly the move won decides how deep its second look goes.
                depth += i32::from(
                    score > best_score + deeper_margin() + deeper_margin_per_ply() * depth,
                ) - i32::from(score < best_score + shallower_margin());
                if reduced < depth {
                    let second_look = query.child(depth, scout, !query.is_cut_node);
                    self.trace_cause(Rule::Research);
                    score = -self.search::<NonPv>(&child, second_look)?;
                    self.learn_from_second_look(ply, depth, window.bound(score));
                }
            }
        } else if !N::IS_PV || candidate.is_some() {
            score = -self.search::<NonPv>(&child, query.child(depth, scout, !query.is_cut_node))?;
        }
        if N::IS_PV && score > window.alpha {
            if candidate.is_some() {
                self.trace_cause(Rule::Research);
            }
            depth = self.pv_depth(node, mv, depth);
            score = -self.search::<Pv>(&child, query.child(depth, window, false))?;
        }
        Ok(score)
    }

    /// Late move reduction (LMR), in parts of a ply.
    #[inline(always)]
    fn reduction<N: NodeKind>(
        &self,
        node: &Node,
        candidate: &Candidate,
        child: &Position,
        alpha: Value,
    ) -> i32 {
        let when = |condition: bool, amount: i32| i32::from(condition) * amount;
        let Query { ply, depth, window, is_cut_node, .. } = node.query;
        // Once a move has raised alpha, a second one seldom does.
        let has_risen = !N::IS_ROOT
            && N::IS_PV
            && depth > 2
            && alpha > window.alpha
            && !value::is_decisive(alpha);
        let has_noisy_tt_move = node.tt_move.is_some_and(|mv| node.position.is_noisy(mv));
        let has_failed_low =
            node.entry.is_some_and(|entry| entry.bound.is_some() && entry.score <= window.alpha);
        let is_settled_pv = node.tt_pv && node.entry.is_some_and(|entry| entry.depth >= depth);
        candidate.base_reduction
            + when(is_cut_node, reduction_expected_cut())
            + when(is_cut_node && node.tt_move.is_none(), reduction_no_table_move())
            + when(has_risen, reduction_alpha_raised())
            + when(!node.improving, reduction_not_improving())
            + when(has_noisy_tt_move, reduction_noisy_table_move())
            + when(has_failed_low, reduction_table_fails_low())
            + when(self.stack[ply + 1].cutoffs >= FREQUENT_CUTOFFS, reduction_frequent_cutoffs())
            - when(node.tt_pv, reduction_on_pv())
            - when(is_settled_pv, reduction_settled_pv())
            - when(N::IS_PV, reduction_pv_node())
            - when(child.in_check(), reduction_check())
            - node.evaluation.map_or(0, |eval| eval.complexity) * reduction_per_complexity()
    }
}

fn without_moves(node: &Node, draw: Value) -> Best {
    let (score, ending) = if node.query.excluded.is_some() {
        (node.query.window.alpha, Rule::NoOtherMove)
    } else if node.position.in_check() {
        (value::mated_in(node.query.ply), Rule::Checkmate)
    } else {
        (draw, Rule::Draw)
    };
    Best { score, mv: None, ending }
}
