//! Turns what a search reports into `info` lines.

use super::output::Output;
use crate::{
    Bound, Chances, Line, Report, chess::Position, engine::bench::Speed, search::Progress,
};

pub struct Info<'a> {
    pub output: &'a Output,
    pub root: Position,
    pub shows_wdl: bool,
}

impl Info<'_> {
    pub fn show(&self, progress: Progress<Report>) {
        match progress {
            Progress::Iteration(report) | Progress::Bound(report) => self.show_lines(report),
            Progress::CurrentMove { depth, mv, number } => {
                let mv = self.root.uci(mv);
                self.output
                    .send(format_args!("info depth {depth} currmove {mv} currmovenumber {number}"));
            }
            Progress::Remark(message) => self.output.tell(message),
            Progress::Fault(message) => self.output.refuse(message),
        }
    }

    pub fn show_lines(&self, report: &Report) {
        if report.best().pv.is_empty() {
            return self.output.send(format_args!("info depth 0 score {}", report.best().score));
        }
        let Report { nodes, elapsed, hashfull, tablebase_hits, .. } = *report;
        let (nps, time) = (Speed { nodes, elapsed }.nodes_per_second(), elapsed.as_millis());
        let row = |(rank, line): (u32, &Line)| {
            let Line {
                depth, selective_depth, score, chances: Chances { win, draw, loss }, ..
            } = line;
            let bound = match line.bound {
                Bound::Upper => " upperbound",
                Bound::Lower => " lowerbound",
                Bound::Exact => "",
            };
            let wdl =
                if self.shows_wdl { format!(" wdl {win} {draw} {loss}") } else { String::new() };
            format!(
                "info depth {depth} seldepth {selective_depth} multipv {rank} score {score}{bound}{wdl} \
                 nodes {nodes} nps {nps} hashfull {hashfull} tbhits {tablebase_hits} time {time} pv {}",
                line.uci().join(" ")
            )
        };
        self.output.send(Vec::from_iter((1..).zip(&report.lines).map(row)).join("\n"));
    }
}
