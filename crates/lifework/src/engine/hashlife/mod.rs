//! The HashLife engine: Bill Gosper's algorithm, for regular patterns and far futures.
//!
//! The world is a quadtree in which equal squares are one node. A square 2^n cells wide fixes its
//! own middle for 2^(n-2) generations, whatever lies outside it; that *future* is worked out once
//! and kept with the node. Where a pattern repeats itself in space or in time, so does the work.

mod collect;
mod leaf;
mod leap;
mod store;
mod stride;
mod table;
mod transfer;
mod universe;

#[cfg(test)]
mod tests;

use std::time::{Duration, Instant};

use leaf::{Kernel, LeafKernel};
use leap::{LOWEST_LEVEL, Leap};
use store::{EMPTY, Store};
use stride::Stride;
use transfer::Import;
use universe::Universe;

use super::{Engine, Pace, Stepper, Task};
use crate::cells::{Cells, MAX_LEVEL};
use crate::kernel::{Schedule, with_isa};
use crate::{Edges, Error, ErrorKind, Integer, Rect, Result};

/// Refuses a world that is neither the plane nor a torus that a quadtree can tile.
pub(super) fn check(task: &Task) -> Result<()> {
    let tiles =
        |side: Option<u64>| side.is_some_and(|side| side.is_power_of_two() && side >= 1 << LOWEST_LEVEL);
    let is_torus =
        task.grid.joins() == Edges::Wrap.into() && tiles(task.grid.width()) && tiles(task.grid.height());
    if task.grid.edges() == Edges::None || is_torus && !task.rule.has_birth_on_zero() {
        return Ok(());
    }
    Err(Error::unsupported(
        "the hashlife engine runs only the plane, and a plain torus whose sides are powers of two from 64 \
         under a rule without birth on 0; leave the engine at auto",
    ))
}

pub(super) struct HashLife {
    store: Store,
    universe: Universe,
    leap: Leap,
    /// The time spent on the leap so far.
    leap_time: Duration,
    stride: Stride,
}

impl HashLife {
    pub fn load(cells: &Cells, task: &Task) -> Result<Self> {
        let schedule = Schedule::new(task.rules());
        let kernel =
            with_isa!(task.settings.simd, |isa| Box::new(Kernel { isa, schedule }) as Box<dyn LeafKernel>)?;
        // The cells stay in memory until all of them are in the store.
        let (limit, mut import) = (task.settings.memory, Import::default());
        let mut store =
            Store::new(kernel, if cells.is_small() { limit } else { limit.without(cells.bytes()) });
        let universe =
            Universe::load(&mut store, cells, &task.grid, &mut import).map_err(|error| {
                match error.kind() {
                    ErrorKind::OutOfMemory => limit.exceeded("the pattern"),
                    _ => error,
                }
            })?;
        store.limit = limit;
        // Every level may have a batch in hand, and all of that has to outlive a collection.
        let batch_size = task.settings.memory.spare(0).map_or(1, |bytes| bytes >> 15).clamp(1, 256) as usize;
        Ok(Self {
            store,
            universe,
            leap: Leap::new(batch_size, task.settings.clone()),
            leap_time: Duration::ZERO,
            stride: Stride::new(import.busiest_level()),
        })
    }

    /// Works on the leap until it is done, which it says, or until the deadline.
    fn continue_leap(&mut self, pace: &Pace) -> Result<bool> {
        /// The clock costs as much as a small batch.
        const BATCHES_A_LOOK: usize = 32;
        loop {
            for _ in 0..BATCHES_A_LOOK {
                pace.check_interrupt()?;
                if self.leap.outcome(&self.store).is_some() {
                    return Ok(true);
                }
                let (nodes, leaves) = self.leap.room_needed();
                if !self.store.make_room(nodes, leaves) {
                    self.collect(pace)?;
                } else if self.store.catch_up() {
                    self.leap.proceed(&mut self.store);
                }
            }
            if pace.is_due() {
                return Ok(false);
            }
        }
    }

    fn collect(&mut self, pace: &Pace) -> Result<()> {
        match collect::collect(&mut self.store, &mut self.universe.root, &mut self.leap, pace)? {
            true => Ok(()),
            false => Err(self.store.limit.exceeded("even after collecting garbage, the pattern")),
        }
    }

    /// Repeats `work`, which keeps no number of a node, with collections in between until it has room.
    fn with_room<T>(&mut self, pace: &Pace, work: impl Fn(&mut Self) -> Result<T>) -> Result<T> {
        match work(self) {
            Err(error) if error.kind() == ErrorKind::OutOfMemory => {
                self.collect(pace).and_then(|()| work(self))
            }
            outcome => outcome,
        }
    }

    fn start_leap(&mut self, exponent: u32, pace: &Pace) -> Result<()> {
        self.leap.end(&mut self.store);
        let (node, level) = self.with_room(pace, |this| this.universe.framed(&mut this.store, exponent))?;
        self.leap.start(&mut self.store, node, level, exponent);
        self.leap_time = Duration::ZERO;
        Ok(())
    }

    fn finish_leap(&mut self, pace: &Pace) -> Result<()> {
        self.universe = self.with_room(pace, |Self { store, universe, leap, .. }| {
            let (future, level) = leap.outcome(store).zip(leap.top_level()).expect("the leap is done");
            universe.after(store, future, level - 1)
        })?;
        self.store.kernel.schedule().pass((self.leap.exponent == 0).into());
        self.leap.end(&mut self.store);
        Ok(())
    }
}

impl Stepper for HashLife {
    fn advance(&mut self, remaining: &mut Integer, pace: &Pace) -> Result<()> {
        const MOST_BITS: u32 = MAX_LEVEL - 6;
        if remaining.bit_length() > MOST_BITS.into() {
            return Err(Error::unsupported(format!(
                "HashLife advances by fewer than 2^{MOST_BITS} generations at once"
            )));
        }
        while *remaining > 0 && self.universe.root != EMPTY {
            let exponent = self.stride.exponent(remaining);
            if self.leap.top_level().is_none() || self.leap.exponent != exponent {
                self.start_leap(exponent, pace)?;
            }
            let start = Instant::now();
            let is_done = self.continue_leap(pace)?;
            self.leap_time += start.elapsed();
            if is_done {
                self.finish_leap(pace)?;
                *remaining -= Integer::power_of_two(exponent);
                self.stride.record(exponent, self.leap_time, self.leap.work, remaining);
            }
            if pace.is_due() {
                return Ok(());
            }
        }
        *remaining = Integer::ZERO;
        Ok(())
    }

    fn is_alive(&self, x: &Integer, y: &Integer) -> bool {
        self.universe.is_alive(&self.store, x, y)
    }

    fn population(&self) -> Integer {
        self.universe.population(&self.store)
    }

    fn bounds(&self) -> Option<Rect> {
        self.universe.bounds(&self.store)
    }

    fn cells(&self) -> Result<Cells> {
        self.universe.cells(&self.store)
    }

    fn bytes(&self) -> u64 {
        self.store.bytes()
    }

    fn engines(&self) -> Vec<Engine> {
        vec![Engine::HashLife]
    }
}
