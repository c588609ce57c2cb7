//! Reviews as they come: printed as tables or JSON, and added to the files that were asked for.

use std::{
    io::{self, ErrorKind::BrokenPipe, Write},
    path::Path,
};

use anyhow::Result;
use serde_json::{Map, Value, json};
use shakmaty::Color;

use crate::{
    app::files::{GrowingFile, Output},
    chess::{Move, Position},
    review::{self, Judgement, Review, Summary, Verdict},
    text::{escaped_json, printable},
};

const SIDES: [Color; 2] = [Color::White, Color::Black];
const SHOWN_PLIES: usize = 4;

#[derive(Clone, Copy)]
pub struct Source<'a> {
    pub path: &'a Path,
    pub number: u64,
}

fn write_tables(out: &mut dyn Write, source: Source, review: &Review) -> io::Result<()> {
    let [white, black] = SIDES.map(|color| printable(review.player(color)));
    let occasion = Some(printable(&review.occasion())).filter(|text| !text.is_empty());
    let occasion = occasion.map_or(String::new(), |text| format!(" ({text})"));
    writeln!(out, "Game {}: {white} - {black}, {}{occasion}", source.number, review.game.outcome)?;
    if review.moves.is_empty() {
        return writeln!(out, "It has no moves.");
    }
    let faults: Vec<_> = review.moves.iter().filter_map(fault_row).collect();
    if !faults.is_empty() {
        write_table(out, ["move", "verdict", "score", "better", "score", "punished by"], &faults)?;
    }
    let heads = ["player", "accuracy", "average loss", "inaccuracies", "mistakes", "blunders"];
    let rows = [(white, Color::White), (black, Color::Black)];
    write_table(out, heads, &rows.map(|(name, color)| summary_row(name, &review.summary(color))))
}

fn fault_row(verdict: &Verdict) -> Option<[String; 6]> {
    let mark = verdict.judgement().map_or("", Judgement::mark);
    let refutation = verdict.refutation().iter().copied().take(SHOWN_PLIES).collect::<Vec<_>>();
    let [best, played] = verdict.compared_scores();
    Some([
        format!("{} {}{mark}", verdict.before.move_number(), verdict.san),
        verdict.fault()?,
        played.in_pawns(),
        verdict.best_san()?,
        best.in_pawns(),
        verdict.after.numbered_san(&refutation),
    ])
}

fn summary_row(name: String, summary: &Summary) -> [String; 6] {
    let [inaccuracies, mistakes, blunders] = summary.judgements.map(|count| count.to_string());
    let accuracy = summary.accuracy.map_or("-".to_owned(), |percent| format!("{percent:.0}%"));
    let loss = summary.average_loss.map_or("-".to_owned(), |loss| format!("{:.2}", loss / 100.0));
    [name, accuracy, loss, inaccuracies, mistakes, blunders]
}

fn write_table(out: &mut dyn Write, heads: [&str; 6], rows: &[[String; 6]]) -> io::Result<()> {
    let mut table = tabwriter::TabWriter::new(Vec::new());
    [heads.map(String::from)]
        .iter()
        .chain(rows)
        .try_for_each(|row| writeln!(table, "{}", row.join("\t")))?;
    let table = table.into_inner().map_err(io::Error::other)?;
    writeln!(out)?;
    String::from_utf8_lossy(&table)
        .lines()
        .try_for_each(|row| writeln!(out, "  {}", row.trim_end()))
}

fn game_json(source: Source, review: &Review) -> Value {
    let side = |color| {
        let Summary { accuracy, average_loss, judgements, missed_mates } = review.summary(color);
        json!({
            "name": review.game.tags.player(color),
            "accuracy": accuracy.map(rounded),
            "average_loss": average_loss.map(rounded),
            "inaccuracies": judgements[0],
            "mistakes": judgements[1],
            "blunders": judgements[2],
            "missed_mates": missed_mates,
        })
    };
    let tags = review.game.tags.0.iter().map(|(name, value)| (name.clone(), json!(value)));
    json!({
        "file": source.path.to_string_lossy(),
        "number": source.number,
        "tags": tags.collect::<Map<_, _>>(),
        "fen": review.game.start.fen(),
        "result": review.game.outcome.to_string(),
        "white": side(Color::White),
        "black": side(Color::Black),
        "moves": review.moves.iter().map(move_json).collect::<Value>(),
    })
}

