//! Memory: large tables, with the engine's only unsafe code to speed them up, and the call stack.

#![allow(unsafe_code)]

use std::{
    alloc::{Layout, alloc, dealloc},
    ops::{Deref, DerefMut},
    ptr::NonNull,
};

use bytemuck::Zeroable;

#[derive(Debug, thiserror::Error)]
#[error("there is not enough memory")]
pub struct OutOfMemory;

#[inline(always)]
pub fn prefetch<T>(value: &T) {
    #[cfg(target_arch = "x86_64")]
    // SAFETY: every x86-64 processor has SSE, and a prefetch changes no visible state.
    unsafe {
        use std::arch::x86_64::{_MM_HINT_T0, _mm_prefetch};
        _mm_prefetch::<_MM_HINT_T0>(std::ptr::from_ref(value).cast());
    }
    #[cfg(target_arch = "aarch64")]
    // SAFETY: a prefetch changes no visible state.
    unsafe {
        std::arch::asm!("prfm pldl1keep, [{}]", in(reg) value, options(readonly, nostack, preserves_flags));
    }
    #[cfg(not(any(target_arch = "x86_64", target_arch = "aarch64")))]
    let _ = value;
}

pub fn zeroed_box<T: Zeroable>() -> Result<Box<T>, OutOfMemory> {
    bytemuck::try_zeroed_box().map_err(|()| OutOfMemory)
}

/// On Linux, a table of half this size or more lies on huge pages, which spares most TLB misses.
const HUGE_PAGE: usize = 2 << 20;
/// Processors fetch cache lines in aligned pairs.
const LINE_PAIR: usize = 128;

/// A boxed slice that is laid out for quick access at random.
pub struct Table<T: Zeroable> {
    items: NonNull<[T]>,
    layout: Layout,
}

// SAFETY: it owns its items, as a box does.
unsafe impl<T: Zeroable + Send> Send for Table<T> {}
// SAFETY: the same.
unsafe impl<T: Zeroable + Sync> Sync for Table<T> {}

impl<T: Zeroable> Table<T> {
    pub fn zeroed(count: usize) -> Result<Self, OutOfMemory> {
        Self::zeroed_after(count, || ())
    }

    /// Calls `make_room` once the memory is granted, but before it is touched.
    pub fn zeroed_after(count: usize, make_room: impl FnOnce()) -> Result<Self, OutOfMemory> {
        const { assert!(!std::mem::needs_drop::<T>() && size_of::<T>() > 0) };
        let bare = Layout::array::<T>(count.max(1)).map_err(|_| OutOfMemory)?;
        let is_huge = cfg!(target_os = "linux") && 2 * bare.size() >= HUGE_PAGE;
        let aligned = bare.align_to(if is_huge { HUGE_PAGE } else { LINE_PAIR });
        let layout = aligned.map_err(|_| OutOfMemory)?.pad_to_align();
        // SAFETY: the layout has room for at least one item, so its size is not zero.
        let start = NonNull::new(unsafe { alloc(layout) }).ok_or(OutOfMemory)?;
        make_room();
        #[cfg(target_os = "linux")]
        if is_huge {
            // SAFETY: the range is this allocation, and the advice leaves its contents alone.
            unsafe { libc::madvise(start.as_ptr().cast(), layout.size(), libc::MADV_HUGEPAGE) };
        }
        // SAFETY: there is room for `count` items, and zeros are a valid `T`.
        unsafe { start.cast::<T>().write_bytes(0, count) };
        Ok(Self { items: NonNull::slice_from_raw_parts(start.cast(), count), layout })
    }
}

impl<T: Zeroable> Deref for Table<T> {
    type Target = [T];

    #[inline(always)]
    fn deref(&self) -> &[T] {
        // SAFETY: the items are initialised, and live as long as the table.
        unsafe { self.items.as_ref() }
    }
}

impl<T: Zeroable> DerefMut for Table<T> {
    #[inline(always)]
    fn deref_mut(&mut self) -> &mut [T] {
        // SAFETY: as for `deref`, and the table is borrowed alone.
        unsafe { self.items.as_mut() }
    }
}

impl<T: Zeroable> Drop for Table<T> {
    fn drop(&mut self) {
        // SAFETY: it was allocated with this layout.
        unsafe { dealloc(self.items.as_ptr().cast(), self.layout) };
    }
}

/// Tells Linux that a part of the program's file need not stay resident.
///
/// # Safety
///
/// Nothing may read `bytes` afterwards, since in a self-extracting program they would be zeros.
pub unsafe fn release(bytes: &'static [u8]) {
    #[cfg(target_os = "linux")]
    {
        const LARGEST_PAGE: usize = 64 << 10;
        let skipped = bytes.as_ptr().align_offset(LARGEST_PAGE).min(bytes.len());
        let pages = bytes[skipped..].as_chunks::<LARGEST_PAGE>().0;
        // SAFETY: the range lies inside `bytes`, which the caller has done with.
        unsafe {
            libc::madvise(pages.as_ptr().cast_mut().cast(), size_of_val(pages), libc::MADV_DONTNEED)
        };
    }
    #[cfg(not(target_os = "linux"))]
    let _ = bytes;
}

/// Windows gives a program's first thread 1 MiB. The longest line fits this much in an optimised
/// build. In any other the frames are six times as large, and lines end sooner.
const ALLOWED_BYTES: usize = 600 << 10;

/// Where on the call stack a search began. It keeps the search within the stack of its caller's thread.
#[derive(Clone, Copy)]
pub struct StackMark(usize);

impl StackMark {
    #[inline(always)]
    pub fn here() -> Self {
        let local = 0_u8;
        Self((&raw const local).addr())
    }

    #[inline(always)]
    pub fn is_far_behind(self) -> bool {
        self.0.abs_diff(Self::here().0) > ALLOWED_BYTES
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_table_of_any_size_is_aligned_and_zeroed() {
        for count in [0, 1, 1000, HUGE_PAGE / 4 + 1].repeat(2) {
            let mut table = Table::<u32>::zeroed(count).unwrap();
            assert_eq!((table.len(), table.as_ptr().addr() % LINE_PAIR), (count, 0));
            assert!(table.iter().all(|&item| item == 0));
            table.fill(u32::MAX);
        }
    }

    #[test]
    fn no_room_is_made_for_a_table_that_is_refused() {
        for count in [usize::MAX, isize::MAX as usize, 1 << (usize::BITS - 2)] {
            let mut is_made = false;
            // An allocation that nothing uses may be optimised away, and then cannot fail.
            let table = std::hint::black_box(Table::<u8>::zeroed_after(count, || is_made = true));
            assert!(table.is_err() && !is_made);
        }
    }
}
