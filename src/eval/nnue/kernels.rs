//! The network's inner loops, written once for every SIMD level.
//!
//! Those that take a `Simd` must be inlined into the `dispatch!` that gave it.

use bytemuck::{Pod, Zeroable};
use fearless_simd::{Level, dispatch, i32x16, prelude::*, u16x32};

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

/// Every level that this machine has.
#[cfg(test)]
pub fn simd_levels() -> Vec<Level> {
    let best = Level::new();
    #[cfg(target_arch = "x86_64")]
    let lower = [
        best.as_avx2().map(Simd::level),
        best.as_sse4_2().map(Simd::level),
        best.as_sse2().map(Simd::level),
    ];
    #[cfg(not(target_arch = "x86_64"))]
    let lower = [best.as_neon().map(Simd::level)];
    lower.into_iter().flatten().chain([best]).collect()
}

/// Sets `target` to `source` plus the `rows` of some inputs, and less those of others. All but `rows`
/// is for one side and then the other.
///
/// Wrapping is harmless on the way: the weights' limits make the final value fit.
#[inline(always)]
pub fn update<const ADDED: usize, const REMOVED: usize>(
    level: Level,
    (target, source): (&mut [Block], &[Block]),
    rows: &[Block],
    added: [[usize; 2]; ADDED],
    removed: [[usize; 2]; REMOVED],
) {
    dispatch!(level, simd => {
        // Slices of one length need no bounds checks in the loop.
        let blocks = source.len() / 2;
        let (first, second) = target.split_at_mut(blocks);
        let target = [first, &mut second[..blocks]];
        let source = [&source[..blocks], &source[blocks..][..blocks]];
        let (added, removed) = (rows_of(added, rows, blocks), rows_of(removed, rows, blocks));
        for index in 0..blocks {
            for side in 0..2 {
                let mut sum = load(simd, &source[side][index]);
                for row in added {
                    sum += load(simd, &row[side][index]);
                }
                for row in removed {
                    sum -= load(simd, &row[side][index]);
                }
                sum.store_slice(&mut target[side][index].0);
            }
        }
    });
}

/// A loop, since `map` is not always inlined.
#[inline(always)]
fn rows_of<const N: usize>(
    inputs: [[usize; 2]; N],
    rows: &[Block],
    blocks: usize,
) -> [[&[Block]; 2]; N] {
    let mut found = [[rows; 2]; N];
    for (found, [first, second]) in found.iter_mut().zip(inputs) {
        *found = [&rows[first * blocks..][..blocks], &rows[second * blocks..][..blocks]];
    }
    found
}

/// Adds a row to `target`, or with `sign` -1 subtracts it.
#[inline(always)]
pub fn accumulate<S: Simd>(simd: S, target: &mut [Block], row: &[Block], sign: i16) {
    for (target, row) in target.iter_mut().zip(row) {
        (load(simd, target) + load(simd, row) * sign).store_slice(&mut target.0);
    }
}

/// A block of each side, which stays in registers while rows are added.
pub struct Pair<S: Simd>(Lanes<S>, Lanes<S>);

impl<S: Simd> Pair<S> {
    #[inline(always)]
    pub fn new(simd: S, [white, black]: [&Block; 2]) -> Self {
        Self(load(simd, white), load(simd, black))
    }

    /// So many rows are added that they could overflow, so the sums saturate.
    #[inline(always)]
    pub fn add(&mut self, simd: S, [white, black]: [&Block; 2]) {
        self.0 = self.0.saturating_add(load(simd, white));
        self.1 = self.1.saturating_add(load(simd, black));
    }

    #[inline(always)]
    pub fn screlu_dot(&self, simd: S, [white, black]: [&Block; 2]) -> i32x16<S> {
        screlu_products(simd, self.0, white) + screlu_products(simd, self.1, black)
    }
}

/// Both sides' neurons after the squared clipped ReLU (SCReLU), each times its weight, as partial sums.
#[inline(always)]
pub fn screlu_dot<S: Simd>(simd: S, neurons: [&[Block]; 2], weights: [&[Block]; 2]) -> i32x16<S> {
    let mut sums = i32x16::splat(simd, 0);
    let side = |side: usize| neurons[side].iter().zip(weights[side]);
    for (white, black) in side(0).zip(side(1)) {
        sums += screlu_products(simd, load(simd, white.0), white.1)
            + screlu_products(simd, load(simd, black.0), black.1);
    }
    sums
}

#[inline(always)]
fn screlu_products<S: Simd>(simd: S, neurons: Lanes<S>, weights: &Block) -> i32x16<S> {
    let halved = neurons.max(0).min(HIDDEN_ONE).bitcast::<u16x32<S>>() >> SHIFT_BEFORE_SQUARE;
    let squared: Lanes<S> = ((halved * halved) >> SHIFT_AFTER_SQUARE).bitcast();
    squared.pairwise_dot_product(load(simd, weights))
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
