//! Whether to [descend](super::descent) or to work in batches, and on how many threads.
//!
//! That follows from the *width* of the work: how many nodes a batch has on average. Narrow work is quicker by
//! descent, which is broken off now and then to measure the width again. Wide work gets threads after a moment.
//! Their number doubles while they are kept busy and halves while they are not, and now and then one thread is
//! timed against them.

use std::time::Duration;

use crate::engine::Settings;
use crate::engine::thread_tuner::ThreadTuner;

/// What the work is done by.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Way {
    /// A descent, for so many more nodes.
    Descent(u64),
    /// Batches, whose width is known after so many more, if it is in doubt.
    Batches(Option<u64>),
}

pub(super) struct Pace {
    settings: Settings,
    /// The nodes that are left to descent.
    descending: u64,
    /// The nodes and the batches since the width was last measured.
    sample: [u64; 2],
    is_wide: bool,
    /// How many threads there are when there are several: 0 at first, and 1 once there may be no more.
    several: usize,
    tuner: ThreadTuner,
    /// Since the number was last judged: the time, and the threads' idle time.
    spent: Duration,
    idle: Duration,
}

impl Pace {
    pub fn new(settings: &Settings) -> Self {
        let (tuner, settings) = (ThreadTuner::new(8 * settings.thresholds.thread_trial), settings.clone());
        let (descending, sample, is_wide, several, spent, idle) = Default::default();
        let mut pace = Self { settings, descending, sample, is_wide, several, tuner, spent, idle };
        // With no interval to double in, the number is at once the one that was asked for.
        if pace.settings.thresholds.thread_interval.is_zero() {
            pace.several = pace.at_most(pace.settings.threads.map_or(1, usize::from));
        }
        pace
    }

    fn at_most(&self, wanted: usize) -> usize {
        let room = self.settings.memory.bytes() / self.settings.thresholds.bytes_a_worker;
        self.settings.threads_for(wanted.min(room.try_into().unwrap_or(wanted)))
    }

    pub fn way(&self) -> Way {
        match self.descending {
            0 => {
                Way::Batches((!self.is_wide).then(|| self.settings.thresholds.width_sample - self.sample[1]))
            }
            nodes => Way::Descent(nodes),
        }
    }

    pub fn threads(&self) -> usize {
        if self.is_wide && self.tuner.is_threaded() { self.several.max(1) } else { 1 }
    }

    /// How long the present number of threads stands, if the width does.
    pub fn time_left(&self) -> Duration {
        match self.several {
            0 => self.settings.thresholds.thread_interval.saturating_sub(self.spent),
            _ => self.tuner.time_left(),
        }
    }

    pub fn keep_to_one(&mut self) {
        self.several = 1;
    }

    pub fn record_descent(&mut self, nodes: u64) {
        self.descending = self.descending.saturating_sub(nodes);
    }

    /// Notes the nodes and the batches that some threads have done, in some time of which part was idle.
    pub fn record_batches(
        &mut self,
        [nodes, batches]: [u64; 2],
        threads: usize,
        time: Duration,
        idle: Duration,
    ) {
        if self.is_wide && threads == self.threads() {
            self.judge_threads(nodes, time, idle);
        }
        self.sample = [self.sample[0] + nodes, self.sample[1] + batches];
        let thresholds = &self.settings.thresholds;
        if self.sample[1] >= thresholds.width_sample {
            let [nodes, batches] = std::mem::take(&mut self.sample);
            // Threads cut each other's batches, so they go on at a width at which they would not start.
            self.is_wide = nodes >= batches * thresholds.narrow_width * if threads > 1 { 2 } else { 3 } / 2;
            if nodes < batches * thresholds.narrow_width {
                self.descending = 64 * thresholds.width_sample;
            }
        }
    }

    fn judge_threads(&mut self, nodes: u64, time: Duration, idle: Duration) {
        let threads = self.threads();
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
