//! Stepping a world a generation at a time, with its cells open to comparison in the dense engine's lattice.

use lifework_kernel::dense::Lattice;

use super::World;
use crate::job::Reporter;
use crate::platform::Executor;
use crate::{Integer, Interrupter, Result};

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
    /// Whether the world can be [stepwise](Self::stepwise), beside so many copies of the lattice.
    pub(crate) fn suits_lattice(&self, copies: u128) -> bool {
        self.task.suits_lattice(copies, || self.population())
    }

    pub(crate) fn stepwise(&mut self) -> Result<Stepwise<'_>> {
        self.tell_task_the_generation();
        let (lattice, threads) = self.state.lattice(&self.task)?;
        let (generation, interrupter) = (&mut self.generation, &self.interrupter);
        Ok(Stepwise { lattice, generation, executor: Executor::new(threads), interrupter })
    }
}
