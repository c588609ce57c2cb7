//! Reviews and their summary, for a terminal.

use std::io::{self, Write};

use shakmaty::Color;

use crate::{
    review::{Figures, Moment, Origin, Review, Row, Summary, Verdict},
    text::printable,
};

const SIDES: [Color; 2] = [Color::White, Color::Black];
const SHOWN_PLIES: usize = 4;
const FIGURES: &str = "accuracy\taverage loss\tinaccuracies\tmistakes\tblunders";

pub fn write_game(out: &mut dyn Write, origin: &Origin, review: &Review) -> io::Result<()> {
    let [white, black] = SIDES.map(|color| printable(review.player(color)));
    let occasion = Some(printable(&review.occasion())).filter(|text| !text.is_empty());
    let occasion = occasion.map_or(String::new(), |text| format!(" ({text})"));
    writeln!(out, "Game {}: {white} - {black}, {}{occasion}", origin.name(), review.game.outcome)?;
    if review.moves.is_empty() {
        return writeln!(out, "It has no moves.");
    }
    let heads = "move\tverdict\tscore\tbetter\tscore\tpunished by";
    write_table(out, heads, review.moves.iter().filter_map(fault_row))?;
    let row = |(name, color)| format!("{name}\t{}", cells(&review.figures(color)));
    write_table(out, &format!("player\t{FIGURES}"), [white, black].into_iter().zip(SIDES).map(row))
}

fn fault_row(verdict: &Verdict) -> Option<String> {
    let refutation = verdict.refutation().iter().copied().take(SHOWN_PLIES).collect::<Vec<_>>();
    let [best, played] = verdict.compared_scores().map(|score| score.in_pawns());
    let (remark, better) = (verdict.remark()?, verdict.best_san()?);
    Some(
        [verdict.name(), remark, played, better, best, verdict.after.numbered_san(&refutation)]
            .join("\t"),
    )
}

fn cells(figures: &Figures) -> String {
    let Figures { accuracy, average_loss, inaccuracies, mistakes, blunders, .. } = figures;
    let accuracy = accuracy.map_or("-".to_owned(), |percent| format!("{:.0}%", percent.round()));
    let loss = average_loss.map_or("-".to_owned(), |loss| format!("{:.2}", loss.round() / 100.0));
    format!("{accuracy}\t{loss}\t{inaccuracies}\t{mistakes}\t{blunders}")
}

pub fn write_summary(out: &mut dyn Write, summary: &Summary) -> io::Result<()> {
    let Summary { games, moves, figures, .. } = summary;
    writeln!(out, "\nSummary of {}: {games} games", printable(&summary.player))?;
    let mut rows = vec![format!("all\t{games}\t{moves}\t{}", cells(figures))];
    for (title, groups) in [
        ("phase", &summary.by_phase),
        ("colour", &summary.by_colour),
        ("opening", &summary.by_opening),
        ("time left", &summary.by_time_left),
    ] {
        let row = |Row { name, games, moves, figures }: &Row| {
            format!("  {name}\t{games}\t{moves}\t{}", cells(figures))
        };
        // The empty cells keep all the rows in the same columns.
        rows.extend((!groups.is_empty()).then(|| format!("by {title}{}", "\t".repeat(7))));
        rows.extend(groups.iter().map(row));
    }
    write_table(out, &format!("\tgames\tmoves\t{FIGURES}"), rows)?;
    let errors = summary.errors.iter().map(|it| format!("{}\t{}\t{}", it.name, it.moves, it.games));
    write_table(out, "commonest errors\tmoves\tgames", errors)?;
    write_table(
        out,
        "costliest moments\tpoints lost\t\t",
        summary.costliest.iter().map(moment_row),
    )?;
    writeln!(out)?;
    if summary.lessons.is_empty() {
        writeln!(out, "No pattern is clear enough for a lesson. More games may show one.")?;
    }
    summary.lessons.iter().try_for_each(|lesson| writeln!(out, "{lesson}"))
}

fn moment_row(Moment { game_name, name, loss, explanation, link, .. }: &Moment) -> String {
    let explanation = explanation.as_deref().unwrap_or_default();
    format!("game {game_name}, {name}\t{:.0}\t{explanation}\t{link}", loss.round())
}

/// Tabs part the cells. A table without rows is left out.
fn write_table(
    out: &mut dyn Write,
    heads: &str,
    rows: impl IntoIterator<Item = String>,
) -> io::Result<()> {
    let rows: Vec<String> = rows.into_iter().collect();
    if rows.is_empty() {
        return Ok(());
    }
    let mut table = tabwriter::TabWriter::new(Vec::new());
    writeln!(table, "{heads}\n{}", rows.join("\n"))?;
    let table = table.into_inner().map_err(io::Error::other)?;
    writeln!(out)?;
    String::from_utf8_lossy(&table)
        .lines()
        .try_for_each(|row| writeln!(out, "  {}", row.trim_end()))
}
