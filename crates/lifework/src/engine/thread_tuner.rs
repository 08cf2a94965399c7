//! Whether threads are a gain, found by trying.
//!
//! There is a barrier after every step, which may last only microseconds. Threads pay while each has a core
//! to itself, and are slower than one thread when other programs want the cores.

use std::time::Duration;

use crate::Result;
use crate::job::Deadline;
use crate::platform::Instant;

/// The longest time between two trials, in lengths of one.
const LONGEST_INTERVAL: u32 = 64;

#[derive(Clone, Copy, Default)]
pub(super) struct ThreadTuner {
    /// How long a trial of the other choice lasts.
    trial: Duration,
    is_threaded: bool,
    /// The length of the intervals between trials, which grows while they agree.
    interval: Duration,
    /// During a trial, the rate of the interval before it.
    rate_to_beat: Option<f64>,
    spent: Duration,
    work_done: u64,
}

impl ThreadTuner {
    pub fn new(trial: Duration) -> Self {
        Self { trial, is_threaded: true, interval: 16 * trial, ..Self::default() }
    }

    pub fn is_threaded(&self) -> bool {
        self.is_threaded
    }

    /// How long the present choice stands.
    pub fn time_left(&self) -> Duration {
        if self.rate_to_beat.is_some() { self.trial } else { self.interval }.saturating_sub(self.spent)
    }

    /// Times `work`, which is told whether to use threads and when to stop, and says how much it did.
    pub fn after(
        mut self,
        deadline: &Deadline,
        work: impl FnOnce(bool, &Deadline) -> Result<u64>,
    ) -> Result<Self> {
        if deadline.threads(2) == 1 {
            return work(false, deadline).map(|_| self);
        }
        let start = Instant::now();
        let done = work(self.is_threaded, &deadline.at_latest(start + self.time_left()))?;
        self.record(done, start.elapsed());
        Ok(self)
    }

    pub fn record(&mut self, work_done: u64, time: Duration) {
        (self.work_done, self.spent) = (self.work_done + work_done, self.spent + time);
        if !self.time_left().is_zero() {
            return;
        }
        let time = std::mem::take(&mut self.spent);
        let rate = std::mem::take(&mut self.work_done) as f64 / time.as_secs_f64();
        match self.rate_to_beat.take() {
            None => (self.rate_to_beat, self.is_threaded) = (Some(rate), !self.is_threaded),
            Some(other) if rate > other => self.interval = 4 * self.trial,
            Some(_) => {
                (self.interval, self.is_threaded) =
                    ((4 * self.interval).min(LONGEST_INTERVAL * self.trial), !self.is_threaded)
            }
        }
    }
}
