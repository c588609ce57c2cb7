//! Picks games by their numbers or by a player.

use std::ops::RangeInclusive;

use anyhow::{Result, bail};
use shakmaty::Color;

use crate::{
    app::args::PgnFiles,
    formats::{Entry, pgn::Tags},
    text::excerpt,
};

#[derive(clap::Args)]
pub struct GameChoice {
    /// Only the games with these numbers in each file, such as 1,4-6,20-
    #[arg(long, alias = "game", value_name = "NUMBERS", value_delimiter = ',', value_parser = range)]
    games: Vec<RangeInclusive<u64>>,
    /// Only the games of the player whose name has these words, in any letter case, and a summary of them
    #[arg(long, value_name = "NAME")]
    pub player: Option<String>,
}

fn range(text: &str) -> Result<RangeInclusive<u64>, &'static str> {
    let number = |text: &str| text.trim().parse().ok().filter(|&number| number > 0);
    let (first, last) = text.split_once('-').unwrap_or((text, text));
    let last = if last.is_empty() { Some(u64::MAX) } else { number(last) };
    (number(first).zip(last).map(|(first, last)| first..=last).filter(|range| !range.is_empty()))
        .ok_or("it must be a number from 1 up, or a range such as 4-6")
}

impl GameChoice {
    /// A game whose tags are in doubt may be the player's.
    pub fn includes(&self, entry: &Entry) -> bool {
        (self.games.is_empty() || self.games.iter().any(|range| range.contains(&entry.number)))
            && (self.player.is_none()
                || entry.sound_tags().is_none_or(|tags| self.side(tags).is_some()))
    }

    /// Whether no game from this one on is wanted.
    pub fn is_past(&self, number: u64) -> bool {
        self.games.iter().map(|range| *range.end()).max().is_some_and(|last| number > last)
    }

    pub fn check_numbers(&self, games: u64) -> Result<()> {
        match self.games.iter().map(RangeInclusive::start).find(|&&first| first > games) {
            Some(number) => bail!("there is no game {number}: the files hold {games}"),
            None => Ok(()),
        }
    }

    pub fn lack_of_player(&self, name: &str, files: &PgnFiles) -> String {
        match self.games[..] {
            [] => files.lack_of_player(name),
            _ => format!("no game with these numbers is by {}", excerpt(name)),
        }
    }

    /// The side that the chosen player has.
    pub fn side(&self, tags: &Tags) -> Option<Color> {
        let wanted = self.player.as_deref()?;
        [Color::White, Color::Black]
            .into_iter()
            .find(|&color| tags.player(color).is_some_and(|name| is_called(name, wanted)))
    }
}

fn is_called(name: &str, wanted: &str) -> bool {
    let words = |text: &str| -> Vec<String> {
        text.split([' ', ',', '.']).filter(|word| !word.is_empty()).map(str::to_lowercase).collect()
    };
    let (name, wanted) = (words(name), words(wanted));
    !wanted.is_empty() && wanted.iter().all(|word| name.contains(word))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_name_is_matched_by_whole_words_in_any_order() {
        let matches = |wanted| is_called("Morphy, Paul", wanted);
        assert_eq!(
            ["morphy", "Paul Morphy", "Morph", "Alonzo Morphy", ""].map(matches),
            [true, true, false, false, false]
        );
    }

    #[test]
    fn numbers_count_from_one() {
        let expected = [Some(3..=3), Some(4..=6), Some(20..=u64::MAX), None, None, None];
        assert_eq!(["3", "4-6", "20-", "0", "6-4", ""].map(|text| range(text).ok()), expected);
    }
}
