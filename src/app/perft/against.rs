//! Finds where another engine's move generator differs from ours.

use std::{collections::BTreeMap, time::Duration};

use anyhow::{Result, anyhow, bail};
use shakmaty::uci::UciMove;

use super::Counter;
use crate::{
    app::client::{Client, ClientError},
    chess::{
        Move, Position,
        perft::{self, TooDeep},
    },
};

/// A count is given time as if the engine managed only this many leaves a second.
const SLOWEST_SPEED: u64 = 200_000;
const NO_PERFT: &str = "it has no `go perft`: it started a search instead";

pub struct Difference {
    /// From the first position to the one where the engines differ.
    pub path: Vec<Move>,
    pub missing: Vec<String>,
    pub extra: Vec<String>,
    /// If the moves are the same and the counts below them too: our count and the engine's.
    pub totals: Option<(u64, u64)>,
}

pub struct Comparison<'a> {
    pub client: &'a mut Client,
    pub counter: Counter<'a>,
    pub start: &'a Position,
}

/// Moves and their counts, in the order given, and the total.
type Division = (Vec<(String, u64)>, u64);

impl Comparison<'_> {
    /// Compares the trees `depth` plies below `path`, and walks down into the first that differs.
    pub fn compare(&mut self, path: &[Move], depth: u32) -> Result<Option<Difference>> {
        let position = self.start.after_line(path);
        let mut ours = BTreeMap::new();
        let total = perft::divide(
            &position,
            depth,
            |at, depth| self.counter.leaves(at, depth),
            |mv, count| {
                ours.insert(position.uci(mv), (mv, count));
                Ok::<(), TooDeep>(())
            },
        )?;
        let (theirs, their_total) = self.ask(path, depth, total)?;

        let (mut extra, mut first_wrong) = (Vec::new(), None);
        for (text, their_count) in theirs {
            // Either spelling of castling is the same move. A move listed twice is extra.
            let text = position.read_uci(&text).map_or(text, |mv| position.uci(mv));
            match ours.remove(&text) {
                None => extra.push(text),
                Some((mv, count)) if count != their_count => {
                    first_wrong = first_wrong.or(Some((mv, (count, their_count))));
                }
                Some(_) => {}
            }
        }
        let mut difference = Difference {
            path: path.to_vec(),
            missing: ours.into_keys().collect(),
            extra,
            totals: None,
        };
        if !difference.missing.is_empty() || !difference.extra.is_empty() {
            return Ok(Some(difference));
        }
        if let Some((mv, totals)) = first_wrong {
            difference.path.push(mv);
            let deeper = if depth > 1 { self.compare(&difference.path, depth - 1)? } else { None };
            return Ok(deeper.or(Some(Difference { totals: Some(totals), ..difference })));
        }
        Ok((total != their_total)
            .then_some(Difference { totals: Some((total, their_total)), ..difference }))
    }

    fn ask(&mut self, path: &[Move], depth: u32, leaves: u64) -> Result<Division> {
        // As moves, not as a FEN: the fault may be in how the engine makes them.
        self.client.set_position(self.start, path)?;
        self.client.send(format!("go perft {depth}"));
        let deadline = self.client.deadline(Duration::from_secs(leaves / SLOWEST_SPEED));
        let mut moves = Vec::new();
        loop {
            let line =
                self.client.read_line(deadline, "a perft total").map_err(|error| match error {
                    ClientError::Silent(..) if depth == 1 && moves.is_empty() => {
                        anyhow!("it may have no `go perft`: {error}")
                    }
                    other => other.into(),
                })?;
            let line = line.to_ascii_lowercase();
            let words: Vec<&str> =
                line.split([' ', '\t', ':', '=']).filter(|w| !matches!(*w, "" | "-")).collect();
            let first_number = words.iter().find_map(|word| word.replace(',', "").parse().ok());
            match (&words[..], first_number) {
                (["bestmove", ..], _) => bail!(NO_PERFT),
                (["info", ..], _) if words.contains(&"score") => bail!(NO_PERFT),
                ([mv, ..], Some(count)) if mv.parse::<UciMove>().is_ok() && moves.len() < 1000 => {
                    moves.push(((*mv).to_owned(), count));
                }
                ([_] | ["nodes" | "total", ..], Some(total)) => return Ok((moves, total)),
                _ => {}
            }
        }
    }
}
