//! Iterative deepening: aspiration windows, several lines, and when to stop.

use std::cmp::Reverse;

use super::{Draw, PvMoves, RootLine, RootLines};
use crate::{
    chess::Move,
    search::{
        Bound, MAX_DEPTH, MAX_LINES, Progress, Value,
        node::{Query, Root},
        params::*,
        soft_nodes::Doubt,
        time::Trend,
        value::{self, DRAW, INFINITY, Window},
        worker::{Aborted, Mode, Searched, Worker},
    },
};

/// Shallower scores jump about too much to aim at.
const FIRST_ASPIRATION_DEPTH: i32 = 4;
/// An only move is searched just deep enough for a score and a move to ponder on.
const ONLY_MOVE_DEPTH: i32 = 5;

impl<M: Mode> Worker<'_, M> {
    /// Leaves its result in `lines.shown`.
    pub fn iterative_deepening(&mut self, lines: &mut RootLines, mut carried: Option<PvMoves>) {
        lines.settled.clear();
        lines.shown.clear();
        let position = self.task.game.position();
        if self.root_moves.len() == 0 {
            let end =
                self.line_of(None, if position.in_check() { value::mated_in(0) } else { DRAW });
            let draw = (end.score == DRAW).then_some(Draw::Certain);
            return lines.shown.push(RootLine { draw, ..end });
        }
        if let Some(budget) = self.task.timer.budget.filter(|_| self.is_main) {
            log::debug!("time budget: soft {:?}, hard {:?}", budget.soft, budget.hard);
        }
        let last_depth =
            self.task.limits.depth.map_or(MAX_DEPTH, |d| d.clamp(1, MAX_DEPTH as u32) as i32);
        let mut trend = Trend::default();
        for depth in 1..=last_depth {
            self.root_depth = depth;
            let last_score = lines.settled.first().map(|line| line.score);
            let result = self.iterate(lines);
            match result {
                Ok(()) => std::mem::swap(&mut lines.settled, &mut lines.in_progress),
                Err(Aborted) => self.salvage(lines),
            }
            if let Some(moves) = carried.take() {
                self.adopt_mate(&mut lines.settled, moves);
            }
            let result = result
                .and_then(|()| self.take_provers_turn(&mut lines.settled, depth == last_depth));
            self.report(lines);
            if result.is_err()
                || (self.is_main && self.has_done_enough(&lines.settled[0], last_score, &mut trend))
            {
                break;
            }
        }
        if let Some(moves) = self.refuted_mate() {
            (self.observer)(Progress::Remark(format_args!("there is no mate in {moves}")));
        }
    }

    pub fn wanted_lines(&self) -> usize {
        self.task.lines.clamp(1, MAX_LINES).min(self.root_moves.len())
    }

    /// MultiPV: finds each line in turn, among the moves that head none of the lines before it.
    fn iterate(&mut self, RootLines { settled, in_progress, .. }: &mut RootLines) -> Searched<()> {
        in_progress.clear();
        self.root_moves.release_all();
        self.poll_soon();
        for _ in 0..self.wanted_lines() {
            let previous = settled.iter().find(|line| self.root_moves.is_candidate(line.moves[0]));
            (self.root_hint, self.root_best) = (previous.map(|line| line.moves[0]), None);
            self.selective_depth = 0;
            let searched = match previous {
                Some(mate) if M::IS_SELECTIVE && mate.gives_mate() => self.shorten(mate)?,
                _ => self.aspiration_search(previous).and_then(|best| self.break_tie(best))?,
            };
            let line = self.root_moves.guided(searched, in_progress);
            self.root_moves.take(line.moves[0]);
            in_progress.push(line);
        }
        self.sort(in_progress);
        Ok(())
    }

    pub fn sort(&self, lines: &mut [RootLine]) {
        // A stable sort would allocate, so ties keep their order by the turn in which they were found.
        lines.sort_unstable_by_key(|line| {
            (Reverse((self.root_moves.rank(line), line.score)), self.root_moves.turn(line))
        });
    }

    /// Aspiration window: a narrow one around the average score, widened until the score fits.
    fn aspiration_search(&mut self, previous: Option<&RootLine>) -> Searched<RootLine> {
        let mut width = aspiration_width();
        let mut window = Window::FULL;
        // Where the tablebases chose the move, its score is theirs, and no guide to the search's.
        let can_aim = self.root_depth >= FIRST_ASPIRATION_DEPTH && !self.root_moves.are_decisive;
        if let Some(line) = previous.filter(|_| can_aim) {
            width += line.score.abs() / aspiration_score_per_width();
            let centre = self.root_moves.average(line.moves[0]).unwrap_or(line.score);
            window.alpha = (centre - width).max(-INFINITY);
            window.beta = (centre + width).min(INFINITY);
        }
        let mut depth = self.root_depth;
        let shallowest = 1 + depth * aspiration_least_depth_percent() / 100;
        loop {
            let score = self.search_root(depth, window)?;
            let bound = window.bound(score);
            match bound {
                Bound::Exact => return Ok(self.root_best.take().expect("a move raised alpha")),
                Bound::Upper => {
                    window.beta = window.alpha.midpoint(window.beta).max(window.alpha + 1);
                    window.alpha = (score - width).max(-INFINITY);
                    depth = self.root_depth;
                }
                Bound::Lower => {
                    if let Some(line) = self.read_mate(score)? {
                        return Ok(line);
                    }
                    window.beta = (score + width).min(INFINITY);
                    // A move that is already better needs less depth to stay so, but a mate needs
                    // all of it to be found again.
                    depth -= i32::from(
                        M::IS_SELECTIVE && !value::is_decisive(score) && depth > shallowest,
                    );
                }
            }
            self.report_bound(previous, score, bound);
            width += 1 + width * aspiration_growth_percent() / 100;
        }
    }

    /// A fail-high has no line. If it is a mate, one ply is enough to follow it through the TT.
    fn read_mate(&mut self, score: Value) -> Searched<Option<RootLine>> {
        if M::IS_SELECTIVE && score > 0 && value::is_mate(score) {
            self.search_root(1, Window { alpha: score - 1, beta: INFINITY })?;
        }
        Ok(self.root_best.take_if(|line| line.gives_mate()))
    }

    /// A mate that has been shown stands, so only a faster one is of interest.
    fn shorten(&mut self, mate: &RootLine) -> Searched<RootLine> {
        self.search_root(self.root_depth, Window { alpha: mate.score, beta: INFINITY })?;
        Ok(self.root_best.take().unwrap_or(RootLine { depth: self.root_depth, ..mate.clone() }))
    }

    pub fn search_root(&mut self, depth: i32, window: Window) -> Searched<Value> {
        self.search::<Root>(self.task.game.position(), Query::new(0, depth, window))
    }

    pub fn end_root_move(&mut self, mv: Move, nodes: u64, score: Value, window: Window) {
        self.root_moves.add_nodes(mv, nodes);
        if score > window.alpha {
            self.root_moves.add_score(mv, score);
            let (moves, bound) = (self.pv_table[0].clone(), window.bound(score));
            self.root_best = Some(RootLine { moves, bound, ..self.line_of(None, score) });
            self.root_hint = Some(mv);
        }
    }

    fn line_of(&self, mv: Option<Move>, score: Value) -> RootLine {
        RootLine {
            moves: PvMoves::from_iter(mv),
            score,
            bound: Bound::Exact,
            depth: self.root_depth,
            selective_depth: self.selective_depth.max(mv.iter().len()),
            draw: None,
        }
    }

    /// Keeps what an aborted iteration has proved. Several lines come only as a whole batch.
    fn salvage(&mut self, RootLines { settled, in_progress, .. }: &mut RootLines) {
        let partial = self.root_best.take();
        if settled.is_empty() {
            // Not even one ply was finished: the remaining moves get the static value.
            settled.append(in_progress);
            let position = self.task.game.position();
            let guess = self.evaluate(position, 0, None).map_or(DRAW, |value| value.corrected);
            let mut partial = partial.filter(|line| !value::is_loss(line.score));
            while settled.len() < self.wanted_lines() {
                let unsearched = || self.line_of(self.root_moves.candidates().next(), guess);
                let line =
                    self.root_moves.guided(partial.take().unwrap_or_else(unsearched), settled);
                self.root_moves.take(line.moves[0]);
                settled.push(line);
            }
            self.sort(settled);
        } else if let ([only], Some(line)) = (settled.as_mut_slice(), partial) {
            // The moves that were searched may all lose while one that was not reached holds.
            if !value::is_loss(line.score) && !self.root_moves.are_decisive {
                *only = line;
            }
        }
    }

    fn has_done_enough(
        &mut self,
        best: &RootLine,
        last_score: Option<Value>,
        trend: &mut Trend,
    ) -> bool {
        let (limits, mv) = (self.task.limits, best.moves[0]);
        if let Some(budget) = self.task.timer.budget {
            let share = self.root_moves.nodes(mv) as f64 / self.nodes.max(1) as f64;
            let scale = trend.time_scale(mv, best.score, share);
            let is_forced = self.root_moves.len() == 1 && best.depth >= ONLY_MOVE_DEPTH;
            self.is_out_of_soft_time =
                is_forced || self.task.timer.stopwatch.elapsed() >= budget.soft.mul_f64(scale);
        }
        let doubt = || Doubt {
            score: best.score,
            earlier: [self.stack[0].evaluation, last_score],
            is_tactical: self.task.game.position().is_tactical(mv),
        };
        (self.is_out_of_soft_time && !self.task.timer.handle.is_pondering())
            || limits.soft_nodes.is_some_and(|soft| self.nodes >= soft.limit(doubt))
            || limits.mate.is_some_and(|moves| value::is_mate_within(best.score, moves))
            || self.refuted_mate().is_some()
    }

    /// The limit of `go mate`, once the prover has shown that there is none within it.
    fn refuted_mate(&self) -> Option<u32> {
        self.task.limits.mate.filter(|&moves| self.proving.ruled_out >= moves)
    }
}
