//! What each way of doing a sweep's runs has to offer: in a batch, one at a time, or on a GPU.

use std::ops::Range;

use super::{Run, Samples, Sweep, Window};
use crate::Result;
use crate::job::{JobQueue, Reporter};

/// Does some runs, on a GPU or else on the processor. After a failure it has added nothing.
pub(super) type Work<'a> = &'a mut dyn FnMut(Range<u64>, Option<&dyn Method>) -> Result<Vec<Run>>;

/// A function that is given a run, a sample, and the run's population at that sample.
pub(super) type Add<'a> = &'a mut dyn FnMut(&Run, usize, u64);
/// A function that is given the place of a run, and its totals over the window.
pub(super) type Put<'a> = &'a mut dyn FnMut(usize, [u64; 2]);

/// Runs that are yet to be done, with a job for each place in the sweep from `first` on.
pub(super) struct Starts<'a> {
    pub jobs: JobQueue,
    pub sweep: &'a Sweep,
    pub first: u64,
}

impl Starts<'_> {
    pub fn run(&self, job: u64) -> Run {
        self.sweep.start(self.first + job)
    }
}

/// Runs that are to be replayed, with a job for each place in the list.
pub(super) struct Replays<'a> {
    pub jobs: JobQueue,
    pub runs: &'a [Run],
}

/// A way for one thread to do runs, for as long as there are jobs.
pub(super) trait Method: Sync {
    /// Finds the cycle and population of the run of each job.
    fn settle(&self, starts: &Starts, found: &mut Vec<Run>, reporter: &mut Reporter) -> Result<()>;

    /// Replays the run at each job's place, and gives `add` its population at each sample.
    fn trace(&self, replays: &Replays, samples: &Samples, add: Add, reporter: &mut Reporter) -> Result<()>;

    /// Replays the run at each job's place, and gives `put` that place and the run's totals over the window.
    fn average(&self, replays: &Replays, window: Window, put: Put, reporter: &mut Reporter) -> Result<()>;
}
