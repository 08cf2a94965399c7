//! Whether threads are a gain, found by trying.
//!
//! There is a barrier after every step, which may last only microseconds. That pays while each has a core
//! to itself, and is slower than one thread when other programs want the cores.

use std::time::Duration;

/// How long the other way is tried, and the longest time between two trials.
const TRIAL: Duration = Duration::from_millis(if cfg!(test) { 100 } else { 1 });
const LONGEST_INTERVAL: Duration = TRIAL.saturating_mul(64);

pub(super) struct ThreadTuner {
    is_threaded: bool,
    /// The length of the intervals between trials, which grows while they agree.
    interval: Duration,
    /// During a trial, the rate of the interval before it.
    rate_to_beat: Option<f64>,
    spent: Duration,
    visits: u64,
}

impl ThreadTuner {
    pub fn new() -> Self {
        Self { is_threaded: true, interval: TRIAL, rate_to_beat: None, spent: Duration::ZERO, visits: 0 }
    }

    pub fn is_threaded(&self) -> bool {
        self.is_threaded
    }

    /// How long the present choice stands.
    pub fn time_left(&self) -> Duration {
        if self.rate_to_beat.is_some() { TRIAL } else { self.interval }.saturating_sub(self.spent)
    }

    pub fn record(&mut self, visits: u64, time: Duration) {
        (self.visits, self.spent) = (self.visits + visits, self.spent + time);
        if !self.time_left().is_zero() {
            return;
        }
        let time = std::mem::take(&mut self.spent);
        let rate = std::mem::take(&mut self.visits) as f64 / time.as_secs_f64();
        match self.rate_to_beat.take() {
            None => (self.rate_to_beat, self.is_threaded) = (Some(rate), !self.is_threaded),
            Some(other) if rate > other => self.interval = 4 * TRIAL,
            Some(_) => {
                (self.interval, self.is_threaded) =
                    ((4 * self.interval).min(LONGEST_INTERVAL), !self.is_threaded)
            }
        }
    }
}
