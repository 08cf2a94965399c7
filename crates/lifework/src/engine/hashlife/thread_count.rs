//! How many threads to use.
//!
//! A short run stays on the caller's. After that the number doubles while they are kept busy and halves while they
//! are not, and now and then one thread is timed against them.

use std::time::Duration;

use crate::engine::Task;
use crate::engine::thread_tuner::ThreadTuner;

/// The time before any thread is started, and between changes of their number.
const INTERVAL: Duration = Duration::from_millis(if cfg!(test) { 0 } else { 12 });
/// Each worker holds frames and reserved places, which a tight limit has no room for.
const BYTES_A_THREAD: u64 = if cfg!(test) { 8 << 10 } else { 4 << 20 };

pub(super) struct ThreadCount {
    task: Task,
    /// How many there are when there are several. It is 0 at first, and 1 once there may be no more.
    several: usize,
    tuner: ThreadTuner,
    /// Since the number was last judged: the time, and the threads' idle time.
    spent: Duration,
    idle: Duration,
}

impl ThreadCount {
    pub fn new(task: &Task) -> Self {
        let (spent, idle) = Default::default();
        let mut count = Self { task: task.clone(), several: 0, tuner: ThreadTuner::new(8), spent, idle };
        // A unit test would be over before the number had doubled up to the one that it asks for.
        if cfg!(test) {
            count.several = count.at_most(task.settings.threads.map_or(1, usize::from));
        }
        count
    }

    fn at_most(&self, wanted: usize) -> usize {
        let settings = &self.task.settings;
        settings
            .threads_for(wanted.min((settings.memory.bytes() / BYTES_A_THREAD).try_into().unwrap_or(wanted)))
    }

    pub fn now(&self) -> usize {
        if self.tuner.is_threaded() { self.several.max(1) } else { 1 }
    }

    /// How long that stands.
    pub fn time_left(&self) -> Option<Duration> {
        match self.several {
            0 => Some(INTERVAL.saturating_sub(self.spent)),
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
        if self.spent > INTERVAL {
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
