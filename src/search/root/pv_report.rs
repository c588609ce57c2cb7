//! Makes the result, and reports it. A mate is announced only with the PV that ends in it. A
//! tablebase win is carried on to mate, and a line of one move gets a reply to ponder on.

use std::time::Duration;

use shakmaty::Color;

use super::{Draw, RootLine, RootLines};
use crate::{
    chess::Move,
    eval::{desperado, fortress},
    search::{
        Bound, Progress, Value,
        ordering::{MoveContext, MovePicker},
        value::{self, MAX_EVALUATION},
        worker::{Mode, Worker},
    },
};

/// From here on, the observer hears of events within an iteration.
const LONG_SEARCH: Duration = Duration::from_secs(3);
/// No long search has fewer nodes, and their count is cheaper to read than the clock.
const LONG_SEARCH_NODES: u64 = 100_000;
/// A mate past the search's depth is pieced together from the TT. One of more moves than this is
/// seldom near the fastest.
const LONGEST_PIECED_MATE: u32 = 30;

impl<M: Mode> Worker<'_, M> {
    pub fn report(&mut self, RootLines { settled, in_progress: batch, shown }: &mut RootLines) {
        batch.clear();
        batch.extend(settled.iter().map(|line| self.presented(line, shown)));
        std::mem::swap(batch, shown);
        self.share_nodes();
        (self.observer)(Progress::Iteration(shown));
    }

    pub fn report_bound(&mut self, previous: Option<&RootLine>, score: Value, bound: Bound) {
        if self.wanted_lines() == 1
            && !value::is_decisive(score)
            && !self.root_moves.are_decisive
            && self.is_long()
            && let Some(line) = self.root_best.as_ref().or(previous)
        {
            let line = RootLine { score, bound, depth: self.root_depth, ..line.clone() };
            let shown = [self.presented(&line, &[])];
            self.share_nodes();
            (self.observer)(Progress::Bound(&shown));
        }
    }

    pub fn report_move(&mut self, mv: Move, number: i32) {
        if self.is_long() {
            (self.observer)(Progress::CurrentMove { depth: self.root_depth, mv, number });
        }
    }

    fn is_long(&self) -> bool {
        self.nodes > LONG_SEARCH_NODES && self.task.timer.stopwatch.elapsed() >= LONG_SEARCH
    }

    fn presented(&self, line: &RootLine, shown_before: &[RootLine]) -> RootLine {
        let mut line = line.clone();
        if value::is_mate(line.score) && !self.may_announce(&line) {
            // The TT vouches for a mate, but not for its distance.
            line.bound = if line.score > 0 { Bound::Lower } else { Bound::Upper };
            line.score = line.score.signum() * MAX_EVALUATION;
        }
        line.draw = self.draw_in(&line);
        self.root_moves.overrule(&mut line, self.draw_with_contempt(0));
        if value::is_tablebase_result(line.score) && self.is_main {
            self.carry_on_to_mate(&mut line, shown_before);
        }
        if let [mv] = line.moves[..] {
            line.moves.extend(self.likely_reply(mv));
        }
        line
    }

    fn draw_in(&self, line: &RootLine) -> Option<Draw> {
        let (game, moves) = (self.task.game, &line.moves[..]);
        if line.score != self.draw_with_contempt(0) || line.bound != Bound::Exact {
            return None;
        }
        let (root, end) = (game.position(), game.position().after_line(moves));
        let next = root.after(moves[0]);
        if game.is_drawn_at(&next) || next.is_stalemate() {
            return Some(Draw::Certain);
        }
        let repeats = game.occurrences(end.key()) > 0
            || root.along(moves).any(|(earlier, _)| earlier.key() == end.key());
        // Only checks force a repetition. After a quiet one, games are still often decided.
        let is_check = |ply: usize| root.after_line(&moves[..ply]).in_check();
        let ends_in_checks = |last: usize| is_check(last) && (last < 2 || is_check(last - 2));
        let is_drawn = repeats && (ends_in_checks(moves.len()) || ends_in_checks(moves.len() - 1))
            || end.is_fifty_move_draw()
            || end.is_insufficient_material()
            || desperado::is_saved(&end)
            || Color::ALL.into_iter().any(|side| fortress::holds_against(&end, side))
            || self.task.tablebases.is_some_and(|tablebases| tablebases.covers(&end));
        is_drawn.then_some(Draw::Likely)
    }

    fn may_announce(&self, line: &RootLine) -> bool {
        let moves = LONGEST_PIECED_MATE.max(self.task.limits.mate.unwrap_or(0)) as usize;
        line.shows_mate() && line.moves.len() <= moves.saturating_mul(2).max(line.depth as usize)
    }

    fn carry_on_to_mate(&self, line: &mut RootLine, shown_before: &[RootLine]) {
        let is_same =
            |old: &&RootLine| old.score == line.score && old.moves.starts_with(&line.moves);
        if let Some(old) = shown_before.iter().find(is_same) {
            line.moves = old.moves.clone();
        } else if let Some(tablebases) = self.task.tablebases {
            // Tablebases on a slow disk must not cost the game.
            let deadline = self.task.timer.soft_limit_or(self.deadline());
            let is_late = || self.task.timer.is_late(deadline);
            tablebases.play_out(self.task.game, &mut line.moves, is_late);
        }
    }

    /// A search that was cut short has no reply in its line, but a GUI wants one to ponder on.
    fn likely_reply(&self, mv: Move) -> Option<Move> {
        let after = self.task.game.position().after(mv);
        if self.task.game.is_drawn_at(&after) {
            return None;
        }
        let tt_move = self.task.tt.probe(after.key(), 1).and_then(|entry| entry.best_move);
        let context = MoveContext { threats: after.layout().threats(), ..Default::default() };
        MovePicker::all(&after, self.task.tt, tt_move, None).next(self.history, &context)
    }
}
