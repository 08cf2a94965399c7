//! Counting changes and differences in every generation, without taking the cells out of their engine.

use lifework_kernel::dense::Lattice;

use super::World;
use super::bulk::BYTES_A_NUMBER;
use crate::cells::Combination;
use crate::job::Reporter;
use crate::platform::Executor;
use crate::{Error, Integer, Interrupter, Result};

/// How a generation differs from the one before.
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub struct Activity {
    /// The cells that were dead, and are alive.
    pub births: Integer,
    /// The cells that were alive, and are dead.
    pub deaths: Integer,
}

/// A world in a lattice, which is stepped a generation at a time.
pub(crate) struct Stepwise<'a> {
    pub lattice: &'a mut dyn Lattice,
    generation: &'a mut Integer,
    executor: Executor,
    interrupter: &'a Interrupter,
}

impl Stepwise<'_> {
    pub fn step(&mut self, reporter: &mut Reporter) -> Result<()> {
        self.check(reporter)?;
        self.lattice.advance(1, &self.executor);
        *self.generation += 1;
        Ok(())
    }

    /// Steps a copy of the lattice.
    pub fn step_copy(&self, copy: &mut dyn Lattice, reporter: &mut Reporter) -> Result<()> {
        self.check(reporter).map(|()| copy.advance(1, &self.executor))
    }

    /// Goes back to a copy from so many generations ago.
    pub fn go_back(&mut self, copy: &dyn Lattice, generations: u64) {
        self.lattice.copy_from(copy);
        *self.generation -= generations;
    }

    fn check(&self, reporter: &mut Reporter) -> Result<()> {
        self.interrupter.check().inspect_err(|_| self.interrupter.clear()).and_then(|()| reporter.check())
    }
}

impl World {
    /// Whether it can be [stepwise](Self::stepwise), beside so many copies of the lattice.
    pub(crate) fn suits_lattice(&self, copies: u128) -> bool {
        self.task.suits_lattice(copies, || self.population())
    }

    pub(crate) fn stepwise(&mut self) -> Result<Stepwise<'_>> {
        self.tell_task_the_generation();
        let (lattice, threads) = self.state.lattice(&self.task)?;
        let (generation, interrupter) = (&mut self.generation, &self.interrupter);
        Ok(Stepwise { lattice, generation, executor: Executor::new(threads), interrupter })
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
        Ok(self
            .cells_alive()?
            .combined(&other.cells_alive()?, Combination::CHANGES, self.memory())?
            .population())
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
        let design =
            |world: &Self| (world.grid().clone(), world.task.settings.simd, world.chance().is_some());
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
