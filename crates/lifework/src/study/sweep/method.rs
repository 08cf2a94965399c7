//! What each way of doing a sweep's runs has to offer: in a batch, one at a time, or on a GPU.

use std::ops::Range;

use super::{Run, Samples, Window};
use crate::Result;
use crate::job::{JobQueue, Reporter};

/// Does some runs, on a GPU or else on the processor. After a failure it has added nothing.
pub(super) type Work<'a> = &'a mut dyn FnMut(Range<u64>, Option<&dyn Method>) -> Result<Vec<Run>>;

/// A way for one thread to do runs, for as long as there are jobs.
pub(super) trait Method: Sync {
    /// Finds the cycle and population of the run that `start` gives for each job.
    fn settle(
        &self,
        jobs: &JobQueue,
        start: &dyn Fn(u64) -> Run,
        found: &mut Vec<Run>,
        reporter: &mut Reporter,
    ) -> Result<()>;

    /// Replays the run at each job's place, and gives `add` its population at each sample.
    fn trace(
        &self,
        jobs: &JobQueue,
        runs: &[Run],
        samples: &Samples,
        add: &mut dyn FnMut(&Run, usize, u64),
        reporter: &mut Reporter,
    ) -> Result<()>;

    /// Replays the run at each job's place, and gives `put` that place and the run's totals over the window.
    fn average(
        &self,
        jobs: &JobQueue,
        runs: &[Run],
        window: Window,
        put: &mut dyn FnMut(usize, [u64; 2]),
        reporter: &mut Reporter,
    ) -> Result<()>;
}
