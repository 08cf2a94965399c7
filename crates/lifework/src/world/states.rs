//! The states of cells, under rules that have more than two.

use super::World;
use crate::cells::Viewport;
use crate::{Error, Integer, Result};

impl World {
    /// A cell's state. Coordinates are as for [`get`](Self::get).
    ///
    /// ```
    /// let mut world = lifework::Loader::default().rule("Brian's Brain")?.parse("2A!")?;
    /// world.advance(1)?;
    /// assert_eq!((world.state(0, 0), world.state(0, 1)), (2, 1));
    /// assert_eq!(world.state_populations()?, [0, 4, 2]);
    /// # Ok::<(), lifework::Error>(())
    /// ```
    pub fn state(&self, x: impl Into<Integer>, y: impl Into<Integer>) -> u8 {
        self.task.grid.locate(&x.into(), &y.into()).map_or(0, |(x, y)| self.state.state(&x, &y))
    }

    /// Puts a cell in one of the rule's states. Coordinates are as for [`set`](Self::set).
    pub fn set_state(&mut self, x: impl Into<Integer>, y: impl Into<Integer>, state: u8) -> Result<()> {
        self.rule()
            .check_state(state.into())
            .map_err(|cause| Error::argument(format!("a cell cannot have state {state}: {cause}")))?;
        self.edit(&x.into(), &y.into(), state)
    }

    /// The number of cells in each of the rule's states. That of state 0 is given as 0.
    ///
    /// It fails only if the cells cannot leave their engine within the memory limit.
    pub fn state_populations(&self) -> Result<Vec<Integer>> {
        let mut populations = self.cells()?.state_populations();
        populations.resize(self.rule().states(), Integer::ZERO);
        Ok(populations)
    }

    /// The state of each square of a window, which is given as for [`densities`](Self::densities).
    ///
    /// With a `zoom` of 0 these are the cells. A larger square has the lowest state of its live cells, or
    /// from 64 cells a square upwards the lowest of some of them.
    pub fn states(
        &self,
        x: impl Into<Integer>,
        y: impl Into<Integer>,
        size: (usize, usize),
        zoom: u32,
    ) -> Result<Vec<u8>> {
        // The caller is left room for a copy.
        self.check_window(size, zoom, 2)?;
        Ok(self.state.look(Viewport::of_states(&x.into(), &y.into(), size, zoom))?.into_states())
    }
}
