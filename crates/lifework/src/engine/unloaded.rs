//! Cells that stay out of any engine: between steps under chance, during a search for their periods, or
//! when no engine has room for them.

use super::{Engine, Stepper};
use crate::cells::{Cells, OddCells};
use crate::job::Deadline;
use crate::{Integer, Rect, Result};

pub(super) struct Unloaded<Advance> {
    pub cells: Cells,
    /// The engine that the work is credited to.
    pub engine: Engine,
    /// Does to the cells what [`Stepper::advance`] is to.
    pub advance: Advance,
}

impl<Advance: FnMut(&mut Cells, &mut Integer, &Deadline) -> Result<()> + Send + Sync> Stepper
    for Unloaded<Advance>
{
    fn advance(&mut self, remaining: &mut Integer, deadline: &Deadline) -> Result<()> {
        (self.advance)(&mut self.cells, remaining, deadline)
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

    fn odd_cells(&self) -> OddCells {
        self.cells.odd_cells()
    }

    fn cells(&self) -> Result<Cells> {
        Ok(self.cells.clone())
    }

    fn bytes(&self) -> u64 {
        self.cells.bytes()
    }

    fn engines(&self) -> Vec<Engine> {
        vec![self.engine]
    }
}
