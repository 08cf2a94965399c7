//! Reading and editing a world's cells, which stay in their engine where it can answer for them.

use super::World;
use super::state::State;
use crate::cells::{Cells, MAX_LEVEL, Viewport};
use crate::format::have_same_nodes;
use crate::{Error, Integer, Rect, Result};

impl World {
    /// Whether a cell is alive. Past an edge, this is what a cell at the edge sees there.
    pub fn get(&self, x: impl Into<Integer>, y: impl Into<Integer>) -> bool {
        self.rule().is_alive(self.state(x, y))
    }

    /// Brings a cell to life. Coordinates wrap on a torus; past a dead edge they are an error.
    ///
    /// A world that is running is edited in its engine, so HashLife keeps what it has worked out.
    pub fn set(&mut self, x: impl Into<Integer>, y: impl Into<Integer>) -> Result<()> {
        self.edit(&x.into(), &y.into(), 1)
    }

    /// Makes a cell dead. Coordinates are as for [`set`](Self::set).
    pub fn clear(&mut self, x: impl Into<Integer>, y: impl Into<Integer>) -> Result<()> {
        self.edit(&x.into(), &y.into(), 0)
    }

    /// Makes every cell dead.
    pub fn clear_all(&mut self) {
        self.replace_cells(Cells::default());
    }

    pub(crate) fn replace_cells(&mut self, cells: Cells) {
        (self.state, self.fill) = (State::Resting(cells), None);
    }

    fn edit(&mut self, x: &Integer, y: &Integer, state: u8) -> Result<()> {
        let grid = &self.task.grid;
        let outside = || Error::argument(format!("the cell ({x}, {y}) is outside the grid, {}", grid.span()));
        let (x, y) = grid.locate(x, y).ok_or_else(outside)?;
        self.state.set(&x, &y, state)?;
        self.fill = None;
        Ok(())
    }

    /// In how many of the eight directions a cell sees a live one, whichever of them the rule counts.
    pub fn neighbours(&self, x: impl Into<Integer>, y: impl Into<Integer>) -> usize {
        let (x, y) = (x.into(), y.into());
        let directions = (-1..=1).flat_map(|dy| (-1..=1).map(move |dx| (dx, dy)));
        directions.filter(|&(dx, dy)| (dx, dy) != (0, 0) && self.get(&x + dx, &y + dy)).count()
    }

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
        let refusal = |cause| Error::argument(format!("a cell cannot have state {state}: {cause}"));
        self.rule().check_state(state.into()).map_err(refusal)?;
        self.edit(&x.into(), &y.into(), state)
    }

    /// The number of cells in each of the rule's states. The count for state 0 is given as 0.
    ///
    /// It fails only if the cells cannot leave their engine within the memory limit.
    pub fn state_populations(&self) -> Result<Vec<Integer>> {
        let mut populations = self.state.state_populations()?;
        populations.resize(self.rule().states(), Integer::ZERO);
        Ok(populations)
    }

    /// The number of live cells.
    pub fn population(&self) -> Integer {
        if self.rule().has_marks() { self.state.odd_cells().population } else { self.state.population() }
    }

    /// The smallest rectangle that holds every live cell, if there is one.
    pub fn bounds(&self) -> Option<Rect> {
        if self.rule().has_marks() { self.state.odd_cells().bounds } else { self.state.bounds() }
    }

    /// Like [`bounds`](Self::bounds), with the marks of a History or Super rule, as a drawing shows them.
    pub fn bounds_with_marks(&self) -> Option<Rect> {
        self.state.bounds()
    }

    /// What a picture shows: the whole grid along a finite side, and the live cells and any marks along an
    /// infinite one.
    pub fn frame(&self) -> Option<Rect> {
        self.grid().extent().or_else(|| self.grid().frame(self.bounds_with_marks()))
    }

    /// The cells of a region, as [`Loader::bit_rows`](crate::Loader::bit_rows) takes them. Those past an edge are dead.
    ///
    /// It is refused unless the memory limit leaves the caller room to give each cell a byte.
    pub fn bit_rows(&self, region: &Rect) -> Result<Vec<u8>> {
        let (width, height) = region.checked_sides()?;
        let bytes = ((width + 8) * (height + 1)).to_u64().map_or(u128::MAX, u128::from);
        self.memory().check(bytes, format_args!("a region of {width}x{height} cells"))?;
        let [width, height] = [width, height].map(|side| side.to_u64().unwrap_or(0) as usize);
        if width == 0 || height == 0 {
            return Ok(Vec::new());
        }
        let window = match self.rule().has_marks() {
            true => self.cells_alive()?.window(region.x(), region.y(), width, height),
            false => self.state.look(Viewport::of_bits(region.x(), region.y(), width, height))?.into_bits(),
        };
        let mut rows = Vec::with_capacity(width.div_ceil(8) * height + 8);
        for y in 0..height {
            rows.extend(window.row(y).iter().flat_map(|word| word.to_le_bytes()));
            rows.truncate(width.div_ceil(8) * (y + 1));
        }
        Ok(rows)
    }

    /// The (x, y) of each live cell, from top to bottom and then from left to right.
    ///
    /// Fails if the list would pass the memory limit, or a coordinate does not fit.
    pub fn live_cells(&self) -> Result<Vec<(i64, i64)>> {
        let (population, limit) = (self.population(), self.task.settings.memory);
        let count = population.to_u64().unwrap_or(u64::MAX);
        let bytes = u128::from(count) * size_of::<(i64, i64)>() as u128;
        limit.check(bytes, format_args!("a list of {population} cells"))?;
        let far =
            || Error::unsupported("a live cell lies past 64-bit coordinates; write the world as life106");
        self.cells_alive()?.to_list().ok_or_else(far)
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

    fn check_window(&self, (columns, rows): (usize, usize), zoom: u32, bytes_a_square: usize) -> Result<()> {
        if zoom > MAX_LEVEL {
            return Err(Error::argument(format!("a square can be at most 2^{MAX_LEVEL} cells wide")));
        }
        let bytes = (columns as u128 * rows as u128).saturating_mul(bytes_a_square as u128);
        self.task.settings.memory.check(bytes, format_args!("a window of {columns}x{rows}"))
    }
}
