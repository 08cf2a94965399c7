//! Adding a pattern to a world.

use super::{Pattern, check_states};
use crate::pattern::Combination;
use crate::{Error, Result, World};

impl World {
    /// Adds a pattern's live cells, in their states, whole or not at all.
    ///
    /// Coordinates are as for [`set`](Self::set): they wrap on a torus, and past a dead edge they are an error.
    /// So is a pattern from a generation in which the rule's background is alive, unless it is alive here too.
    ///
    /// ```
    /// use lifework::{Edges, Grid, Pattern, World};
    ///
    /// let mut world = World::new(Grid::new(80, 40, Edges::Dead)?);
    /// world.paste(&Pattern::load("glider")?.at(-40, -20))?;
    /// assert!(world.to_string().starts_with(" O "));
    /// # Ok::<(), lifework::Error>(())
    /// ```
    pub fn paste(&mut self, pattern: &Pattern) -> Result<()> {
        check_states(&pattern.cells, self.rule())?;
        let (grid, limit) = (self.grid(), self.memory());
        let Some(frame) = pattern.bounds().and_then(|bounds| grid.frame(Some(bounds))) else { return Ok(()) };
        if pattern.task.is_odd && pattern.rule() == self.rule() && !self.has_live_background() {
            return Err(Error::argument(format!(
                "under {} the background alternates, so a pattern from an odd generation cannot join this one; \
                 advance one of them by a generation",
                self.rule()
            )));
        }
        let inside = pattern.cells.cropped(&frame, limit)?;
        let mut cells = self.cells()?.combined(&inside, Combination::UNION, limit)?;
        if inside.population() != pattern.population() {
            for (x, y, state) in
                pattern.cells.combined(&inside, Combination::DIFFERENCE, limit)?.to_states(limit)?
            {
                let outside = || {
                    Error::argument(format!(
                        "the cell ({x}, {y}) is outside the grid, {}; move the pattern",
                        grid.span()
                    ))
                };
                let (x, y) = grid.locate(&x, &y).ok_or_else(outside)?;
                cells.set(&x, &y, state)?;
            }
        }
        self.replace_cells(cells);
        Ok(())
    }

    /// Makes a pattern's cells the only live ones, as [`paste`](Self::paste) places them.
    pub fn set_pattern(&mut self, pattern: &Pattern) -> Result<()> {
        let mut empty = Self::from_cells(Default::default(), self.task().clone());
        empty.resume_at(self.generation().clone(), Default::default());
        empty.paste(pattern)?;
        self.replace_cells(empty.cells()?.clone());
        Ok(())
    }
}
