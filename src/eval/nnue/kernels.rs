//! The network's inner loops, written once for every SIMD level.
//!
//! Callers choose the level with `dispatch!`, and must be inlined into it.

use bytemuck::{Pod, Zeroable};
use fearless_simd::prelude::*;

/// Widths are multiples of this: the sixteen-bit lanes of the widest vector register.
pub const LANES: usize = 32;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Pod, Zeroable)]
#[repr(C, align(64))]
pub struct Block(pub [i16; LANES]);

/// What 1.0 is stored as in the hidden layer.
pub const HIDDEN_ONE: i16 = 510;
/// Halving before squaring keeps the square within sixteen bits.
const SHIFT_BEFORE_SQUARE: u32 = 1;
/// Leaves room in 32 bits for the sum of products.
const SHIFT_AFTER_SQUARE: u32 = 5;
/// What 1.0 is after the activation.
pub const ACTIVATION_ONE: f32 =
    ((HIDDEN_ONE >> SHIFT_BEFORE_SQUARE) as i32).pow(2) as f32 / (1 << SHIFT_AFTER_SQUARE) as f32;

/// The name of the best level that this processor has.
pub fn simd_level() -> &'static str {
    let level = fearless_simd::Level::new();
    #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
    let levels = [
        (level.as_avx512().is_some(), "AVX-512"),
        (level.as_avx2().is_some(), "AVX2"),
        (level.as_sse4_2().is_some(), "SSE4.2"),
        (level.as_sse2().is_some(), "SSE2"),
    ];
    #[cfg(target_arch = "aarch64")]
    let levels = [(level.as_neon().is_some(), "NEON")];
    #[cfg(not(any(target_arch = "x86", target_arch = "x86_64", target_arch = "aarch64")))]
    let levels = [(!level.is_fallback(), "SIMD")];
    levels.into_iter().find(|&(is_there, _)| is_there).map_or("no SIMD", |(_, name)| name)
}

/// Sets `target` to `source` plus some rows and less others.
///
/// Wrapping is harmless on the way: the weights' limits make the final value fit.
#[inline(always)]
pub fn update<S: Simd, const ADDED: usize, const REMOVED: usize>(
    simd: S,
    target: &mut [Block],
    source: &[Block],
    added: [&[Block]; ADDED],
    removed: [&[Block]; REMOVED],
) {
    for (index, (target, source)) in target.iter_mut().zip(source).enumerate() {
        let mut sum = load(simd, source);
        for row in added {
            sum += load(simd, &row[index]);
        }
        for row in removed {
            sum -= load(simd, &row[index]);
        }
        sum.store_slice(&mut target.0);
    }
}

/// Adds a row to `target`, or with `sign` -1 subtracts it.
#[inline(always)]
pub fn accumulate<S: Simd>(simd: S, target: &mut [Block], row: &[Block], sign: i16) {
    for (target, row) in target.iter_mut().zip(row) {
        (load(simd, target) + load(simd, row) * sign).store_slice(&mut target.0);
    }
}

/// A block of each side, the side to move's first, that stays in registers while rows are added.
pub struct Pair<S: Simd>(Lanes<S>, Lanes<S>);

impl<S: Simd> Pair<S> {
    #[inline(always)]
    pub fn new(simd: S, [ours, theirs]: [&Block; 2]) -> Self {
        Self(load(simd, ours), load(simd, theirs))
    }

    /// So many rows are added that they could overflow, so the sums saturate.
    #[inline(always)]
    pub fn add(&mut self, simd: S, [ours, theirs]: [&Block; 2]) {
        self.0 = self.0.saturating_add(load(simd, ours));
        self.1 = self.1.saturating_add(load(simd, theirs));
    }

    #[inline(always)]
    pub fn screlu_dot(&self, simd: S, [ours, theirs]: [&Block; 2]) -> i32 {
        screlu_dot(simd, &[Block(self.0.into()), Block(self.1.into())], &[*ours, *theirs])
    }
}

/// The sum of the neurons after the squared clipped ReLU (SCReLU), each times its weight.
#[inline(always)]
pub fn screlu_dot<S: Simd>(simd: S, neurons: &[Block], weights: &[Block]) -> i32 {
    let mut sums = fearless_simd::i32x16::splat(simd, 0);
    for (neurons, weights) in neurons.iter().zip(weights) {
        let clipped = load(simd, neurons).max(0).min(HIDDEN_ONE);
        let halved = clipped.bitcast::<fearless_simd::u16x32<S>>() >> SHIFT_BEFORE_SQUARE;
        let squared: Lanes<S> = ((halved * halved) >> SHIFT_AFTER_SQUARE).bitcast();
        sums += squared.pairwise_dot_product(load(simd, weights));
    }
    sums.reduce_sum()
}

/// One block: a single AVX-512 register, or two to four narrower ones.
type Lanes<S> = fearless_simd::i16x32<S>;

#[inline(always)]
fn load<S: Simd>(simd: S, block: &Block) -> Lanes<S> {
    Lanes::load_array_ref(simd, &block.0)
}

/// The definition that every level of [`screlu_dot`] must equal, with checked arithmetic.
#[cfg(test)]
pub fn scalar_screlu_dot(neurons: &[i16], weights: &[i16]) -> i32 {
    let term = |(&neuron, &weight): (&i16, &i16)| {
        let halved = i32::from(neuron.clamp(0, HIDDEN_ONE)) >> SHIFT_BEFORE_SQUARE;
        ((halved * halved) >> SHIFT_AFTER_SQUARE) * i32::from(weight)
    };
    neurons.iter().zip(weights).map(term).fold(0, i32::strict_add)
}
