//! Handing work from busy workers to idle ones.

use std::sync::atomic::AtomicU32;
use std::sync::atomic::Ordering::{Acquire, Relaxed, Release};
use std::sync::{Mutex, MutexGuard, PoisonError};

use super::entries::Id;

/// Claimed nodes of one level.
pub(super) struct Job {
    pub level: u32,
    pub nodes: Vec<Id>,
}

/// The jobs on offer. The two numbers are only hints, which spare the lock. Every worker reads them, so they
/// have a cache line to themselves.
#[derive(Default)]
#[repr(align(128))]
pub(super) struct Exchange {
    /// Some idle worker wants a job below this level.
    wanted: AtomicU32,
    /// The lowest level on offer, or 0.
    lowest: AtomicU32,
    jobs: Mutex<Vec<Job>>,
}

impl Exchange {
    pub fn jobs(&self) -> MutexGuard<'_, Vec<Job>> {
        self.jobs.lock().unwrap_or_else(PoisonError::into_inner)
    }

    #[inline]
    pub fn wanted(&self) -> Option<u32> {
        Some(self.wanted.load(Relaxed)).filter(|&ceiling| ceiling > 0)
    }

    /// Forgets who wants work. Any worker that still does will say so again.
    pub fn forget_wishes(&self) {
        self.wanted.store(0, Release);
    }

    pub fn offer(&self, job: Job) {
        let mut jobs = self.jobs();
        jobs.push(job);
        self.note_lowest(&jobs);
        drop(jobs);
        self.forget_wishes();
    }

    /// Takes the largest job below `ceiling`. If there is none and `asks`, that is made known.
    pub fn take(&self, ceiling: u32, asks: bool) -> Option<Job> {
        let wanted = self.wanted.load(Acquire);
        if !(1..ceiling).contains(&self.lowest.load(Relaxed)) {
            if asks && wanted < ceiling {
                self.wanted.fetch_max(ceiling, Relaxed);
            }
            return None;
        }
        let mut jobs = self.jobs();
        let best =
            (0..jobs.len()).filter(|&job| jobs[job].level < ceiling).max_by_key(|&job| jobs[job].level);
        let job = best.map(|best| jobs.swap_remove(best));
        self.note_lowest(&jobs);
        job
    }

    fn note_lowest(&self, jobs: &[Job]) {
        self.lowest.store(jobs.iter().map(|job| job.level).min().unwrap_or(0), Relaxed);
    }
}
