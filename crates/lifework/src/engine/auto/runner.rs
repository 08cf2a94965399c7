//! A method that is in the race, with its copy of the world.

use crate::cells::Cells;
use crate::engine::method::Method;
use crate::engine::{Stepper, Task};
use crate::job::Deadline;
use crate::platform::Instant;
use crate::{Integer, Result};

#[derive(Default)]
pub(super) struct Runner {
    pub stepper: Option<Box<dyn Stepper>>,
    /// The leader's cells, which the next slice starts by loading.
    pub waiting: Option<Cells>,
    /// Generations behind the leader.
    pub lag: Integer,
    /// How often the method has been loaded.
    loads: u32,
    pub has_failed: bool,
}

/// What came of a slice of time.
pub(super) struct Slice {
    /// The generations that the engine still has to go.
    pub left: Integer,
    pub loading: f64,
    pub seconds: f64,
    pub outcome: Result<()>,
}

impl Runner {
    pub fn load(&mut self, method: Method, cells: &Cells, task: &Task) -> Result<()> {
        (self.stepper, self.lag, self.loads) = (None, Integer::ZERO, self.loads + 1);
        method.load(cells, task, self.loads - 1).map(|stepper| self.stepper = Some(stepper))
    }

    /// Runs until the deadline, or to the end of what the leader has `remaining`.
    pub fn run(&mut self, method: Method, task: &Task, remaining: &Integer, deadline: &Deadline) -> Slice {
        let mut start = Instant::now();
        let (mut outcome, mut loading) = (Ok(()), 0.0);
        if let Some(cells) = self.waiting.take() {
            outcome = self.load(method, &cells, task);
            (loading, start) = (start.elapsed().as_secs_f64(), Instant::now());
        }
        let mut left = remaining + &self.lag;
        if let Some(stepper) = &mut self.stepper {
            outcome = stepper.advance(&mut left, deadline);
        }
        Slice { left, loading, seconds: start.elapsed().as_secs_f64(), outcome }
    }
}
