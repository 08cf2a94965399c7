//! An engine that is in the race, with its copy of the world and its recent speed.

use crate::engine::Stepper;
use crate::job::Deadline;
use crate::platform::Instant;
use crate::{Integer, Result};

pub(super) struct Runner {
    pub stepper: Box<dyn Stepper>,
    /// Generations behind the leader.
    pub lag: Integer,
    pub meter: Meter,
    /// Seconds that would be lost by loading the engine afresh.
    pub invested: f64,
}

/// What came of a slice of time.
pub(super) struct Slice {
    /// The generations that the engine still has to go.
    pub left: Integer,
    pub seconds: f64,
    pub outcome: Result<()>,
}

impl Runner {
    pub fn new(stepper: Box<dyn Stepper>, invested: f64) -> Self {
        Self { stepper, lag: Integer::ZERO, meter: Meter::default(), invested }
    }

    /// Runs until the deadline, or to the end of what the leader has `remaining`.
    pub fn run(&mut self, remaining: &Integer, deadline: &Deadline) -> Slice {
        let (start, wanted) = (Instant::now(), remaining + &self.lag);
        let mut left = wanted.clone();
        let outcome = self.stepper.advance(&mut left, deadline);
        let seconds = start.elapsed().as_secs_f64();
        self.meter.record((wanted - &left).to_f64(), seconds);
        Slice { left, seconds, outcome }
    }
}

/// An engine's recent speed: generations and seconds, with older ones counting for less.
#[derive(Debug, Default)]
pub(super) struct Meter {
    generations: f64,
    seconds: f64,
    /// The time since a generation was last completed, which in a long HashLife step is long.
    waiting: f64,
}

impl Meter {
    pub fn record(&mut self, generations: f64, seconds: f64) {
        self.waiting += seconds;
        if generations > 0.0 {
            // However short the slices, a millisecond or two of them is remembered.
            let kept = 1.0 - 0.5 * (self.waiting / 1e-3).min(1.0);
            self.generations = (kept * self.generations + generations).min(f64::MAX);
            self.seconds = kept * self.seconds + self.waiting;
            self.waiting = 0.0;
        }
    }

    /// Generations a second. A step in hand may be twice as long as the last without being slower.
    pub fn rate(&self) -> f64 {
        self.generations / self.seconds.max(self.waiting / 2.0).max(1e-9)
    }

    /// Whether the rate rests on enough time to be believed.
    pub fn is_reliable(&self) -> bool {
        self.seconds >= 3e-4
    }
}
