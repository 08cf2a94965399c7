//! Many cells, or many generations, in one call.

use super::World;
use crate::cells::Viewport;
use crate::job::{REPORT_INTERVAL, Reporter};
use crate::{Error, Integer, Rect, Result};

/// What a number costs in a list, here and again in the caller's own form.
pub(super) const BYTES_A_NUMBER: u128 = 64;

impl World {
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

    /// Advances, and lists the population at the start, after `every` so many generations, and at the end.
    ///
    /// ```
    /// let mut world = lifework::World::load("r-pentomino")?;
    /// assert_eq!(world.populations(5, 2)?, [5, 7, 8, 9]);
    /// # Ok::<(), lifework::Error>(())
    /// ```
    pub fn populations(
        &mut self,
        generations: impl Into<Integer>,
        every: impl Into<Integer>,
    ) -> Result<Vec<Integer>> {
        self.populations_with(generations, every, |_| true)
    }

    /// Like [`populations`](Self::populations). `report` is told how many are listed, several times a
    /// second, and can stop it with `false`.
    pub fn populations_with(
        &mut self,
        generations: impl Into<Integer>,
        every: impl Into<Integer>,
        mut report: impl FnMut(u64) -> bool,
    ) -> Result<Vec<Integer>> {
        let (mut left, every) = (super::forwards(generations.into())?, every.into());
        if every < 1 {
            return Err(Error::argument("the interval of a series must be at least 1 generation"));
        }
        let scale = every.bit_length().saturating_sub(64) as u32;
        let count = ((&left >> scale).to_f64() / (&every >> scale).to_f64()) as u128;
        self.memory().check(count.saturating_mul(BYTES_A_NUMBER), "a series this long")?;
        let (mut series, mut reporter) = (vec![self.population()], Reporter::new(&mut report));
        while left > 0 {
            let stretch = (&every).min(&left).clone();
            left -= &stretch;
            reporter.advance(self, stretch)?;
            series.push(self.population());
            reporter.done += 1;
        }
        Ok(series)
    }

    /// Advances, and gives the cells of a region at the start, after `every` so many generations, and at the end.
    ///
    /// They follow each other as [`bit_rows`](Self::bit_rows) gives them, or [`states`](Self::states) under a rule
    /// with more than two. It is refused unless the memory limit leaves the caller room to give each cell a byte.
    /// `report` is as for [`populations_with`](Self::populations_with).
    pub fn trajectory(
        &mut self,
        region: &Rect,
        generations: u64,
        every: u64,
        mut report: impl FnMut(u64) -> bool,
    ) -> Result<Vec<u8>> {
        if every == 0 {
            return Err(Error::argument("the interval of a series must be at least 1 generation"));
        }
        let (frames, has_states) = (Integer::from(generations.div_ceil(every)) + 1, self.rule().states() > 2);
        let (width, height) = region.checked_sides()?;
        let bytes = (&frames * height * (width + 8) * if has_states { 24 } else { 10 }).to_u64();
        let work = format_args!("a trajectory of {frames} generations of {width}x{height} cells");
        self.memory().check(bytes.map_or(u128::MAX, |bytes| (bytes / 8).into()), work)?;
        let size = [width, height].map(|side| side.to_u64().unwrap_or(0) as usize).into();
        let (mut cells, mut left, mut reporter) = (Vec::new(), generations, Reporter::new(&mut report));
        loop {
            cells.extend(if has_states {
                self.states(region.x(), region.y(), size, 0)
            } else {
                self.bit_rows(region)
            }?);
            if left == 0 {
                return Ok(cells);
            }
            reporter.done += 1;
            reporter.advance(self, left.min(every))?;
            left -= left.min(every);
        }
    }
}

impl Reporter<'_> {
    /// Advances a world in slices, between which the caller is asked whether to go on.
    pub fn advance(&mut self, world: &mut World, generations: impl Into<Integer>) -> Result<()> {
        let mut remaining = generations.into();
        while remaining > 0 {
            remaining = world.advance_for(remaining, REPORT_INTERVAL)?;
            self.check()?;
        }
        Ok(())
    }
}
