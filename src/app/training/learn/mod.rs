//! Learning without end: one long training run, which rounds of self-play feed, in one folder.

mod budget;
mod corpus;
mod folder;
mod playing;
mod plot;
mod state;
mod testing;
mod training;
mod trunk;

pub use state::Round;

use std::{
    collections::BTreeSet,
    path::{Path, PathBuf},
    sync::{Arc, OnceLock},
    time::{Duration, Instant},
};

use anyhow::Result;
use rayon::ThreadPool;

use crate::{
    Handle,
    app::progress::{Progress, note},
    eval::nnue::Network,
};
use budget::Budget;
use folder::{CANDIDATE, CHAMPION, Folder};
use state::{Stage, State};

/// A run that is told to stop has this long to finish its round, though training takes what it must.
const GRACE: Duration = Duration::from_secs(15);
/// Playing and testing break off this often, to save the state.
const SAVE_INTERVAL: Duration = Duration::from_secs(10);

pub struct Plan {
    /// The first champion, for a folder that has none. By default the embedded network.
    pub from: Option<Arc<Network>>,
    /// By default it grows with the champion's experience.
    pub round_positions: Option<u64>,
    pub duration: Option<Duration>,
    /// Whether files that are in the way are replaced, whatever they hold.
    pub is_forced: bool,
}

struct Learner<'a> {
    plan: &'a Plan,
    pool: &'a ThreadPool,
    handle: &'a Handle,
    folder: Folder,
    state: State,
    started: Instant,
    /// When the state's credit was right.
    saved: Instant,
    /// How far into the run a stop was first noticed.
    stopped: OnceLock<Duration>,
    /// Each is made once.
    complaints: BTreeSet<String>,
}

/// Runs until the plan's time is over or `handle` says stop, and then finishes the round with the
/// games that it has. Returns the champion's file.
pub fn learn(
    path: &Path,
    plan: &Plan,
    (pool, handle): (&ThreadPool, &Handle),
    mut on_round: impl FnMut(usize, &Round),
) -> Result<PathBuf> {
    let (folder, now) = (Folder::open(path, plan.is_forced)?, Instant::now());
    let state = resume(&folder, plan)?;
    folder.save_plot(&state)?;
    let (stopped, complaints) = Default::default();
    let mut learner = Learner {
        plan,
        pool,
        handle,
        folder,
        state,
        started: now,
        saved: now,
        stopped,
        complaints,
    };
    let mut is_last_round = false;
    loop {
        let next = match learner.state.stage.clone() {
            Stage::Playing if is_last_round => return Ok(path.join(CHAMPION)),
            Stage::Playing => {
                let next = learner.play()?;
                is_last_round = handle.is_stopped() || learner.budget().is_closing();
                next
            }
            Stage::Training { decayed } => pool.install(|| learner.train(decayed))?,
            Stage::Testing { round, seen } => learner.test(round, seen)?,
            Stage::Closing => {
                is_last_round |= handle.is_stopped() || learner.budget().left <= 0.0;
                learner.close(&mut on_round)?
            }
        };
        learner.save(next)?;
    }
}

fn resume(folder: &Folder, plan: &Plan) -> Result<State> {
    let mut state = folder.state()?;
    if !folder.has(CHAMPION) {
        if !state.rounds.is_empty() {
            note(format!(
                "{CHAMPION} is missing. The record of {} rounds is kept, but learning goes on from \
                 another network. To go on from the old champion, stop and put it back.",
                state.rounds.len()
            ));
        }
        state = State { rounds: state.rounds, start_round: state.start_round, ..State::default() };
        // In this order, so that a kill cannot leave an earlier champion's state to a new one.
        folder.save_state(&state)?;
        folder.save_network(
            CHAMPION,
            &plan.from.clone().unwrap_or_else(Network::embedded),
            None,
        )?;
    } else if plan.from.is_some() {
        note(format!("Going on from the folder's {CHAMPION}, and not from --from."));
    }
    note(format!("The champion is {}.", folder.network(CHAMPION)?));
    if !folder.has(CANDIDATE) {
        state.stage = match state.stage {
            Stage::Training { .. } => Stage::Training { decayed: 0 },
            _ => Stage::Playing,
        };
    }
    Ok(state)
}

impl Learner<'_> {
    fn progress(&self, stage: &str, progress: Progress) -> Progress {
        progress.titled(format!("Round {}, {stage}: ", self.round_number()))
    }

    fn complain(&mut self, complaints: &BTreeSet<String>) {
        complaints.iter().filter(|&text| self.complaints.insert(text.clone())).for_each(note);
    }

    /// From 1.
    fn round_number(&self) -> usize {
        self.state.rounds.len() + 1
    }

    fn budget(&self) -> Budget {
        let stop = || *self.stopped.get_or_init(|| self.started.elapsed()) + GRACE;
        let end = self.plan.duration.into_iter().chain(self.handle.is_stopped().then(stop)).min();
        let end = end.map_or(f64::INFINITY, |end| end.as_secs_f64());
        let left = end - (self.saved - self.started).as_secs_f64();
        let (budget, spent) = (Budget { credit: self.state.credit, left }, self.saved.elapsed());
        match self.state.stage {
            Stage::Playing => budget.after_playing(spent.as_secs_f64()),
            _ => budget.after_other_work(spent.as_secs_f64()),
        }
    }

    /// Books the time since the last call to the stage that had it, and moves on to `next`.
    fn save(&mut self, next: Stage) -> Result<()> {
        (self.state.credit, self.saved) = (self.budget().credit, Instant::now());
        self.state.stage = next;
        self.folder.save_state(&self.state)
    }
}
