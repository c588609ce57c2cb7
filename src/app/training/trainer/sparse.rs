//! The first layer's sums in sixteen-bit integers: of weights on the way forwards, and of slopes on
//! the way back. They are nearly all of the trainer's work, and floats would double it.

use std::alloc::{Layout, handle_alloc_error};

use bytemuck::{Pod, Zeroable};
use fearless_simd::{f32x16, i16x32, i32x16, prelude::*};

use super::{batch::Example, slab::Halves};
use crate::{eval::nnue::LANES, memory::Table};

/// Slabs go through this layer in twos, which halves the cost of finding the rows.
pub const SLABS: usize = 2;

/// A tile of integers. Its first half is in the words' low bits, and its second in the high, so
/// that packing needs no shuffle.
#[derive(Clone, Copy, PartialEq, Pod, Zeroable)]
#[repr(C, align(64))]
pub struct Packed([i32; LANES / 2]);

impl Packed {
    /// Rounds numbers that fit sixteen bits.
    #[inline(always)]
    pub fn of<S: Simd>([low, high]: Halves<S>) -> Self {
        // Floats of this size are whole, so the low bits of the sum are the rounded number.
        const WHOLE: f32 = (3 << 22) as f32;
        let (low, high): (i32x16<S>, i32x16<S>) =
            ((low + WHOLE).bitcast(), (high + WHOLE).bitcast());
        Self((low & 0xffff | high << 16).to_array())
    }

    #[inline(always)]
    pub fn floats<S: Simd>(&self, simd: S) -> Halves<S> {
        let words = i32x16::load_array_ref(simd, &self.0);
        [(words << 16 >> 16).to_float::<f32x16<S>>(), (words >> 16).to_float()]
    }

    #[inline(always)]
    pub fn is_zero(&self) -> bool {
        self.0.iter().fold(0, |bits, word| bits | word) == 0
    }

    #[inline(always)]
    fn load<S: Simd>(&self, simd: S) -> i16x32<S> {
        i32x16::load_array_ref(simd, &self.0).bitcast()
    }

    #[inline(always)]
    fn store<S: Simd>(&mut self, lanes: i16x32<S>) {
        lanes.bitcast::<i32x16<S>>().store_array(&mut self.0);
    }
}

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C, align(128))]
pub struct Row(pub [Packed; SLABS]);

type Sums<S> = [i16x32<S>; SLABS];

impl Row {
    #[inline(always)]
    fn load<S: Simd>(&self, simd: S) -> Sums<S> {
        [self.0[0].load(simd), self.0[1].load(simd)]
    }

    #[inline(always)]
    fn plus<S: Simd>(&self, simd: S, terms: Sums<S>) -> Sums<S> {
        let [first, second] = self.load(simd);
        [first.saturating_add(terms[0]), second.saturating_add(terms[1])]
    }

    #[inline(always)]
    fn add<S: Simd>(&mut self, simd: S, terms: Sums<S>) {
        let [first, second] = self.plus(simd, terms);
        self.0[0].store(first);
        self.0[1].store(second);
    }
}

/// As a `Vec` would, it ends the program if memory is short.
pub fn table<T: Zeroable>(count: usize) -> Table<T> {
    Table::zeroed(count).unwrap_or_else(|_| handle_alloc_error(Layout::new::<T>()))
}

/// Weights or their gradients, for some slabs side by side. What a slab lacks is zero.
pub struct SparseLayer {
    /// A row for each input, and then the biases.
    pub men: Vec<Row>,
    /// Empty unless one of the slabs sees relations.
    pub relations: Table<Row>,
}

impl SparseLayer {
    pub fn zeroed(men: usize, relations: usize) -> Self {
        Self { men: vec![Row::zeroed(); men], relations: table(relations) }
    }

    /// Sets the `neurons` of the side to move and of the other to their sums, from 0 to `limit`.
    #[inline(always)]
    pub fn sum<S: Simd>(&self, simd: S, example: &Example, limit: i16, neurons: &mut [Row; 2]) {
        let (men, relations) = (&self.men[..], &self.relations[..]);
        let mut sums = [men[men.len() - 1].load(simd); 2];
        for &[ours, theirs] in example.men {
            sums[0] = men[usize::from(ours)].plus(simd, sums[0]);
            sums[1] = men[usize::from(theirs)].plus(simd, sums[1]);
        }
        for &input in if relations.is_empty() { &[] } else { example.relations } {
            sums[0] = relations[usize::from(input)].plus(simd, sums[0]);
            sums[1] = relations[usize::from(input ^ 1)].plus(simd, sums[1]);
        }
        for (neurons, [first, second]) in neurons.iter_mut().zip(sums) {
            neurons.0[0].store(first.max(0).min(limit));
            neurons.0[1].store(second.max(0).min(limit));
        }
    }

    /// Adds each side's `slopes` to all the rows that [`Self::sum`] reads for it.
    #[inline(always)]
    pub fn scatter<S: Simd>(&mut self, simd: S, example: &Example, slopes: &[Row; 2]) {
        let (men, relations) = (&mut self.men[..], &mut self.relations[..]);
        let slopes = [slopes[0].load(simd), slopes[1].load(simd)];
        for &[ours, theirs] in example.men {
            men[usize::from(ours)].add(simd, slopes[0]);
            men[usize::from(theirs)].add(simd, slopes[1]);
        }
        for &input in if relations.is_empty() { &[] } else { example.relations } {
            relations[usize::from(input)].add(simd, slopes[0]);
            relations[usize::from(input ^ 1)].add(simd, slopes[1]);
        }
        men[men.len() - 1].add(simd, slopes[0]);
        men[men.len() - 1].add(simd, slopes[1]);
    }
}
