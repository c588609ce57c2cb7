//! The lines of an analysis as rows and as JSON, from one side's view.

use std::io::{self, Write};

use serde_json::{Value, json};
use shakmaty::Color;

use crate::{Bound, Chances, Line, Report, Score};

#[derive(Clone, Copy)]
pub struct View {
    pub mover: Color,
    /// Whose scores are shown.
    pub side: Color,
    pub shows_chances: bool,
}

pub fn name(side: Color) -> &'static str {
    side.fold_wb("White", "Black")
}

/// In centipawns. Beside a mate it has no size.
pub fn loss(tried: &Line, best: &Line) -> Option<i32> {
    match (tried.score, best.score) {
        (Score::Centipawns(tried), Score::Centipawns(best)) => Some(best - tried),
        (tried, best) => (tried == best).then_some(0),
    }
}

impl View {
    pub fn score(self, line: &Line) -> Score {
        if self.side == self.mover { line.score } else { line.score.for_white(self.mover) }
    }

    fn chances(self, line: &Line) -> Option<[u32; 3]> {
        let Chances { win, draw, loss } = line.chances;
        let chances = if self.side == self.mover { [win, draw, loss] } else { [loss, draw, win] };
        self.shows_chances.then_some(chances)
    }

    pub fn shown_score(self, line: &Line) -> String {
        let bound = match (line.bound, self.side == self.mover) {
            (Bound::Exact, _) => "",
            (Bound::Lower, true) | (Bound::Upper, false) => "≥",
            (Bound::Upper, true) | (Bound::Lower, false) => "≤",
        };
        format!("{bound}{}", self.score(line).in_pawns())
    }

    pub fn heading(self) -> String {
        let chances = if self.shows_chances { "    win   draw   loss" } else { "" };
        format!("depth    score{chances}        nodes  seconds  line")
    }

    pub fn write_rows(self, out: &mut dyn Write, report: &Report) -> io::Result<()> {
        let (nodes, seconds) = (report.nodes, report.elapsed.as_secs_f64());
        let is_unlisted =
            |tried: &&Line| report.lines.iter().all(|line| line.moves()[0] != tried.moves()[0]);
        let lines = report.lines.iter().chain(report.tried.iter().filter(is_unlisted));
        lines.enumerate().try_for_each(|(index, line)| {
            let percent = |thousandths| format!("{:>6.1}%", f64::from(thousandths) / 10.0);
            let chances: String = self.chances(line).into_iter().flatten().map(percent).collect();
            let (depth, score, moves) = (line.depth, self.shown_score(line), line.numbered_san());
            match index {
                0 => writeln!(
                    out,
                    "{depth:>5} {score:>8}{chances} {nodes:>12} {seconds:>8.2}  {moves}"
                ),
                _ => writeln!(out, "{score:>14}{chances}{:24}{moves}", ""),
            }
        })
    }

    pub fn verdict(self, tried: &Line, best: &Line) -> String {
        let cost = match (loss(tried, best), tried.score, best.score) {
            (Some(0), ..) if tried.moves()[0] == best.moves()[0] => "is the best move".to_owned(),
            (Some(0), ..) => "is as good".to_owned(),
            (Some(loss), ..) => format!("loses {:.2}", f64::from(loss) / 100.0),
            (None, Score::Mate(1..), _) => "mates later".to_owned(),
            (None, Score::Mate(_), Score::Mate(..=0)) => "is mated sooner".to_owned(),
            (None, Score::Mate(_), _) => "allows mate".to_owned(),
            (None, Score::Centipawns(_), _) => "misses the mate".to_owned(),
        };
        let (mv, score) = (&tried.san()[0], self.shown_score(tried));
        format!("Tried: {mv} ({score}) {cost}: {}", tried.numbered_san())
    }

    pub fn add_chances(self, object: &mut Value, line: &Line) {
        if let Some(chances) = self.chances(line) {
            object["wdl"] = json!(chances);
        }
    }

    pub fn json_rows(self, report: &Report) -> Vec<Value> {
        let row = |(rank, line): (u32, &Line)| {
            let mut row = json!({
                "depth": line.depth,
                "rank": rank,
                "score": self.score(line),
                "exact": line.bound == Bound::Exact,
                "nodes": report.nodes,
                "time_ms": report.elapsed.as_millis() as u64,
                "moves": line.uci(),
                "san": line.numbered_san(),
            });
            self.add_chances(&mut row, line);
            row
        };
        (1..).zip(&report.lines).map(row).collect()
    }

    /// A move, with the line that it begins.
    pub fn move_json(self, line: &Line) -> Value {
        let mut object = json!({
            "move": line.uci().first(),
            "score": self.score(line),
            "line": line.uci(),
            "line_san": line.san(),
        });
        self.add_chances(&mut object, line);
        object
    }
}
