//! The NNUE accumulators: the hidden layer along the line being searched, updated with each move.
//! The relations (threat inputs) are not kept, but added at each evaluation.

use std::sync::Arc;

use bytemuck::Zeroable;
use fearless_simd::{Level, dispatch, i32x16, prelude::*};
use shakmaty::{Board, ByColor, Color, Role};

use super::{
    Network, View, find_relations,
    kernels::{self, Block, Pair},
    output_bucket,
};
use crate::chess::{Changes, Placed};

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
    /// For each ply.
    views: Vec<ByColor<View>>,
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
            views: vec![ByColor::default(); plies],
            neurons: vec![Block::zeroed(); 2 * plies * network.blocks],
            finny_table: vec![empty; network.shape().inputs.views()],
            network,
        }
    }

    pub fn set_root(&mut self, board: &Board) {
        for side in Color::ALL {
            self.refresh(0, side, board);
        }
    }

    /// Computes the ply after `ply`, to which a move with these `changes` leads.
    #[inline(always)]
    pub fn advance(&mut self, ply: usize, changes: &Changes, board: &Board) {
        self.views[ply + 1] = self.views[ply];
        let (network, views) = (&*self.network, &self.views[ply]);
        let (before, after) =
            self.neurons[2 * ply * network.blocks..].split_at_mut(2 * network.blocks);
        let inputs = |placed| [views.black.input(placed), views.white.input(placed)];
        let (added, removed) = (inputs(changes.added), inputs(changes.removed));
        match (changes.also_added, changes.also_removed) {
            (_, None) => kernels::update(
                self.level,
                (after, before),
                network.hidden_rows(),
                [added],
                [removed],
            ),
            (None, Some(victim)) => {
                kernels::update(
                    self.level,
                    (after, before),
                    network.hidden_rows(),
                    [added],
                    [removed, inputs(victim)],
                );
            }
            (Some(to), Some(from)) => {
                kernels::update(
                    self.level,
                    (after, before),
                    network.hidden_rows(),
                    [added, inputs(to)],
                    [removed, inputs(from)],
                );
            }
        }
        let Placed { piece, square } = changes.added;
        if piece.role == Role::King
            && network.shape().inputs.view(piece.color, square) != views[piece.color]
        {
            self.refresh(ply + 1, piece.color, board);
        }
    }

    /// The same for a null move.
    pub fn pass(&mut self, ply: usize) {
        let both_sides = 2 * self.network.blocks;
        self.views[ply + 1] = self.views[ply];
        self.neurons.copy_within(ply * both_sides..(ply + 1) * both_sides, (ply + 1) * both_sides);
    }

    /// The score for `turn` of the board that has been reached at `ply`.
    pub fn evaluate(&self, ply: usize, board: &Board, turn: Color) -> i32 {
        dispatch!(self.level, simd => self.evaluate_with(simd, ply, board, turn))
    }

    #[inline(always)]
    fn evaluate_with(&self, simd: impl Simd, ply: usize, board: &Board, turn: Color) -> i32 {
        let (blocks, plain) = (self.network.blocks, self.network.shape().plain_blocks());
        let bucket = output_bucket(board.occupied().count());
        let weights =
            [Color::White, Color::Black].map(|side| self.network.output_row(bucket, side != turn));
        let neurons = [Color::White, Color::Black].map(|side| &self.neurons[self.span(ply, side)]);
        let mut sum = kernels::screlu_dot(simd, neurons.map(|row| &row[..plain]), weights);
        // Two blocks at a time, since the SIMD registers hold no more for both sides.
        for first in (plain..blocks).step_by(2) {
            sum += match blocks - first {
                1 => self.sum_related::<_, 1>(simd, first, neurons, weights, board),
                _ => self.sum_related::<_, 2>(simd, first, neurons, weights, board),
            };
        }
        self.network.score(bucket, sum.reduce_sum())
    }

    /// Adds the relations to `BLOCKS` blocks of neurons, and returns their part of the output. Each
    /// row is added once its input is found, so its load overlaps the search for the next.
    #[inline(always)]
    fn sum_related<S: Simd, const BLOCKS: usize>(
        &self,
        simd: S,
        first: usize,
        neurons: [&[Block]; 2],
        weights: [&[Block]; 2],
        board: &Board,
    ) -> i32x16<S> {
        let rows = self.network.relation_rows::<BLOCKS>(first);
        let mut pairs: [_; BLOCKS] =
            std::array::from_fn(|block| Pair::new(simd, neurons.map(|row| &row[first + block])));
        find_relations(
            simd,
            board,
            #[inline(always)]
            |input| {
                for block in 0..BLOCKS {
                    pairs[block].add(simd, [input, input ^ 1].map(|input| &rows[block][input]));
                }
            },
        );
        let mut sum = i32x16::splat(simd, 0);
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

    /// For a side whose king has come to see the board in another way.
    #[inline(never)]
    fn refresh(&mut self, ply: usize, side: Color, board: &Board) {
        let view = self.network.shape().inputs.view(side, board.king_of(side).expect("a king"));
        let span = self.span(ply, side);
        let cached = &mut self.finny_table[view.index()];
        dispatch!(self.level, simd => for color in Color::ALL {
            for piece in Role::ALL.map(|role| role.of(color)) {
                let now = board.by_piece(piece);
                for square in now ^ cached.board.by_piece(piece) {
                    let row = self.network.row(view.input(Placed { piece, square }));
                    let sign = if now.contains(square) { 1 } else { -1 };
                    kernels::accumulate(simd, &mut cached.neurons, row, sign);
                }
            }
        });
        cached.board.clone_from(board);
        self.neurons[span].copy_from_slice(&cached.neurons);
        self.views[ply][side] = view;
    }
}
