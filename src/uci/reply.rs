//! Turns what a search reports into `info` and `bestmove` lines.

use std::fmt;

use shakmaty::CastlingMode;

use super::output::Output;
use crate::{
    chess::{Move, Position},
    engine::{Chances, ReportedScore, bench::Speed},
    eval::Scale,
    search::{Bound, Line, Observer, Progress},
};

pub struct Reporter<'a> {
    pub output: &'a Output,
    pub root: &'a Position,
    pub mode: CastlingMode,
    pub shows_wdl: bool,
    pub scale: Scale,
    pub last_lines: String,
}

impl Observer for Reporter<'_> {
    fn lines(&mut self, progress: &Progress) {
        let speed = Speed { nodes: progress.nodes, elapsed: progress.elapsed };
        let (nps, hashfull) = (speed.nodes_per_second(), progress.table.permille_full());
        let batch = fmt::from_fn(|f| {
            for (rank, line) in (1..).zip(progress.lines) {
                f.write_str(if rank == 1 { "info" } else { "\ninfo" })?;
                write!(
                    f,
                    " depth {} seldepth {} multipv {rank}",
                    line.depth, line.selective_depth
                )?;
                self.write_score(f, line)?;
                write!(f, " nodes {} nps {nps} hashfull {hashfull}", progress.nodes)?;
                write!(
                    f,
                    " tbhits {} time {} pv",
                    progress.tablebase_hits,
                    speed.elapsed.as_millis()
                )?;
                line.moves.iter().try_for_each(|mv| write!(f, " {}", mv.to_uci(self.mode)))?;
            }
            Ok(())
        });
        self.last_lines = batch.to_string();
        self.output.send(&self.last_lines);
    }

    fn bound(&mut self, progress: &Progress) {
        self.lines(progress);
    }

    fn book_move(&mut self) {
        self.output.tell("book move");
    }

    fn remark(&mut self, message: fmt::Arguments) {
        self.output.tell(message);
    }

    fn fault(&mut self, message: fmt::Arguments) {
        self.output.refuse(message);
    }

    fn current_move(&mut self, depth: i32, mv: Move, number: i32) {
        let mv = mv.to_uci(self.mode);
        self.output.send(format_args!("info depth {depth} currmove {mv} currmovenumber {number}"));
    }
}

impl Reporter<'_> {
    fn write_score(&self, f: &mut fmt::Formatter, line: &Line) -> fmt::Result {
        let bound = match line.bound {
            Bound::Upper => " upperbound",
            Bound::Lower => " lowerbound",
            Bound::Exact => "",
        };
        write!(f, " score {}{bound}", ReportedScore::new(line.score, self.scale))?;
        if self.shows_wdl {
            let Chances { win, draw, loss } = Chances::of(line, self.root, self.scale);
            write!(f, " wdl {win} {draw} {loss}")?;
        }
        Ok(())
    }

    /// For a root with no legal move.
    pub fn game_over(&mut self, line: &Line) {
        self.last_lines =
            format!("info depth 0 score {}", ReportedScore::new(line.score, self.scale));
        self.output.send(&self.last_lines);
    }
}

pub fn best_move(output: &Output, moves: &[Move], mode: CastlingMode) {
    let uci = |mv: &Move| mv.to_uci(mode);
    match moves {
        [] => output.send("bestmove (none)"),
        [best] => output.send(format_args!("bestmove {}", uci(best))),
        [best, reply, ..] => {
            output.send(format_args!("bestmove {} ponder {}", uci(best), uci(reply)));
        }
    }
}
