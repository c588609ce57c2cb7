//! Reads and reviews the games of the input. Each message is a [`News`] in JSON.

use std::{
    cell::{Cell, RefCell},
    io::BufReader,
    ops::ControlFlow,
};

use serde::Serialize;
use shakmaty::Color;

use super::host;
use crate::{
    Engine, Handle,
    formats::{Entry, TextLines, html, pgn::PgnGame, read_entries},
    review::{self, DEFAULT_LIMITS, Origin, Searcher, Searchers},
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

/// The one engine, at work on a game.
struct OneByOne<'a> {
    engine: &'a RefCell<Engine>,
    handle: &'a Handle,
    game: usize,
    games: usize,
    /// How many have been asked for so far.
    jobs: Cell<usize>,
}

impl Searchers for OneByOne<'_> {
    fn run_all<Job: Send, Found: Send>(
        &self,
        jobs: Vec<Job>,
        work: impl Fn(&mut Searcher, Job) -> Option<Found> + Sync,
    ) -> Option<Vec<Found>> {
        let Self { handle, game, games, .. } = *self;
        let earlier = self.jobs.replace(self.jobs.get() + jobs.len());
        let engine = &mut self.engine.borrow_mut();
        let run = |(searched, job)| {
            News::Progress { game, games, searched, searches: self.jobs.get() }.send();
            work(&mut Searcher { engine, handle, on_search: &|_| {} }, job)
        };
        (earlier..).zip(jobs).map(run).collect()
    }
}

/// The games with their numbers.
fn read(takes_positions: bool) -> Vec<(u64, PgnGame)> {
    let (mut lines, mut games) = (TextLines::new(BufReader::new(host::Input)), Vec::new());
    let refusal = read_entries(&mut lines, None, &mut 0, |entry: Entry| {
        if entry.is_position() && !takes_positions {
            return ControlFlow::Break("it holds positions, not games".to_owned());
        }
        let (number, mut faults) = (entry.number, Vec::new());
        match entry.read(&mut faults) {
            Ok(game) => games.push((number, game)),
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
    read(true).iter().for_each(|(_, game)| News::Pgn(game.to_string()).send());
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
    let engine = RefCell::new(review::engine(DEFAULT_LIMITS).expect("there is memory"));
    let count = games.len();
    let review_game = |(game, (number, pgn))| {
        let searchers =
            &OneByOne { engine: &engine, handle: &handle, game, games: count, jobs: Cell::new(0) };
        let review = review::review(pgn, DEFAULT_LIMITS, searchers)?;
        let review = review::add_exercises(review, None, DEFAULT_LIMITS, searchers)?;
        let origin = Origin { number, ..Origin::default() };
        Some(review::page_game(&origin, &review, Color::from_white(is_white_below)))
    };
    let body: String = (1..).zip(games).map_while(review_game).collect();
    if !body.is_empty() {
        News::Page(html::sealed(review::page_start() + &body + &review::page_end())).send();
    }
}
