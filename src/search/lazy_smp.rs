//! Lazy SMP: every thread searches the same root. They help each other through the transposition
//! table and the corrections, and in the end they vote on the move.

use std::{
    io,
    sync::{OnceLock, atomic::Ordering::Relaxed},
    thread,
};

use super::{
    Observer, OutOfMemory, Progress, RootLine, STACK_BYTES, Task,
    params::*,
    searcher::Searcher,
    trace::Tracer,
    value::MAX_EVALUATION,
    worker::{Selective, Traced},
};
use crate::eval::Evaluation;

/// The main thread's searcher, and then the helpers'.
pub struct Threads(Vec<Searcher>);

impl Threads {
    pub fn new(count: usize, evaluation: &Evaluation) -> Result<Self, OutOfMemory> {
        let mut searchers = vec![Searcher::new(evaluation)?];
        for _ in 1..count {
            searchers.push(searchers[0].helper(evaluation)?);
        }
        Ok(Self(searchers))
    }

    pub fn count(&self) -> usize {
        self.0.len()
    }

    pub fn forget(&mut self) {
        self.0.iter_mut().for_each(Searcher::forget);
    }

    /// The result of the last search. A line has no moves only if the position had none.
    pub fn lines(&self) -> &[RootLine] {
        &self.0[0].lines.shown
    }

    /// Searches on `count` threads, of which the caller's is the main one. An error means only that
    /// some helpers could not be started.
    pub fn search(&mut self, count: usize, task: Task, observer: Observer) -> io::Result<()> {
        let (main, helpers) = self.0[..count].split_first_mut().expect("there is a main thread");
        helpers.iter_mut().for_each(|helper| helper.lines.shown.clear());
        let failure = OnceLock::new();
        thread::scope(|scope| {
            enlist(scope, helpers, task, &failure);
            main.search(Selective, task, Some(observer));
        });
        let others = helpers.iter().filter_map(|helper| helper.lines.shown.first());
        // Several lines come only from one thread, so that their scores compare.
        if task.lines == 1
            && let Some(elected) = elect(&main.lines.shown[0], others).cloned()
        {
            main.lines.shown[0] = elected;
            observer(Progress::Iteration(&main.lines.shown));
        }
        main.carry_mate(task.game);
        failure.into_inner().map_or(Ok(()), Err)
    }

    /// The main thread searches alone, and tells `tracer` of every step.
    pub fn trace(&mut self, task: Task, tracer: Tracer) {
        self.0[0].search(Traced(tracer), task, Some(&mut |_| {}));
    }
}

/// Each helper starts two more, so that the main thread is not held up, and a short search is over
/// before it has started more threads than there are cores for.
fn enlist<'s>(
    scope: &'s thread::Scope<'s, '_>,
    helpers: &'s mut [Searcher],
    task: Task<'s>,
    failure: &'s OnceLock<io::Error>,
) {
    let is_wanted =
        !task.totals.is_over.load(Relaxed) && !task.timer.is_interrupted(task.limits.time);
    let Some((helper, others)) = helpers.split_first_mut().filter(|_| is_wanted) else { return };
    let started = thread::Builder::new().stack_size(STACK_BYTES).spawn_scoped(scope, move || {
        let (left, right) = others.split_at_mut(others.len() / 2);
        enlist(scope, left, task, failure);
        enlist(scope, right, task, failure);
        helper.search(Selective, task, None);
    });
    if let Err(error) = started {
        failure.get_or_init(|| error);
    }
}

/// Thread voting: the helpers' line that takes the place of the main thread's, if one does.
fn elect<'a>(
    main: &'a RootLine,
    helpers: impl Iterator<Item = &'a RootLine> + Clone,
) -> Option<&'a RootLine> {
    // At depth 1, a line may be a guess that was never searched.
    let helpers = helpers.filter(|line| line.depth >= main.depth.max(2));
    // What is proven is no matter of opinion, and only a faster mate overrules it.
    let mates = helpers.clone().filter(|line| line.gives_mate() && line.score > main.score);
    let fastest_mate = mates.max_by_key(|line| line.score);
    let is_open = |line: &RootLine| line.score.abs() < MAX_EVALUATION;
    if fastest_mate.is_some() || !is_open(main) {
        return fastest_mate;
    }
    let voters = helpers.filter(|line| is_open(line)).chain([main]);
    let worst = voters.clone().map(|line| line.score).min()?;
    let weight = |line: &RootLine| i64::from((line.score - worst + vote_base()) * line.depth);
    let votes = |line: &RootLine| -> i64 {
        voters.clone().filter(|voter| voter.moves.first() == line.moves.first()).map(weight).sum()
    };
    let winner = voters.clone().max_by_key(|line| (votes(line), weight(line)))?;
    (winner.moves.first() != main.moves.first()).then_some(winner)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{
        chess::Move,
        search::{Bound, Value, value},
    };

    /// A move's bits, its score and its depth.
    type Vote = (u16, Value, i32);

    fn elected(main: Vote, helpers: &[Vote]) -> u16 {
        let line = |&(bits, score, depth): &Vote| {
            let plies = if value::is_mate(score) { value::mate_in(0) - score.abs() } else { 1 };
            let moves = (0..plies).map(|_| Move::from_bits(bits)).collect();
            RootLine { moves, score, bound: Bound::Exact, depth, selective_depth: 1, draw: None }
        };
        let (main, helpers) = (line(&main), Vec::from_iter(helpers.iter().map(line)));
        elect(&main, helpers.iter()).unwrap_or(&main).moves[0].bits()
    }

    #[test]
    fn depth_score_and_numbers_win_a_vote_and_the_main_thread_wins_a_tie() {
        assert_eq!(elected((1, 20, 10), &[(2, 20, 11)]), 2);
        assert_eq!(elected((1, 20, 10), &[(2, 30, 10)]), 2);
        assert_eq!(elected((1, 22, 10), &[(2, 20, 10), (2, 20, 10)]), 2);
        assert_eq!(elected((1, 20, 10), &[(2, 20, 10)]), 1);
    }

    #[test]
    fn threads_that_fell_behind_have_no_vote() {
        assert_eq!(elected((1, 20, 10), &[(2, 90, 9); 50]), 1);
        assert_eq!(elected((1, 20, 1), &[(2, 90, 1); 50]), 1);
    }

    #[test]
    fn only_a_faster_mate_overrules_a_proven_result() {
        let [fast, slow] = [3, 5].map(value::mate_in);
        assert_eq!(elected((1, slow, 10), &[(2, 900, 12); 9]), 1);
        assert_eq!(elected((1, value::mated_in(4), 10), &[(2, -900, 12)]), 1);
        assert_eq!(elected((1, slow, 10), &[(2, slow, 12), (3, fast, 10)]), 3);
        assert_eq!(elected((1, 900, 10), &[(1, 900, 12), (2, slow, 10)]), 2);
    }
}
