//! `go mate`: the prover and the ordinary search take turns, each longer than the last.
//!
//! The prover misses no mate and can show that there is none. The ordinary search finds long mates
//! much sooner, and gives a move when there is no mate.

use super::{Engine, Request};
use crate::search::{
    Bound, Budget, LONGEST_MATE, Limits, Line, Observer, Outcome, Paused, Prover, RootMoves, score,
};

const FIRST_TURN_NODES: u64 = 8000;
/// The prover's nodes are cheaper, so it gets this many for each of the search's.
const PROVER_SHARE: u64 = 4;

impl Engine {
    pub(super) fn solve_mate(
        &mut self,
        request: Request,
        longest: u32,
        observer: &mut dyn Observer,
    ) -> Outcome {
        let Request { game, limits, signals, stopwatch, .. } = request;
        let move_time = limits
            .clock
            .map(|clock| Budget::new(clock).soft)
            .into_iter()
            .chain(limits.move_time)
            .min();
        let must_stop = || {
            signals.is_stopped()
                || (!signals.is_pondering()
                    && move_time.is_some_and(|time| stopwatch.elapsed() >= time))
        };
        let first_moves: Vec<_> =
            RootMoves::new(game, request.root_moves, None).candidates().collect();
        let mut prover = Prover::new(game, &first_moves, &must_stop)
            .inspect_err(|error| observer.remark(format_args!("mates cannot be proved: {error}")))
            .ok();
        let deepest_proof =
            longest.min(LONGEST_MATE).min(limits.depth.map_or(u32::MAX, |depth| depth.div_ceil(2)));
        let (node_limit, mut nodes, mut turn) =
            (limits.nodes.unwrap_or(u64::MAX), 0, FIRST_TURN_NODES);
        let mut ruled_out = 0;

        loop {
            let allowed = turn.min(node_limit - nodes);
            let limits = Limits { nodes: Some(allowed), move_time, clock: None, ..limits };
            let Outcome { mut best, nodes: searched } =
                self.run(Request { limits, ..request }, 1, &mut ());
            nodes += searched;
            let is_wanted = |line: &Line| {
                line.bound == Bound::Exact && score::is_mate_within(line.score, longest)
            };

            while let Some(prover) =
                prover.as_mut().filter(|_| !is_wanted(&best) && ruled_out < deepest_proof)
            {
                let before = prover.nodes;
                prover.node_limit = Some(
                    before
                        + turn.saturating_mul(PROVER_SHARE).min(node_limit.saturating_sub(nodes)),
                );
                let proof = prover.prove(ruled_out + 1);
                nodes += prover.nodes - before;
                match proof {
                    Err(Paused) => break,
                    Ok(None) => ruled_out += 1,
                    Ok(Some(moves)) => {
                        let (plies, bound) = (moves.len(), Bound::Exact);
                        best = Line {
                            moves,
                            score: score::mate_in(plies),
                            bound,
                            depth: plies as i32,
                            selective_depth: plies,
                        };
                    }
                }
            }

            let outcome = Outcome { best, nodes };
            self.report(&outcome, request, observer);
            if ruled_out == longest {
                observer.remark(format_args!("there is no mate in {longest}"));
            }
            let is_exhausted =
                searched < allowed && (prover.is_none() || ruled_out == deepest_proof);
            if is_wanted(&outcome.best)
                || ruled_out == longest
                || is_exhausted
                || nodes >= node_limit
                || must_stop()
            {
                return outcome;
            }
            turn = turn.saturating_mul(2);
        }
    }
}
