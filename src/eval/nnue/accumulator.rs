//! The NNUE accumulators: the hidden layer along the line being searched, updated lazily, when a
//! score is asked for. The relations (threat inputs) are not kept, but added at each evaluation.

use std::sync::Arc;

use bytemuck::Zeroable;
use fearless_simd::{Level, Simd, dispatch};
use shakmaty::{Board, ByColor, Color, Role};

use super::{
    Network, View, find_relations,
    kernels::{self, Block, Pair},
    output_bucket,
};
use crate::chess::{Changes, Placed};

/// What is known about one ply of the line.
#[derive(Clone, Copy, Default)]
struct Step {
    /// `None` at the root and after a null move.
    changes: Option<Changes>,
    views: ByColor<View>,
    is_computed: ByColor<bool>,
}

/// Of the accumulator refresh (Finny) table: the last board refreshed in one view. The next refresh
/// applies only the men that differ.
#[derive(Clone)]
struct FinnyEntry {
    board: Board,
    neurons: Vec<Block>,
}

pub struct Accumulators {
    network: Arc<Network>,
    level: Level,
    steps: Vec<Step>,
    /// A row for each ply and side.
    neurons: Vec<Block>,
    finny_table: Vec<FinnyEntry>,
}

impl Accumulators {
    pub fn new(network: Arc<Network>, plies: usize) -> Self {
        Self::with_level(network, plies, Level::new())
    }

    pub(super) fn with_level(network: Arc<Network>, plies: usize, level: Level) -> Self {
        let empty = FinnyEntry { board: Board::empty(), neurons: network.biases().to_vec() };
        Self {
            level,
            steps: vec![Step::default(); plies],
            neurons: vec![Block::zeroed(); 2 * plies * network.blocks],
            finny_table: vec![empty; network.shape().inputs.views()],
            network,
        }
    }

    pub fn set_root(&mut self, board: &Board) {
        let inputs = &self.network.shape().inputs;
        let views =
            ByColor::new_with(|side| inputs.view(side, board.king_of(side).expect("a king")));
        self.steps[0] = Step { views, ..Step::default() };
        // At once: if the TT has the root's value, every line below it would start from scratch.
        for side in Color::ALL {
            dispatch!(self.level, simd => self.refresh(simd, 0, side, board));
        }
    }

    /// Notes the move that leads from `ply` to the next, or with `None` a null move.
    #[inline(always)]
    pub fn record(&mut self, ply: usize, changes: Option<Changes>) {
        let mut views = self.steps[ply].views;
        if let Some(Changes { added: Placed { piece, square }, .. }) = changes
            && piece.role == Role::King
        {
            views[piece.color] = self.network.shape().inputs.view(piece.color, square);
        }
        self.steps[ply + 1] = Step { changes, views, is_computed: ByColor::default() };
    }

    /// The score for `turn` of the board that the recorded moves reach at `ply`.
    pub fn evaluate(&mut self, ply: usize, board: &Board, turn: Color) -> i32 {
        dispatch!(self.level, simd => self.evaluate_with(simd, ply, board, turn))
    }

    #[inline(always)]
    fn evaluate_with(&mut self, simd: impl Simd, ply: usize, board: &Board, turn: Color) -> i32 {
        for side in Color::ALL {
            self.catch_up(simd, ply, side, board);
        }
        let bucket = output_bucket(board.occupied().count());
        let weights = self.network.output_rows(bucket);
        let neurons = [turn, !turn].map(|side| &self.neurons[self.span(ply, side)]);
        let plain = self.network.shape().plain_blocks();
        let mut sum = kernels::screlu_dot(simd, &neurons[0][..plain], weights[0])
            + kernels::screlu_dot(simd, &neurons[1][..plain], weights[1]);
        // Two blocks at a time, since the SIMD registers hold no more for both sides.
        for first in (plain..self.network.blocks).step_by(2) {
            sum += match self.network.blocks - first {
                1 => self.sum_related::<1>(simd, first, neurons, weights, (board, turn)),
                _ => self.sum_related::<2>(simd, first, neurons, weights, (board, turn)),
            };
        }
        self.network.score(bucket, sum)
    }

