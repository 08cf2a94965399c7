//! When a checkpoint is next saved.

use std::time::Duration;

use crate::platform::Instant;

const USUAL_INTERVAL: Duration = Duration::from_secs(10);
/// By default the wait after a save is at least this many times as long as the save.
const WAIT_PER_SAVE: u32 = 30;

#[derive(Debug)]
pub(crate) struct Timer {
    pub interval: Option<Duration>,
    /// When the latest save ended, and how long it took.
    latest: (Instant, Duration),
}

impl Timer {
    pub fn new(interval: Option<Duration>) -> Self {
        Self { interval, latest: (Instant::now(), Duration::ZERO) }
    }

    pub fn is_due(&self) -> bool {
        let (ended, took) = self.latest;
        ended.elapsed() >= self.interval.unwrap_or_else(|| USUAL_INTERVAL.max(took * WAIT_PER_SAVE))
    }

    /// Notes an attempt to save, which has just ended.
    pub fn record(&mut self, started: Instant) {
        self.latest = (Instant::now(), started.elapsed());
    }

    pub fn time<T>(&mut self, save: impl FnOnce() -> T) -> T {
        let started = Instant::now();
        let outcome = save();
        self.record(started);
        outcome
    }
}
