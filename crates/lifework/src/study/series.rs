//! Series: advancing a world, and measuring it on the way.

use crate::cells::Combination;
use crate::job::Reporter;
use crate::world::forwards;
use crate::{Error, Integer, Rect, Result, World};

/// The bytes that a number costs in a list, here and again in the caller's own form.
const BYTES_A_NUMBER: u128 = 64;

/// How a generation differs from the one before.
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub struct Activity {
    /// The cells that were dead, and are alive.
    pub births: Integer,
    /// The cells that were alive, and are dead.
    pub deaths: Integer,
}

impl World {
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
        let (mut left, every) = (forwards(generations.into())?, every.into());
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
    /// The frames follow each other as [`bit_rows`](Self::bit_rows) gives them, or [`states`](Self::states) under a rule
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
            let frame =
                if has_states { self.states(region.x(), region.y(), size, 0) } else { self.bit_rows(region) };
            cells.extend(frame?);
            if left == 0 {
                return Ok(cells);
            }
            reporter.done += 1;
            reporter.advance(self, left.min(every))?;
            left -= left.min(every);
        }
    }

    /// Advances, and lists the births and deaths of each new generation.
    ///
    /// ```
    /// let mut blinker: lifework::World = "3o!".parse()?;
    /// assert!(blinker.activity(5)?.iter().all(|step| step.births == 2 && step.deaths == 2));
    /// # Ok::<(), lifework::Error>(())
    /// ```
    pub fn activity(&mut self, generations: u64) -> Result<Vec<Activity>> {
        self.activity_with(generations, |_| true)
    }

    /// Like [`activity`](Self::activity). `report` is told how many are listed, several times a second, and can
    /// stop it with `false`.
    pub fn activity_with(
        &mut self,
        generations: u64,
        mut report: impl FnMut(u64) -> bool,
    ) -> Result<Vec<Activity>> {
        self.memory().check(u128::from(generations) * 2 * BYTES_A_NUMBER, "a series this long")?;
        let mut series = Vec::new();
        self.for_each_activity(generations, &mut Reporter::new(&mut report), &mut |step| series.push(step))?;
        Ok(series)
    }

    pub(crate) fn for_each_activity(
        &mut self,
        generations: u64,
        reporter: &mut Reporter,
        visit: &mut dyn FnMut(Activity),
    ) -> Result<()> {
        if self.suits_lattice(1) {
            let mut now = self.stepwise()?;
            let mut before = now.lattice.duplicate();
            for done in 0..generations {
                if done > 0 {
                    before.copy_from(now.lattice);
                }
                reporter.done = done;
                now.step(reporter)?;
                let [births, deaths] = now.lattice.differences(before.as_ref()).map(Integer::from);
                visit(Activity { births, deaths });
            }
            return Ok(());
        }
        let mut before = self.cells_alive()?;
        for done in 0..generations {
            reporter.done = done;
            reporter.advance(self, 1)?;
            let now = self.cells_alive()?;
            let births = now.combined(&before, Combination::DIFFERENCE, self.memory())?.population();
            visit(Activity { deaths: before.population() + &births - now.population(), births });
            before = now;
        }
        Ok(())
    }

    /// In how many cells another world's states differ from these: the Hamming distance. Marks do not count.
    pub fn distance(&self, other: &Self) -> Result<Integer> {
        if self.grid().sides() != other.grid().sides()
            || self.has_live_background() != other.has_live_background()
        {
            return Err(Error::argument(
                "two worlds have a distance only if their grids are of one size, and they have one background",
            ));
        }
        let (own, other) = (self.cells_alive()?, other.cells_alive()?);
        Ok(own.combined(&other, Combination::CHANGES, self.memory())?.population())
    }

    /// Advances both worlds, and lists their [distance](Self::distance) at each new generation.
    ///
    /// Under one [`Chance`](crate::Chance) and at one generation, the two get the same draws.
    ///
    /// ```
    /// let mut world = lifework::World::random(64, 64, 0.35, 1)?;
    /// let mut damaged = world.try_clone()?;
    /// damaged.set(0, 0)?;
    /// let damage = world.damage(&mut damaged, 100)?;
    /// assert_eq!(damage[99], world.distance(&damaged)?);
    /// # Ok::<(), lifework::Error>(())
    /// ```
    pub fn damage(&mut self, other: &mut Self, generations: u64) -> Result<Vec<Integer>> {
        self.damage_with(other, generations, |_| true)
    }

    /// Like [`damage`](Self::damage), with a `report` as for [`activity_with`](Self::activity_with). If that
    /// stops it, one world may be a generation ahead.
    pub fn damage_with(
        &mut self,
        other: &mut Self,
        generations: u64,
        mut report: impl FnMut(u64) -> bool,
    ) -> Result<Vec<Integer>> {
        self.memory().check(u128::from(generations) * BYTES_A_NUMBER, "a series this long")?;
        let (mut series, reporter) = (Vec::new(), &mut Reporter::new(&mut report));
        // Two lattices can be compared only if they are laid out alike, which depends on the threads too.
        let design = |world: &Self| {
            let settings = &world.task().settings;
            (world.grid().clone(), settings.simd, settings.threads, world.chance().is_some())
        };
        if design(self) == design(other) && self.suits_lattice(0) && other.suits_lattice(0) {
            let (mut own, mut other) = (self.stepwise()?, other.stepwise()?);
            for done in 0..generations {
                reporter.done = done;
                own.step(reporter).and_then(|()| other.step(reporter))?;
                series.push(own.lattice.differences(other.lattice).iter().sum::<u64>().into());
            }
            return Ok(series);
        }
        self.distance(other)?;
        for done in 0..generations {
            reporter.done = done;
            reporter.advance(self, 1).and_then(|()| reporter.advance(other, 1))?;
            series.push(self.distance(other)?);
        }
        Ok(series)
    }
}
