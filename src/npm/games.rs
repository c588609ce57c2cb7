//! Reads and reviews the games of the input. Each message is a [`News`] in JSON.

use std::{io::BufReader, ops::ControlFlow};

use serde::Serialize;
use shakmaty::Color;

use super::host;
use crate::{
    Handle,
    formats::{Entry, TextLines, html, pgn::PgnGame, read_entries},
    review::{self, DEFAULT_LIMITS, Probe},
};

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
enum News {
    /// What could not be read.
    Fault(String),
    Pgn(String),
    /// `searches` grows as verdicts are checked.
    Progress {
        game: usize,
        games: usize,
        searched: usize,
        searches: usize,
    },
    Page(String),
}

impl News {
    fn send(self) {
        host::send(&serde_json::to_string(&self).expect("all keys are strings"));
    }
}

fn read(takes_positions: bool) -> Vec<PgnGame> {
    let (mut lines, mut games) = (TextLines::new(BufReader::new(host::Input)), Vec::new());
    let refusal = read_entries(&mut lines, None, &mut 0, |entry: Entry| {
        if entry.is_position() && !takes_positions {
            return ControlFlow::Break("it holds positions, not games".to_owned());
        }
        let mut faults = Vec::new();
        match entry.read(&mut faults) {
            Ok(game) => games.push(game),
            Err(fault) => faults.push(fault),
        }
        faults.iter().for_each(|fault| News::Fault(fault.to_string()).send());
        ControlFlow::Continue(())
    });
    let failure = refusal.break_value().or(lines.finish().err().map(|error| error.to_string()));
    failure.into_iter().for_each(|failure| News::Fault(failure).send());
    games
}

/// Sends each game or position in PGN's export format, which a simpler reader cannot misread.
#[unsafe(no_mangle)]
extern "C" fn read_games() {
    read(true).iter().for_each(|game| News::Pgn(game.to_string()).send());
}

/// Sends the page that `derakht review --html` writes. Any input after the stream's end stops the
/// review, and the page then has the games that were finished.
#[unsafe(no_mangle)]
extern "C" fn review(is_white_below: bool) {
    let (games, handle) = (read(false), Handle::new());
    let remote = handle.clone();
    host::listen_with(move || {
        remote.stop();
        false
    });
    let (mut engine, count) =
        (review::engine(DEFAULT_LIMITS).expect("there is memory"), games.len());
    let review_game = |(number, game)| {
        let (mut searched, mut searches) = (0, 0);
        let review = review::review(game, DEFAULT_LIMITS, |probes| {
            searches += probes.len();
            let run = |probe: Probe| {
                News::Progress { game: number, games: count, searched, searches }.send();
                searched += 1;
                probe.run(&mut engine, &handle, |_| {})
            };
            probes.into_iter().map(run).collect()
        })?;
        Some(review::page_game(&review, Color::from_white(is_white_below)))
    };
    let body: String = (1..).zip(games).map_while(review_game).collect();
    if !body.is_empty() {
        News::Page(html::sealed(review::page_start() + &body + &review::page_end())).send();
    }
}
