//! A node of the tree: its kind, what is asked of it, and what is known of it.
//!
//! `alpha_beta.rs` lists a node's stages, and is the place to start reading.

mod alpha_beta;
mod common;
pub mod correction_history;
mod extensions;
pub mod margins;
mod move_loop;
mod move_pruning;
mod node_pruning;
mod quiescence;
pub mod stack;

use super::{Value, transposition::TtEntry, value::Window};
use crate::chess::{Move, Position};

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
    /// Whether some move is expected to reach beta: a cut node, and otherwise an all node.
    pub is_cut_node: bool,
    /// A move to leave out, to learn whether any other is as good.
    pub excluded: Option<Move>,
}

impl Query {
    pub fn new(ply: usize, depth: i32, window: Window) -> Self {
        Self { ply, depth, window, is_cut_node: false, excluded: None }
    }

    /// The query for a child. The window is still from the parent's side.
    pub fn child(&self, depth: i32, window: Window, is_cut_node: bool) -> Self {
        Self { ply: self.ply + 1, depth, window: -window, is_cut_node, excluded: None }
    }
}

/// A node of the main search, once it has been looked up and evaluated.
pub struct Node<'a> {
    pub position: &'a Position,
    pub query: Query,
    pub entry: Option<TtEntry>,
    pub tt_move: Option<Move>,
    /// Whether the position is, or has ever been, on a principal variation (ttPv).
    pub tt_pv: bool,
    /// `None` in check.
    pub evaluation: Option<StaticEval>,
    /// Whether the evaluation is better than on this side's last turn, and by how much.
    pub improving: bool,
    pub improvement: Value,
    /// Whether the evaluation is better than it was before the opponent's move.
    pub opponent_slipped: bool,
}

#[derive(Clone, Copy)]
pub struct StaticEval {
    /// As the evaluator gave it, and as the TT stores it.
    pub raw: Value,
    pub corrected: Value,
    /// The corrected value, or the TT's score where that is known to be nearer the truth.
    pub estimate: Value,
    /// How much larger than usual the correction is. Where the evaluator errs much, less is pruned.
    pub complexity: Value,
}

/// A move after the first, which may be pruned or reduced.
pub struct Candidate {
    pub mv: Move,
    /// Its place in the order, from 2.
    pub number: i32,
    pub is_noisy: bool,
    pub can_be_taken: bool,
    pub history: i32,
    pub base_reduction: i32,
}

/// Runs `node` as compiled for x86's newer bit instructions, if the processor has them.
#[inline(always)]
fn multiversioned<R>(node: impl FnOnce() -> R) -> R {
    // A function of its own, so that the other version does not pay for this one's stack frame.
    #[inline(never)]
    fn plain<R>(node: impl FnOnce() -> R) -> R {
        node()
    }
    #[cfg(target_arch = "x86_64")]
    if let Some(avx2) = fearless_simd::Level::new().as_avx2() {
        return fearless_simd::Simd::vectorize(avx2, node);
    }
    plain(node)
}