fn move_json(verdict: &Verdict) -> Value {
    let Verdict { before, after, .. } = verdict;
    let sans = |start: &Position, moves: &[Move]| -> Value {
        start.along(moves).map(|(position, mv)| position.san(mv)).collect()
    };
    let [best, played] = verdict.compared_scores();
    json!({
        "number": before.fullmoves(),
        "side": verdict.mover().to_string(),
        "san": verdict.san,
        "move": verdict.played.map(|mv| before.uci(mv)),
        "fen": after.fen(),
        "score": verdict.score_after(),
        "win_chance": rounded(verdict.win_chance()),
        "best": verdict.best_san(),
        "best_score": best,
        "played_score": played,
        "loss": rounded(verdict.loss()),
        "judgement": verdict.judgement().map(Judgement::name),
        "missed_mate": verdict.missed_mate(),
        "best_line": sans(before, &verdict.best_line),
        "refutation": sans(after, verdict.refutation()),
    })
}

fn rounded(number: f64) -> f64 {
    (10.0 * number).round() / 10.0
}

pub struct Results<'a> {
    out: &'a mut dyn Write,
    is_json: bool,
    /// The first failure to print. The files are still wanted when the terminal has gone.
    printed: io::Result<()>,
    notes: Option<GrowingFile>,
    page: Option<GrowingFile>,
    pub count: u64,
}

impl<'a> Results<'a> {
    pub fn begin(
        out: &'a mut dyn Write,
        is_json: bool,
        notes: Option<Output<'static>>,
        page: Option<Output<'static>>,
    ) -> Result<Self> {
        let notes = notes.map(|notes| GrowingFile::new(notes, String::new())).transpose()?;
        let page = page.map(|page| GrowingFile::new(page, review::page_end())).transpose()?;
        Ok(Self { out, is_json, printed: Ok(()), notes, page, count: 0 })
    }

    pub fn add(&mut self, source: Source, review: &Review, bottom: Color) -> Result<()> {
        let noted = self.notes.as_mut().map(|it| it.append(&review::annotate(review).to_string()));
        let shown = self.page.as_mut().map(|page| {
            let start = if self.count == 0 { review::page_start() } else { String::new() };
            page.append(&(start + &review::page_game(review, bottom)))
        });
        self.count += 1;
        if self.notes.is_none() && self.page.is_none() {
            self.print(source, review)?;
        } else if self.printed.is_ok() {
            self.printed = self.print(source, review);
        }
        noted.into_iter().chain(shown).collect()
    }

    /// Prints the review that was counted last.
    fn print(&mut self, source: Source, review: &Review) -> io::Result<()> {
        let is_first = self.count == 1;
        if self.is_json {
            let game = escaped_json(&game_json(source, review).to_string());
            return write!(self.out, "{}{game}", if is_first { "{\"games\": [\n" } else { ",\n" });
        }
        writeln!(self.out, "{}", if is_first { "Scores are in pawns, for White.\n" } else { "" })?;
        write_tables(self.out, source, review)
    }

    pub fn finish(self, unread: usize) -> Result<()> {
        let noted = self.notes.map(GrowingFile::finish);
        let shown = self.page.map(GrowingFile::finish_with_seal);
        let before = if self.count == 0 { "{\"games\": [" } else { "\n" };
        let printed = match self.printed {
            Ok(()) if self.is_json => writeln!(self.out, "{before}], \"unread\": {unread}}}"),
            printed => printed,
        };
        noted.into_iter().chain(shown).collect::<Result<()>>()?;
        match printed {
            Err(error) if error.kind() == BrokenPipe => Ok(()),
            printed => Ok(printed?),
        }
    }
}
