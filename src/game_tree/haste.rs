//! Where all wins are worth the same, a search keeps the first that it finds. This finds the fastest.

use super::{
    Game,
    searches::{Best, Searched, expand},
    watch::Watcher,
};

/// Max^n with the same values, but among equal lines a winner takes the shortest and a loser the
/// longest. Alpha-beta could not do that, since it proves only that a later move is no better.
pub fn hurried_node<G: Game, W: Watcher<G>>(
    game: &G,
    depth: u32,
    watcher: &mut W,
) -> Searched<Vec<i32>, G, W> {
    let (mut best, mover): (Option<Best<Vec<i32>, _>>, _) = (None, game.player());
    for mv in expand(game, depth, None, watcher)? {
        let child = hurried_node(&game.play(&mv), depth - 1, watcher)?.reached_by(mv);
        let is_better = |best: &Best<Vec<i32>, G::Move>| {
            let plies_saved = best.reversed_line.len() as i32 - child.reversed_line.len() as i32;
            child.value[mover] > best.value[mover]
                || (child.value == best.value && plies_saved * child.value[mover].signum() > 0)
        };
        if best.as_ref().is_none_or(is_better) {
            best = Some(child);
        }
    }
    let utilities = || (0..game.players()).map(|player| game.utility(player)).collect();
    let best = best.unwrap_or_else(|| Best::leaf(utilities()));
    watcher.leave(&best.value);
    Ok(best)
}
