//! Numbered jobs that workers take in order, while their caller is told how many are done.

use std::ops::Range;
use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::mpsc::{self, RecvTimeoutError};
use std::sync::{Mutex, PoisonError};

use super::reporter::{REPORT_INTERVAL, Reporter};
use super::stop::Interrupter;
use crate::platform::Executor;
use crate::{Error, Result};

#[derive(Default)]
pub(crate) struct JobQueue {
    count: u64,
    next: AtomicU64,
    done: AtomicU64,
}

impl JobQueue {
    pub fn new(count: u64) -> Self {
        Self { count, ..Self::default() }
    }

    /// The next jobs, of which there are at most `most`, and none at the end.
    pub fn take(&self, most: u64) -> Range<u64> {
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

    /// Calls `work` on each worker, in a thread of its own, until all return, one fails, or `report` says
    /// to stop. Without threads, the first worker takes all the jobs.
    pub fn share<W: Send>(
        &self,
        workers: &mut [W],
        report: &mut dyn FnMut(u64) -> bool,
        work: impl Fn(&mut W, &mut Reporter) -> Result<()> + Sync,
    ) -> Result<()> {
        let (executor, mut report) = (Executor::new(workers.len()), |_| report(self.done.load(Relaxed)));
        if executor.threads().count() == 1 {
            return work(&mut workers[0], &mut Reporter::new(&mut report));
        }
        // Each thread owns a sender, so that the channel closes when all have ended, even by a panic.
        let ((sender, outcomes), interrupter) = (mpsc::channel(), Interrupter::default());
        let waiting =
            Vec::from_iter(workers.iter_mut().map(move |worker| Mutex::new(Some((worker, sender.clone())))));
        let start = |thread: usize| {
            let own = waiting[thread].lock().unwrap_or_else(PoisonError::into_inner).take();
            if let Some((worker, sender)) = own {
                let _ = sender.send(work(worker, &mut Reporter::silent(interrupter.clone())));
            }
        };
        executor.broadcast(&start, || {
            let mut outcome = Ok(());
            loop {
                let news = match outcomes.recv_timeout(REPORT_INTERVAL) {
                    Err(RecvTimeoutError::Disconnected) => return outcome,
                    Ok(news) => news,
                    Err(_) if outcome.is_err() || report(0) => Ok(()),
                    Err(_) => Err(Error::interrupted()),
                };
                outcome = outcome.and(news).inspect_err(|_| interrupter.interrupt());
            }
        })
    }
}
