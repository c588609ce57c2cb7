//! Memory: large tables, with the engine's only unsafe code to speed them up, and the call stack.

#![allow(unsafe_code)]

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
    #[cfg(not(target_arch = "x86_64"))]
    let _ = value;
}

pub fn zeroed_box<T: bytemuck::Zeroable>() -> Result<Box<T>, OutOfMemory> {
    bytemuck::try_zeroed_box().map_err(|()| OutOfMemory)
}

/// An empty vector with room for exactly `count` items.
pub fn large_table<T>(count: usize) -> Result<Vec<T>, OutOfMemory> {
    let mut table = Vec::new();
    table.try_reserve_exact(count).map_err(|_| OutOfMemory)?;
    prefer_huge_pages(table.spare_capacity_mut());
    Ok(table)
}

/// Asks Linux to back untouched memory with huge pages, which spares most TLB misses.
fn prefer_huge_pages<T>(memory: &mut [T]) {
    #[cfg(target_os = "linux")]
    {
        const HUGE_PAGE: usize = 2 << 20;
        let start = memory.as_mut_ptr().cast::<u8>();
        let skipped = start.align_offset(HUGE_PAGE);
        let length = size_of_val(memory).saturating_sub(skipped) / HUGE_PAGE * HUGE_PAGE;
        if length > 0 {
            // SAFETY: the range lies inside `memory`, and this advice leaves its contents alone.
            unsafe { libc::madvise(start.add(skipped).cast(), length, libc::MADV_HUGEPAGE) };
        }
    }
    #[cfg(not(target_os = "linux"))]
    let _ = memory;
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
