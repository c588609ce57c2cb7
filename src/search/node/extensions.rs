//! Which lines are searched deeper than the rest.

use std::ops::ControlFlow::{self, Break, Continue};

use super::{Node, NodeKind, NonPv, Query, margins::singular_margin};
use crate::{
    chess::{Move, Position},
    search::{
        Bound, Value,
        params::*,
        trace::{Event, Rule},
        value::{self, Window},
        worker::{Mode, Searched, Worker},
    },
};

/// A TT entry may be this much shallower than the node and still suggest a singular move.
const SINGULAR_ENTRY_SLACK: i32 = 3;
/// Lines are extended only up to this many times the root's depth, so that each iteration ends.
const LONGEST_STRETCH: i32 = 2;

impl<M: Mode> Worker<'_, M> {
    /// Singular extension: searches the node without its TT move. If nothing else comes near,
    /// that move is extended. If something else beats beta too, the node ends here: a multi-cut.
    #[inline(always)]
    pub fn extension<N: NodeKind>(
        &mut self,
        node: &Node,
        mv: Move,
    ) -> Searched<ControlFlow<Value, i32>> {
        let Query { ply, depth, window, is_cut_node, excluded } = node.query;
        let is_testable = M::IS_SELECTIVE
            && !N::IS_ROOT
            && depth >= singular_depth()
            && Some(mv) == node.tt_move
            && excluded.is_none()
            && self.may_stretch(ply);
        let Some(entry) = node.entry.filter(|entry| {
            is_testable
                && entry.depth + SINGULAR_ENTRY_SLACK >= depth
                && entry.bound.is_some_and(|bound| bound.is_lower())
                && !value::is_decisive(entry.score)
        }) else {
            return Ok(Continue(self.low_depth_extension(node, mv)));
        };

        let target = entry.score - singular_margin(depth);
        let query = Query {
            depth: depth * singular_depth_percent() / 100 - 1,
            window: Window::reaching(target),
            excluded: Some(mv),
            ..node.query
        };
        self.trace_cause(Rule::SingularTest);
        let others = self.search::<NonPv>(node.position, query)?;
        Ok(if others < target {
            let (plies, rule) = singular_plies::<N>(node, mv, target - others);
            self.trace_cause(rule);
            Continue(plies)
        } else if !N::IS_PV && others >= window.beta && !value::is_decisive(others) {
            Break(others)
        } else if entry.score >= window.beta || is_cut_node {
            self.trace_cause(Rule::NegativeExtension);
            Continue(-negative_extension())
        } else {
            Continue(0)
        })
    }

    /// Low-depth singular extension (LDSE), without a test: a move that has reached beta from well
    /// below it is probably the only one that does.
    #[inline(always)]
    fn low_depth_extension(&mut self, node: &Node, mv: Move) -> i32 {
        let Query { ply, depth, window, is_cut_node, .. } = node.query;
        let is_singular = M::IS_SELECTIVE
            && is_cut_node
            && Some(mv) == node.tt_move
            && depth <= low_singular_depth()
            && node.entry.is_some_and(|entry| entry.bound == Some(Bound::Lower))
            && node
                .evaluation
                .is_some_and(|eval| eval.corrected + low_singular_margin() <= window.alpha)
            && self.may_stretch(ply);
        if is_singular {
            self.trace_cause(Rule::LowDepthExtension);
        }
        is_singular.into()
    }

    /// A principal variation does not end in quiescence at a move that the TT knows more about.
    #[inline(always)]
    pub fn pv_depth(&mut self, node: &Node, mv: Move, depth: i32) -> i32 {
        let is_known = M::IS_SELECTIVE
            && self.root_depth >= pv_extension_root_depth()
            && Some(mv) == node.tt_move
            && node.entry.is_some_and(|entry| entry.depth > 1);
        if is_known && depth < 1 {
            self.trace_cause(Rule::PvExtension);
        }
        depth.max(i32::from(is_known))
    }

    /// Hindsight: the evaluation after a reduced move shows whether it was reduced too much or too
    /// little. Returns the plies that the node gains.
    #[inline(always)]
    pub fn hindsight(&mut self, query: &Query, opponents_gain: Value, tt_pv: bool) -> i32 {
        let reduction = self.stack.before(query.ply, 1).reduction;
        if reduction >= hindsight_reduction() && opponents_gain > 0 {
            self.mode.trace(Event::Adjust(Rule::HindsightExtension));
            1
        } else if reduction > 0 && opponents_gain < -hindsight_loss() && query.depth > 1 && !tt_pv {
            self.mode.trace(Event::Adjust(Rule::HindsightReduction));
            -1
        } else {
            0
        }
    }

    /// One-reply extension: a forced move does not widen the tree, so it costs no depth.
    pub fn has_one_reply(&self, position: &Position, ply: usize) -> bool {
        M::IS_SELECTIVE
            && position.in_check()
            && self.may_stretch(ply)
            && position.count_moves() == 1
    }

    pub fn may_stretch(&self, ply: usize) -> bool {
        (ply as i32) < LONGEST_STRETCH * self.root_depth
    }
}

/// The further a singular move's `lead`, the more it is extended. More is asked of it on the PV, where
/// a ply costs most, and of a capture, which leads easily.
fn singular_plies<N: NodeKind>(node: &Node, mv: Move, lead: Value) -> (i32, Rule) {
    let lead = lead - extension_pv_margin() * i32::from(N::IS_PV);
    let triple_margin = triple_extension_margin()
        + triple_extension_noisy() * i32::from(node.position.is_noisy(mv))
        + triple_extension_on_pv() * i32::from(node.tt_pv);
    if lead > triple_margin {
        (3, Rule::TripleExtension)
    } else if lead > double_extension_margin() {
        (2, Rule::DoubleExtension)
    } else {
        (1, Rule::SingularExtension)
    }
}
