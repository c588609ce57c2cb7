//! Samples unpacked into the network's inputs.

use fearless_simd::{Level, dispatch};
use rayon::prelude::*;

use super::sample::Sample;
use crate::eval::nnue::{MAX_ACTIVE, MAX_ACTIVE_RELATIONS, Shape, find_relations, output_bucket};

/// So many samples are unpacked together, on one thread.
pub const CHUNK: usize = 256;

/// A sample as a network takes it.
pub struct Example<'a> {
    /// Each man's input for the side to move, and for the other.
    pub men: &'a [[u16; 2]],
    /// For the side to move. For the other, the lowest bit is inverted.
    pub relations: &'a [u16],
    /// The expected result, from 0 to 1, that the network should give.
    pub target: f32,
}

impl Example<'_> {
    #[inline(always)]
    pub fn bucket(&self) -> usize {
        output_bucket(self.men.len())
    }
}

/// Examples, with nothing between them.
#[derive(Default)]
pub struct Chunk {
    men: Vec<[u16; 2]>,
    relations: Vec<u16>,
    /// How many of each an example has, and its target.
    headers: Vec<(u8, u8, f32)>,
}

impl Chunk {
    pub fn of(samples: &[Sample], shape: &Shape) -> Self {
        let mut chunk = Self::default();
        chunk.refill(samples, shape);
        chunk
    }

    fn refill(&mut self, samples: &[Sample], shape: &Shape) {
        let Self { men, relations, headers } = self;
        men.clear();
        relations.clear();
        headers.clear();
        let (mut seen, mut found) = ([[0; 2]; MAX_ACTIVE], [0; MAX_ACTIVE_RELATIONS]);
        dispatch!(Level::new(), simd => for sample in samples {
            let (views, mut man_count, mut count) = (sample.views(&shape.inputs), 0, 0_u8);
            let board = sample.board(#[inline(always)] |man| {
                seen[man_count] = [views[0].input(man) as u16, views[1].input(man) as u16];
                man_count += 1;
            });
            men.extend_from_slice(&seen[..man_count]);
            if shape.related() > 0 {
                find_relations(simd, &board, #[inline(always)] |input| {
                    (found[usize::from(count)], count) = (input as u16, count + 1);
                });
            }
            relations.extend_from_slice(&found[..count.into()]);
            headers.push((man_count as u8, count, sample.target()));
        });
    }

    #[inline(always)]
    pub fn examples(&self) -> impl Iterator<Item = Example<'_>> {
        let (mut men, mut relations) = (&self.men[..], &self.relations[..]);
        self.headers.iter().map(move |&(man_count, count, target)| Example {
            men: men.split_off(..man_count.into()).expect("its men"),
            relations: relations.split_off(..count.into()).expect("its relations"),
            target,
        })
    }
}

/// What one step learns from. It does not depend on the weights, so it can be made ahead.
#[derive(Default)]
pub struct Batch {
    pub size: usize,
    pub chunks: Vec<Chunk>,
}

impl Batch {
    pub fn refill(&mut self, samples: &[Sample], shape: &Shape) {
        // The order within a batch is free, and this one suits the cache and the branch predictor.
        let likenesses = samples.iter().map(|sample| u32::from(sample.likeness(&shape.inputs)));
        let mut order =
            Vec::from_iter(likenesses.zip(0..).map(|(likeness, index)| likeness << 16 | index));
        order.sort_unstable();
        let samples = Vec::from_iter(order.iter().map(|&key| samples[usize::from(key as u16)]));
        self.size = samples.len();
        self.chunks.resize_with(samples.len().div_ceil(CHUNK), Chunk::default);
        (self.chunks.par_iter_mut().zip(samples.par_chunks(CHUNK)))
            .for_each(|(chunk, samples)| chunk.refill(samples, shape));
    }

    pub fn examples(&self) -> impl Iterator<Item = Example<'_>> {
        self.chunks.iter().flat_map(Chunk::examples)
    }
}
