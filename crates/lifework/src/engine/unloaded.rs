//! Cells that stay out of any engine: between steps under chance, or when no engine has room for them.

use super::{Engine, Stepper};
use crate::cells::{Cells, OddCells};
use crate::job::Deadline;
use crate::{Integer, Rect, Result};

pub(super) struct Unloaded<Next> {
    pub cells: Cells,
    /// The engine that the work is credited to.
    pub engine: Engine,
    /// Gives the generation after some cells, or the reason why there is none.
    pub next: Next,
}

impl<Next: FnMut(&Cells, &Deadline) -> Result<Cells> + Send + Sync> Stepper for Unloaded<Next> {
    fn advance(&mut self, remaining: &mut Integer, deadline: &Deadline) -> Result<()> {
        while *remaining > 0 {
            deadline.interrupter.check()?;
            self.cells = (self.next)(&self.cells, deadline)?;
            *remaining -= 1;
            if deadline.is_due() {
                break;
            }
        }
        Ok(())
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
