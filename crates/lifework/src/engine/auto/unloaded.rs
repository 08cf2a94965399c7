//! Cells between two engines, when there is no room for both.

use crate::cells::Cells;
use crate::engine::{Engine, Stepper};
use crate::job::Deadline;
use crate::{Error, Integer, Rect, Result};

pub(super) struct Unloaded {
    pub cells: Cells,
    /// Why they left their engine.
    pub reason: Error,
}

impl Stepper for Unloaded {
    fn advance(&mut self, _: &mut Integer, _: &Deadline) -> Result<()> {
        Err(self.reason.clone())
    }

    fn state(&self, x: &Integer, y: &Integer) -> u8 {
        self.cells.state(x, y)
    }

    fn population(&self) -> Integer {
        self.cells.population()
    }

    fn bounds(&self) -> Option<Rect> {
        self.cells.bounds()
    }

    fn cells(&self) -> Result<Cells> {
        Ok(self.cells.clone())
    }

    fn bytes(&self) -> u64 {
        0
    }

    fn engines(&self) -> Vec<Engine> {
        Vec::new()
    }
}
