//! How many threads to use.
//!
//! A short run stays on the caller's. After that the number doubles while they are kept busy and halves while
//! they are not, and now and then one thread is timed against them.

use std::time::Duration;

use crate::engine::Settings;
use crate::engine::thread_tuner::ThreadTuner;

pub(super) struct ThreadCount {
    settings: Settings,
    /// How many threads there are when there are several: 0 at first, and 1 once there may be no more.
    several: usize,
    tuner: ThreadTuner,
    /// Since the number was last judged: the time, and the threads' idle time.
    spent: Duration,
    idle: Duration,
}

impl ThreadCount {
    pub fn new(settings: &Settings) -> Self {
        let (tuner, spent) = (ThreadTuner::new(8 * settings.thresholds.thread_trial), Duration::ZERO);
        let mut count = Self { settings: settings.clone(), several: 0, tuner, spent, idle: spent };
        // With no interval to double in, the number is at once the one that was asked for.
        if settings.thresholds.thread_interval.is_zero() {
            count.several = count.at_most(settings.threads.map_or(1, usize::from));
        }
        count
    }

    fn at_most(&self, wanted: usize) -> usize {
        let room = self.settings.memory.bytes() / self.settings.thresholds.bytes_a_worker;
        self.settings.threads_for(wanted.min(room.try_into().unwrap_or(wanted)))
    }

    pub fn now(&self) -> usize {
        if self.tuner.is_threaded() { self.several.max(1) } else { 1 }
    }

    /// How long the present number of threads stands.
    pub fn time_left(&self) -> Option<Duration> {
        match self.several {
            0 => Some(self.settings.thresholds.thread_interval.saturating_sub(self.spent)),
            1 => None,
            _ => Some(self.tuner.time_left()),
        }
    }

    pub fn keep_to_one(&mut self) {
        self.several = 1;
    }

    pub fn record(&mut self, nodes: u64, time: Duration, idle: Duration) {
        let threads = self.now();
        if self.several > 1 {
            // The pace changes so much within a step that one thread has to win by a margin.
            self.tuner.record(nodes * if threads > 1 { 5 } else { 3 }, time);
        }
        if threads == 1 && self.several > 0 {
            return;
        }
        (self.spent, self.idle) = (self.spent + time, self.idle + idle);
        if self.spent > self.settings.thresholds.thread_interval {
            let all = std::mem::take(&mut self.spent) * threads as u32;
            let idle_share = std::mem::take(&mut self.idle).div_duration_f64(all);
            // Every size of pool is kept, so only a few sizes are asked for.
            self.several = self.at_most(match idle_share {
                ..0.25 => (threads + 1).next_power_of_two(),
                0.65.. => (threads.next_power_of_two() / 2).max(2),
                _ => threads,
            });
        }
    }
}
