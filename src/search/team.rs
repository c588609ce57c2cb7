//! Lazy SMP: every thread searches the same root. They help each other through the transposition
//! table and the corrections, and in the end they vote on the move.

use std::{
    io,
    sync::{OnceLock, atomic::Ordering::Relaxed},
    thread,
};

use super::{
    Line, Observer, OutOfMemory, Outcome, STACK_BYTES, Searcher, Task, params::*,
    score::MAX_EVALUATION, state::Traced, trace::Tracer,
};
use crate::eval::Evaluation;

pub struct Team {
    leader: Searcher,
    helpers: Vec<Helper>,
}

struct Helper {
    searcher: Searcher,
    /// Its result in the last search.
    best: Option<Line>,
}

impl Team {
    pub fn new(threads: usize, evaluation: &Evaluation) -> Result<Self, OutOfMemory> {
        let leader = Searcher::new(evaluation)?;
        let helper = |_| Ok(Helper { searcher: leader.helper(evaluation)?, best: None });
        Ok(Self { helpers: (1..threads).map(helper).collect::<Result<_, _>>()?, leader })
    }

    pub fn threads(&self) -> usize {
        1 + self.helpers.len()
    }

    pub fn forget(&mut self) {
        self.leader.forget();
        self.helpers.iter_mut().for_each(|helper| helper.searcher.forget());
    }

    /// Searches with the first `threads` of the team. The leader runs on the calling thread.
    pub fn search(&mut self, threads: usize, task: Task, observer: &mut dyn Observer) -> Outcome {
        let (leader, helpers) = (&mut self.leader, &mut self.helpers[..threads - 1]);
        helpers.iter_mut().for_each(|helper| helper.best = None);
        let failure = OnceLock::new();
        let mut best = thread::scope(|scope| {
            enlist(scope, helpers, task, &failure);
            leader.search(task, observer).best
        });
        if let Some(error) = failure.get() {
            observer.fault(format_args!("not all threads could be started: {error}"));
        }
        let others = helpers.iter().filter_map(|helper| helper.best.as_ref());
        // Several lines come only from one thread, so that their scores compare.
        if task.lines == 1
            && let Some(elected) = elect(&best, others)
        {
            best = elected.clone();
            observer.lines(&task.progress(std::slice::from_ref(&best)));
            leader.keep_promise(task.game, &best);
        }
        Outcome { best, nodes: task.totals.nodes() }
    }

    /// The leader searches alone, and tells `tracer` of every step.
    pub fn trace(&mut self, task: Task, tracer: Tracer) -> Outcome {
        let best = self.leader.run(Traced(tracer), task, Some(&mut ()));
        Outcome { best, nodes: task.totals.nodes() }
    }
}

/// Each helper starts two more, so that the leader is not held up, and a short search is over
/// before it has started more threads than there are cores for.
fn enlist<'s>(
    scope: &'s thread::Scope<'s, '_>,
    helpers: &'s mut [Helper],
    task: Task<'s>,
    failure: &'s OnceLock<io::Error>,
) {
    let is_wanted =
        !task.totals.is_over.load(Relaxed) && !task.is_interrupted(task.limits.move_time);
    let Some((helper, others)) = helpers.split_first_mut().filter(|_| is_wanted) else { return };
    let started = thread::Builder::new().stack_size(STACK_BYTES).spawn_scoped(scope, move || {
        let (left, right) = others.split_at_mut(others.len() / 2);
        enlist(scope, left, task, failure);
        enlist(scope, right, task, failure);
        helper.best = Some(helper.searcher.help(task));
    });
    if let Err(error) = started {
        failure.get_or_init(|| error);
    }
}

/// Thread voting: the helpers' line that takes the place of the leader's, if one does.
fn elect<'a>(
    leaders: &'a Line,
    helpers: impl Iterator<Item = &'a Line> + Clone,
) -> Option<&'a Line> {
    // At depth 1, a line may be a guess that was never searched.
    let helpers = helpers.filter(|line| line.depth >= leaders.depth.max(2));
    // What is proven is no matter of opinion, and only a faster mate overrules it.
    let mates = helpers.clone().filter(|line| line.gives_mate() && line.score > leaders.score);
    let fastest_mate = mates.max_by_key(|line| line.score);
    let is_open = |line: &Line| line.score.abs() < MAX_EVALUATION;
    if fastest_mate.is_some() || !is_open(leaders) {
        return fastest_mate;
    }
    let voters = helpers.filter(|line| is_open(line)).chain([leaders]);
    let worst = voters.clone().map(|line| line.score).min()?;
    let weight = |line: &Line| i64::from((line.score - worst + vote_base()) * line.depth);
    let votes = |line: &Line| -> i64 {
        voters.clone().filter(|voter| voter.moves.first() == line.moves.first()).map(weight).sum()
    };
    let winner = voters.clone().max_by_key(|line| (votes(line), weight(line)))?;
    (winner.moves.first() != leaders.moves.first()).then_some(winner)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{
        chess::Move,
        search::{Bound, Score, score},
    };

    /// A move's bits, its score and its depth.
    type Vote = (u16, Score, i32);

    fn elected(leaders: Vote, helpers: &[Vote]) -> u16 {
        let line = |&(bits, score, depth): &Vote| {
            let plies = if score::is_mate(score) { score::mate_in(0) - score.abs() } else { 1 };
            let moves = (0..plies).map(|_| Move::from_bits(bits)).collect();
            Line { moves, score, bound: Bound::Exact, depth, selective_depth: 1, draw: None }
        };
        let (leaders, helpers) = (line(&leaders), Vec::from_iter(helpers.iter().map(line)));
        elect(&leaders, helpers.iter()).unwrap_or(&leaders).moves[0].bits()
    }

    #[test]
    fn depth_score_and_numbers_win_a_vote_and_the_leader_wins_a_tie() {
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
        let [fast, slow] = [3, 5].map(score::mate_in);
        assert_eq!(elected((1, slow, 10), &[(2, 900, 12); 9]), 1);
        assert_eq!(elected((1, score::mated_in(4), 10), &[(2, -900, 12)]), 1);
        assert_eq!(elected((1, slow, 10), &[(2, slow, 12), (3, fast, 10)]), 3);
        assert_eq!(elected((1, 900, 10), &[(1, 900, 12), (2, slow, 10)]), 2);
    }
}