    /// Adds the relations to `BLOCKS` blocks of neurons, and returns their part of the output. Each
    /// row is added once its input is found, so its load overlaps the search for the next.
    #[inline(always)]
    fn sum_related<const BLOCKS: usize>(
        &self,
        simd: impl Simd,
        first: usize,
        neurons: [&[Block]; 2],
        weights: [&[Block]; 2],
        (board, turn): (&Board, Color),
    ) -> i32 {
        let rows = self.network.relation_rows::<BLOCKS>(first);
        let mut pairs: [_; BLOCKS] =
            std::array::from_fn(|block| Pair::new(simd, neurons.map(|row| &row[first + block])));
        find_relations(
            board,
            turn,
            #[inline(always)]
            |input| {
                for block in 0..BLOCKS {
                    pairs[block].add(simd, [&rows[block][input], &rows[block][input ^ 1]]);
                }
            },
        );
        let mut sum = 0;
        for (block, pair) in (first..).zip(pairs) {
            sum += pair.screlu_dot(simd, weights.map(|row| &row[block]));
        }
        sum
    }

    #[inline(always)]
    fn span(&self, ply: usize, side: Color) -> std::ops::Range<usize> {
        let start = (2 * ply + side as usize) * self.network.blocks;
        start..start + self.network.blocks
    }

    #[inline(always)]
    fn catch_up(&mut self, simd: impl Simd, ply: usize, side: Color, board: &Board) {
        let view = self.steps[ply].views[side];
        let mut known = ply;
        while !self.steps[known].is_computed[side] {
            if known == 0 || self.steps[known - 1].views[side] != view {
                return self.refresh(simd, ply, side, board);
            }
            known -= 1;
        }
        for next in known + 1..ply + 1 {
            self.advance(simd, next, side);
        }
    }

    /// Computes a ply from the one before it.
    #[inline(always)]
    fn advance(&mut self, simd: impl Simd, ply: usize, side: Color) {
        let (before, after) = (self.span(ply - 1, side), self.span(ply, side));
        let (earlier, later) = self.neurons.split_at_mut(after.start);
        let (source, target) = (&earlier[before], &mut later[..self.network.blocks]);
        let step = &mut self.steps[ply];
        step.is_computed[side] = true;
        let Some(changes) = &step.changes else {
            return target.copy_from_slice(source);
        };
        let row = |placed| self.network.row(step.views[side].input(placed));
        let (added, removed) = (row(changes.added), row(changes.removed));
        match (changes.also_added, changes.also_removed) {
            (_, None) => kernels::update(simd, target, source, [added], [removed]),
            (None, Some(victim)) => {
                kernels::update(simd, target, source, [added], [removed, row(victim)]);
            }
            (Some(to), Some(from)) => {
                kernels::update(simd, target, source, [added, row(to)], [removed, row(from)]);
            }
        }
    }

    #[inline(always)]
    fn refresh(&mut self, simd: impl Simd, ply: usize, side: Color, board: &Board) {
        let (view, span) = (self.steps[ply].views[side], self.span(ply, side));
        let cached = &mut self.finny_table[view.index()];
        for piece in Color::ALL.into_iter().flat_map(|color| Role::ALL.map(|role| role.of(color))) {
            let now = board.by_piece(piece);
            for square in now ^ cached.board.by_piece(piece) {
                let row = self.network.row(view.input(Placed { piece, square }));
                let sign = if now.contains(square) { 1 } else { -1 };
                kernels::accumulate(simd, &mut cached.neurons, row, sign);
            }
        }
        cached.board.clone_from(board);
        self.neurons[span].copy_from_slice(&cached.neurons);
        self.steps[ply].is_computed[side] = true;
    }
}
