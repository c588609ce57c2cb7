//! Which move is searched deeper than the rest.

use std::ops::ControlFlow::{self, Break, Continue};

use super::{Node, NodeKind, NonPv, Query, margins::singular_margin};
use crate::{
    chess::{Move, Position},
    search::{
        Value,
        params::*,
        trace::Rule,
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
            return Ok(Continue(0));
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
            let is_double = !N::IS_PV
                && others < target - double_extension_margin()
                && self.stack[ply].double_extensions < double_extension_limit();
            self.trace_cause(if is_double {
                Rule::DoubleExtension
            } else {
                Rule::SingularExtension
            });
            Continue(1 + i32::from(is_double))
        } else if !N::IS_PV && others >= window.beta && !value::is_decisive(others) {
            Break(others)
        } else if entry.score >= window.beta || is_cut_node {
            self.trace_cause(Rule::NegativeExtension);
            Continue(-negative_extension())
        } else {
            Continue(0)
        })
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

    /// One-reply extension: a forced move does not widen the tree, so it costs no depth.
    pub fn has_one_reply(&self, position: &Position, ply: usize) -> bool {
        M::IS_SELECTIVE
            && position.in_check()
            && self.may_stretch(ply)
            && position.count_moves() == 1
    }

    fn may_stretch(&self, ply: usize) -> bool {
        (ply as i32) < LONGEST_STRETCH * self.root_depth
    }
}
