//! Reviews as they come: printed as tables or JSON, and added to the files that were asked for.

use std::{
    io::{self, ErrorKind::BrokenPipe, Write},
    path::{self, Path},
};

use anyhow::Result;
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, percent_encode};
use serde_json::json;
use shakmaty::Color;

use super::{Args, json, tables};
use crate::{
    app::{
        files::{GrowingFile, always_a_loss, loss_unless, seal},
        progress::note,
    },
    review::{self, Origin, Puzzles, Record, Review, Summary},
    text::{escaped, escaped_json},
};

const ESCAPED_IN_PATHS: &AsciiSet =
    &NON_ALPHANUMERIC.remove(b'/').remove(b':').remove(b'.').remove(b'-').remove(b'_');

pub struct Results<'a> {
    args: &'a Args,
    out: &'a mut dyn Write,
    /// The first failure to print. The files are still wanted when the terminal has gone.
    printed: io::Result<()>,
    notes: Option<GrowingFile>,
    page: Option<GrowingFile>,
    puzzles: Option<(GrowingFile, Puzzles)>,
    /// Of `--player`.
    record: Record,
    pub count: u64,
}

impl<'a> Results<'a> {
    pub fn begin(args: &'a Args, out: &'a mut dyn Write) -> Result<Self> {
        let open = |path: Option<&Path>, loss: fn(&Path) -> _, ending| {
            let open = |path| GrowingFile::new(args.force.output(path, &args.files, loss)?, ending);
            path.map(open).transpose()
        };
        Ok(Self {
            args,
            out,
            printed: Ok(()),
            notes: open(args.out.as_deref(), always_a_loss, String::new())?,
            page: open(args.html.as_deref(), loss_of_page, review::page_end())?,
            puzzles: open(args.puzzles.as_deref(), always_a_loss, String::new())?
                .map(|file| (file, Puzzles::default())),
            record: Record::default(),
            count: 0,
        })
    }

    pub fn add(&mut self, origin: &Origin, review: &Review) -> Result<()> {
        let side = self.args.choice.side(&review.game.tags);
        side.inspect(|&side| self.record.add(origin, review, side));
        let noted = self.notes.as_mut().map(|it| it.append(&review::annotate(review).to_string()));
        let shown = self.page.as_mut().map(|page| {
            let start = if self.count == 0 { review::page_start() } else { String::new() };
            page.append(&(start + &review::page_game(origin, review, side.unwrap_or(Color::White))))
        });
        let posed = self.puzzles.as_mut().map(|(file, it)| file.append(&it.add(origin, review)));
        self.count += 1;
        if self.args.outputs().next().is_none() {
            self.print(origin, review)?;
        } else if self.printed.is_ok() {
            self.printed = self.print(origin, review);
        }
        [noted, shown, posed].into_iter().flatten().collect()
    }

    /// Prints the review that was counted last.
    fn print(&mut self, origin: &Origin, review: &Review) -> io::Result<()> {
        let is_first = self.count == 1;
        if self.args.json {
            let game = escaped_json(&json::game(origin, review).to_string());
            return write!(self.out, "{}{game}", if is_first { "{\"games\": [\n" } else { ",\n" });
        }
        writeln!(self.out, "{}", if is_first { "Scores are in pawns, for White.\n" } else { "" })?;
        tables::write_game(self.out, origin, review)
    }

    pub fn finish(mut self, unread: usize) -> Result<()> {
        let (summary, (suite, puzzles)) = (self.record.summary(), self.puzzles.take().unzip());
        let summed_up = (self.page.as_mut().zip(summary.as_ref()))
            .map(|(page, summary)| page.append(&review::page_summary(summary)));
        let written = [
            summed_up,
            self.page.take().map(GrowingFile::finish_with_seal),
            self.notes.take().map(GrowingFile::finish),
            suite.map(GrowingFile::finish),
        ];
        if self.printed.is_ok() {
            self.printed = self.print_end(summary, unread);
        }
        written.into_iter().flatten().collect::<Result<()>>()?;
        if let Some((path, puzzles)) =
            self.args.puzzles.as_ref().zip(puzzles).filter(|_| self.count > 0)
        {
            note(format!("Puzzles in {}: {}", escaped(&path.to_string_lossy()), puzzles.count));
        }
        match self.printed {
            Err(error) if error.kind() == BrokenPipe => Ok(()),
            printed => Ok(printed?),
        }
    }

    fn print_end(&mut self, mut summary: Option<Summary>, unread: usize) -> io::Result<()> {
        let page = self.args.html.as_deref().map(url_of).transpose()?;
        for moment in summary.iter_mut().flat_map(|summary| &mut summary.costliest) {
            moment.link = match &page {
                Some(page) => format!("{page}{}", moment.link),
                None => format!("https://lichess.org/analysis/{}", moment.fen.replace(' ', "_")),
            };
        }
        if !self.args.json {
            return summary.map_or(Ok(()), |summary| tables::write_summary(self.out, &summary));
        }
        let before = if self.count == 0 { "{\"games\": [" } else { "\n" };
        let summary =
            summary.map(|it| format!("\"summary\": {}, ", escaped_json(&json!(it).to_string())));
        writeln!(self.out, "{before}], {}\"unread\": {unread}}}", summary.unwrap_or_default())
    }
}

fn url_of(path: &Path) -> io::Result<String> {
    let path = path::absolute(path)?.to_string_lossy().replace(path::MAIN_SEPARATOR, "/");
    Ok(format!(
        "file:///{}",
        percent_encode(path.trim_start_matches('/').as_bytes(), ESCAPED_IN_PATHS)
    ))
}

fn loss_of_page(path: &Path) -> io::Result<Option<String>> {
    Ok(loss_unless(seal::is_sealed(path)?, "a page made by Derakht, finished and unchanged"))
}
