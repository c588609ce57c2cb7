//! Counting the leaves of the move tree.

use super::Position;

/// No position that has a choice of moves can be counted anywhere near this deep.
pub const MAX_DEPTH: u32 = 64;

pub fn count(position: &Position, depth: u32) -> u64 {
    match depth {
        0 => 1,
        1 => position.count_moves() as u64,
        _ => position.legal_moves().iter().map(|&mv| count(&position.after(mv), depth - 1)).sum(),
    }
}
