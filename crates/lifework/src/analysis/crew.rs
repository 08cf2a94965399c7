//! Threads that share numbered jobs, while their caller watches.

use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::thread;

use crate::world::SLICE;
use crate::{Error, Result};

/// Numbered jobs that threads take in order.
#[derive(Default)]
pub(super) struct Jobs {
    count: u64,
    next: AtomicU64,
    done: AtomicU64,
    is_stopped: AtomicBool,
}

impl Jobs {
    pub fn new(count: u64) -> Self {
        Self { count, ..Self::default() }
    }

    /// The next jobs, of which there are at most `most`, and none at the end.
    pub fn take(&self, most: u64) -> std::ops::Range<u64> {
        let end = |next: u64| next.saturating_add(most).min(self.count);
        let (Ok(first) | Err(first)) = self.next.fetch_update(Relaxed, Relaxed, |next| Some(end(next)));
        first..end(first)
    }

    pub fn finish(&self, jobs: u64) {
        self.done.fetch_add(jobs, Relaxed);
    }

    /// How many jobs have been taken.
    pub fn taken(&self) -> u64 {
        self.next.load(Relaxed)
    }

    /// Fails once the work has been stopped.
    pub fn check(&self) -> Result<()> {
        if self.is_stopped.load(Relaxed) { Err(Error::interrupted()) } else { Ok(()) }
    }

    /// Calls `work` on each worker, in a thread of its own, until all return or `report` says to stop.
    ///
    /// `report` is told how many jobs are finished, on the calling thread, as Python's signals need.
    pub fn share<W: Send>(
        &self,
        workers: &mut [W],
        report: &mut dyn FnMut(u64) -> bool,
        work: impl Fn(&mut W) -> Result<()> + Sync,
    ) -> Result<()> {
        thread::scope(|scope| {
            let (sender, outcomes) = mpsc::channel();
            let mut outcome = Ok(());
            for (index, worker) in workers.iter_mut().enumerate() {
                let (sender, work) = (sender.clone(), &work);
                let started = thread::Builder::new().spawn_scoped(scope, move || sender.send(work(worker)));
                // The threads that did start take all the jobs between them.
                if let (0, Err(error)) = (index, started) {
                    return Err(Error::from(error).at("cannot start a thread"));
                }
            }
            drop(sender);
            loop {
                let news = match outcomes.recv_timeout(SLICE) {
                    Err(RecvTimeoutError::Disconnected) => return outcome,
                    Ok(news) => news,
                    Err(_) if outcome.is_err() || report(self.done.load(Relaxed)) => Ok(()),
                    Err(_) => Err(Error::interrupted()),
                };
                outcome = outcome.and(news);
                self.is_stopped.store(outcome.is_err(), Relaxed);
            }
        })
    }
}
