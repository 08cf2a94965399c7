//! An engine that is in the race, with its copy of the world.

use super::meter::Meter;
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
