//! Works through many jobs on several threads, and keeps their order.

use std::{
    ops::ControlFlow::{self, Break, Continue},
    sync::{Mutex, PoisonError, mpsc},
    thread,
};

use anyhow::{Context, Result, ensure};

use crate::{Handle, search::STACK_BYTES};

/// For each thread, how far the work may run ahead of a slow job. This bounds the memory.
const JOBS_AHEAD: usize = 64;

/// `feed` offers the jobs until it is told to break. Each worker has a thread, and `each` gets the
/// results in the jobs' order. When it fails, `handle` ends the work that is under way.
pub fn in_order<Job: Send, Done: Send>(
    workers: Vec<impl FnMut(Job) -> Done + Send>,
    handle: &Handle,
    feed: impl FnOnce(&mut dyn FnMut(Job) -> ControlFlow<()>) -> Result<()> + Send,
    mut each: impl FnMut(Done) -> Result<()>,
) -> Result<()> {
    let (turns, due) = mpsc::sync_channel(JOBS_AHEAD * workers.len());
    let (offers, jobs) = mpsc::channel::<(Job, mpsc::Sender<Done>)>();
    let jobs = Mutex::new(jobs);
    let next_job = || jobs.lock().unwrap_or_else(PoisonError::into_inner).recv().ok();
    let mut offer = move |job| {
        let (reply, answer) = mpsc::channel();
        let is_taken = turns.send(answer).is_ok() && offers.send((job, reply)).is_ok();
        if is_taken { Continue(()) } else { Break(()) }
    };
    thread::scope(|scope| {
        let feeder = scope.spawn(move || feed(&mut offer));
        let started = workers.into_iter().try_for_each(|mut work| {
            let work_on = move || {
                while let Some((job, reply)) = next_job() {
                    let _ = (!handle.is_stopped()).then(|| reply.send(work(job)));
                }
            };
            thread::Builder::new().stack_size(STACK_BYTES).spawn_scoped(scope, work_on).map(drop)
        });
        let mut count = 0;
        let handed = started.context("cannot start the threads").and_then(move |()| {
            due.into_iter().try_for_each(|answer| {
                let done = answer.recv();
                // A search that was stopped has no result worth keeping.
                ensure!(!handle.is_stopped(), "interrupted after {count} positions");
                count += 1;
                each(done?)
            })
        });
        handle.stop();
        handed.and(feeder.join().expect("the feeder does not panic"))
    })
}
