//! Hands each review to the terminal and to the files that were asked for.

use std::io::{self, ErrorKind::BrokenPipe};

use anyhow::Result;
use shakmaty::Color;

use super::report::{Printer, Source};
use crate::{
    app::files::{GrowingFile, Output},
    review::{self, Review},
};

pub struct Results<'a> {
    printer: Printer<'a>,
    /// The first failure to print. The files are still wanted when the terminal has gone.
    printed: io::Result<()>,
    notes: Option<GrowingFile>,
    page: Option<GrowingFile>,
    pub count: u64,
}

impl<'a> Results<'a> {
    pub fn begin(
        printer: Printer<'a>,
        notes: Option<Output<'static>>,
        page: Option<Output<'static>>,
    ) -> Result<Self> {
        let notes = notes.map(|notes| GrowingFile::new(notes, String::new())).transpose()?;
        let page = page.map(|page| GrowingFile::new(page, review::page_end())).transpose()?;
        Ok(Self { printer, printed: Ok(()), notes, page, count: 0 })
    }

    pub fn add(&mut self, source: Source, review: &Review, bottom: Color) -> Result<()> {
        let noted = self.notes.as_mut().map(|it| it.append(&review::annotate(review).to_string()));
        let shown = self.page.as_mut().map(|page| {
            let start = if self.count == 0 { review::page_start() } else { String::new() };
            page.append(&(start + &review::page_game(review, bottom)))
        });
        self.count += 1;
        if self.notes.is_none() && self.page.is_none() {
            self.printer.print(source, review)?;
        } else if self.printed.is_ok() {
            self.printed = self.printer.print(source, review);
        }
        noted.into_iter().chain(shown).collect()
    }

    pub fn finish(self, unread: usize) -> Result<()> {
        let noted = self.notes.map(GrowingFile::finish);
        let shown = self.page.map(GrowingFile::finish_with_seal);
        let printed = self.printed.and_then(|()| self.printer.finish(unread));
        noted.into_iter().chain(shown).collect::<Result<()>>()?;
        match printed {
            Err(error) if error.kind() == BrokenPipe => Ok(()),
            printed => Ok(printed?),
        }
    }
}
