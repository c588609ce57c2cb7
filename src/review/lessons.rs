//! What a summary may conclude, and from how little.

use super::{
    summary::{ErrorCount, Group},
    tally::Tally,
};

/// A lesson needs all of these.
const FEWEST_GAMES: usize = 3;
const FEWEST_MOVES: usize = 30;
const FEWEST_ERRORS: usize = 5;
/// In standard errors. It is more than the usual two, since some twenty groups are compared.
const CLEAR_DIFFERENCE: f64 = 2.5;

pub fn commonest_error(errors: &[ErrorCount]) -> Option<String> {
    let (&ErrorCount { name, games, moves, .. }, others) = errors.split_first()?;
    let is_ahead = others.iter().all(|other| other.moves < moves);
    (is_ahead && games >= FEWEST_GAMES && moves >= FEWEST_ERRORS).then(|| {
        format!("Of the errors with a plain cause, the commonest is {name}: {moves} times, in {games} games.")
    })
}

/// The candidate in which mistakes and blunders are most clearly commoner than in the rest of `all`.
pub fn weak_spot(
    candidates: &[Group],
    all: &[Group],
    phrase: fn(&str) -> String,
) -> Option<String> {
    let sum = |count: fn(&Tally) -> usize| all.iter().map(|(_, tally)| count(tally)).sum::<usize>();
    let (all_errors, all_moves) = (sum(Tally::serious), sum(|tally| tally.moves));
    let lesson = |(name, tally): &Group| {
        let (errors, moves) = (tally.serious(), tally.moves);
        let (other_errors, other_moves) = (all_errors - errors, all_moves - moves);
        let [here, elsewhere, overall] =
            [(errors, moves), (other_errors, other_moves), (all_errors, all_moves)]
                .map(|(errors, moves)| errors as f64 / moves as f64);
        // The z-test for two proportions.
        let variance = overall * (1.0 - overall) * (1.0 / moves as f64 + 1.0 / other_moves as f64);
        let z = (here - elsewhere) / variance.sqrt();
        let is_enough = tally.games >= FEWEST_GAMES
            && errors >= FEWEST_ERRORS
            && moves.min(other_moves) >= FEWEST_MOVES;
        let words = format!(
            "{}, {:.0}% of the moves are mistakes or blunders ({errors} of {moves}), against {:.0}% otherwise.",
            phrase(name),
            100.0 * here,
            100.0 * elsewhere,
        );
        (is_enough && z >= CLEAR_DIFFERENCE).then_some((z, words))
    };
    candidates.iter().filter_map(lesson).max_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, words)| words)
}
