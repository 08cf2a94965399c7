//! Copies and views of a world, for showing and comparing it.

use super::World;
use super::state::State;
use crate::cells::{MAX_LEVEL, Viewport};
use crate::format::have_same_nodes;
use crate::{Error, Integer, Interrupter, Result};

impl World {
    /// A separate world with the same cells, which the two share until one changes.
    ///
    /// It fails only if the cells cannot leave their engine within the memory limit.
    pub fn try_clone(&self) -> Result<Self> {
        Ok(Self {
            task: self.task.clone(),
            state: State::Resting(self.state.cells()?.clone()),
            generation: self.generation.clone(),
            fill: self.fill.clone(),
            interrupter: Interrupter::default(),
            is_rule_stated: self.is_rule_stated,
            origin: self.origin.clone(),
            comments: self.comments.clone(),
            warnings: self.warnings.clone(),
            worded_warnings: Default::default(),
        })
    }

    /// Whether the same cells are alive and in the same states, whatever the rules, grids and generations.
    ///
    /// It fails only if the cells cannot leave their engines, or be compared, within the memory limit.
    pub fn has_same_cells(&self, other: &Self) -> Result<bool> {
        if self.state.population() != other.state.population() || self.state.bounds() != other.state.bounds()
        {
            return Ok(false);
        }
        match (self.cells()?, other.cells()?) {
            (one, other) if one.highest_state() != other.highest_state() => Ok(false),
            (plain, other) | (other, plain) if !plain.is_repetitive() => match plain.highest_state() {
                ..2 => Ok(plain.is_within(other)),
                _ => Ok(plain.differences(other, 1, self.memory())?.is_empty()),
            },
            (one, other) => have_same_nodes(one, other, self.memory()),
        }
    }

    /// The live fraction of each square of a window, row by row. The squares are 2^`zoom` cells wide,
    /// and the first has (`x`, `y`) as its top left cell. A square with any live cell is above 0.
    ///
    /// A running world is looked at in its engine, so this suits drawing every frame. From 64 cells a square
    /// upwards, a cell may count towards the square beside its own. The marks of History and Super count too.
    ///
    /// ```
    /// let block: lifework::World = "2o$2o!".parse()?;
    /// assert_eq!(block.densities(-1, 0, (2, 1), 1)?, [0.5, 0.5]);
    /// # Ok::<(), lifework::Error>(())
    /// ```
    pub fn densities(
        &self,
        x: impl Into<Integer>,
        y: impl Into<Integer>,
        (columns, rows): (usize, usize),
        zoom: u32,
    ) -> Result<Vec<f32>> {
        self.check_window((columns, rows), zoom, size_of::<f32>())?;
        let viewport = Viewport::of_densities(&x.into(), &y.into(), (columns, rows), zoom);
        Ok(self.state.look(viewport)?.into_densities())
    }

    pub(super) fn check_window(
        &self,
        (columns, rows): (usize, usize),
        zoom: u32,
        bytes_a_square: usize,
    ) -> Result<()> {
        if zoom > MAX_LEVEL {
            return Err(Error::argument(format!("a square can be at most 2^{MAX_LEVEL} cells wide")));
        }
        let bytes = (columns as u128 * rows as u128).saturating_mul(bytes_a_square as u128);
        self.task.settings.memory.check(bytes, format_args!("a window of {columns}x{rows}"))
    }
}
