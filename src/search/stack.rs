//! Keeps a search within the stack of whichever thread calls it.

/// Windows gives a program's first thread 1 MiB. The longest line fits this much in an optimised
/// build. In any other the frames are six times as large, and lines end sooner.
const ALLOWED_BYTES: usize = 600 << 10;

/// The place on the stack at which a search began.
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
