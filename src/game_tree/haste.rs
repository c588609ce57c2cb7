//! Where all wins are worth the same, a search keeps the first that it finds. This finds the fastest.

use super::searches::{Payoffs, pays_more};

/// Gives max^n the same values, but among equal lines a winner takes the shortest and a loser the
/// longest. Alpha-beta could not do that, since it proves only that a later move is no better.
pub fn pays_more_or_sooner<Move>(mover: usize, new: &Payoffs<Move>, old: &Payoffs<Move>) -> bool {
    let plies_saved = old.reversed_line.len() as i32 - new.reversed_line.len() as i32;
    pays_more(mover, new, old)
        || (new.value == old.value && plies_saved * new.value[mover].signum() > 0)
}
