//! The tiled engine: only the tiles that are changing. [`lifework_kernel::tiles`] says how one is advanced.

mod arena;
mod transfer;

#[cfg(test)]
mod tests;

use arena::Arena;
use lifework_kernel::moving_tiles::{self, HALO, Job, SmallResults, Step};
use lifework_kernel::{InstructionSet, Schedule};

use super::thread_tuner::ThreadTuner;
use super::{Engine, Settings, Stepper, Task};
use crate::cells::{Cells, Viewport};
use crate::job::Deadline;
use crate::platform::Executor;
use crate::{Integer, Rect, Result};

/// About the most tiles that are visited between two looks at the clock.
const BATCH: usize = if cfg!(test) { 300 } else { 1 << 14 };
/// The tiles of more visits than this come from main memory.
const VISITS_IN_CACHE: usize = 1 << 13;
/// Fewer visits than this do not repay a thread's waking.
const VISITS_A_THREAD: usize = if cfg!(test) { 16 } else { 512 };

pub(super) fn load(cells: &Cells, task: &Task) -> Result<Box<dyn Stepper>> {
    Ok(Box::new(Tiled::new(cells, task)?))
}

struct Tiled {
    set: InstructionSet,
    schedule: Schedule,
    settings: Settings,
    arena: Arena,
    /// The cell from which the axes count.
    origin: [Integer; 2],
    /// Which of its two squares holds a tile's present cells.
    phase: usize,
    /// The generations and the schedule's turn in the latest step from each phase. Tiles sleep only
    /// through the same again.
    strides: [(u32, usize); 2],
    batch: Vec<Job>,
    small: SmallResults,
    /// How many tiles were in the latest batch, which foretells the next.
    visits: usize,
    total_visits: u64,
    tuner: ThreadTuner,
}

impl Tiled {
    /// How many threads the tiles that are awake could keep busy.
    fn threads(&self) -> usize {
        let useful = self.visits / VISITS_A_THREAD;
        // Every size of pool is kept, so only a few sizes are asked for.
        self.settings.threads_for(useful.checked_ilog2().map_or(1, |power| 1 << power))
    }

    /// Advances for as long as the choice of threads stands, and learns how good that was.
    fn advance_with_tuner(&mut self, remaining: &mut Integer, deadline: &Deadline) -> Result<()> {
        self.tuner = self.tuner.after(deadline, |is_threaded, deadline| {
            let (executor, before) =
                (Executor::new(if is_threaded { self.threads() } else { 1 }), self.total_visits);
            executor.install(|| self.advance_steadily(&executor, remaining, deadline))?;
            Ok(self.total_visits - before)
        })?;
        Ok(())
    }

    /// Advances until it is time to stop, or another number of threads would be useful.
    fn advance_steadily(
        &mut self,
        executor: &Executor,
        remaining: &mut Integer,
        deadline: &Deadline,
    ) -> Result<()> {
        let threads = self.threads();
        loop {
            deadline.interrupter.check()?;
            let turn = self.schedule.turn();
            if self.strides == [(HALO as u32, turn); 2] && self.arena.awake.iter().all(|list| list.is_empty())
            {
                *remaining = remaining.modulo(2 * HALO as u64).into();
            }
            let stride = remaining.to_u64().map_or(HALO as u64, |left| left.min(HALO as u64)) as u32;
            if stride == 0 {
                return Ok(());
            }
            if std::mem::replace(&mut self.strides[self.phase], (stride, turn)) != (stride, turn) {
                self.arena.wake_all(self.phase);
            }
            self.visit_batch(executor)?;
            if self.arena.awake[self.phase].is_empty() {
                self.phase ^= 1;
                self.schedule.pass(stride);
                *remaining -= u64::from(stride);
            }
            if *remaining == 0 || deadline.is_due() || self.threads() != threads {
                return Ok(());
            }
        }
    }

    fn visit_batch(&mut self, executor: &Executor) -> Result<()> {
        let Self { set, phase, ref schedule, ref small, ref mut arena, ref mut batch, .. } = *self;
        self.visits = arena.take_batch(phase, BATCH, batch)?;
        self.total_visits += self.visits as u64;
        let [from, to] = arena.squares.get_disjoint_mut([phase, phase ^ 1]).expect("the phases differ");
        let (tiles, flags, generations) = (&arena.tiles[..], &arena.flags[..], self.strides[phase].0);
        let prefetches = self.visits > VISITS_IN_CACHE;
        let step =
            Step { set, schedule, generations, phase, prefetches, axes: arena.axes, tiles, from, small };
        let (mut pages, mut passed) = (to.iter_mut(), 0);
        let jobs = batch.iter_mut().map(|job| {
            let skipped = job.page - std::mem::replace(&mut passed, job.page + 1);
            (job, &mut **pages.nth(skipped).expect("jobs come in the order of their pages"))
        });
        executor.threads().for_each(jobs, |(job, page)| step.visit(job, flags[job.page].on_border, page));
        arena.apply(phase, batch);
        Ok(())
    }
}

impl Stepper for Tiled {
    fn advance(&mut self, remaining: &mut Integer, deadline: &Deadline) -> Result<()> {
        loop {
            match self.threads() {
                1 => self.advance_steadily(&Executor::default(), remaining, deadline)?,
                _ => self.advance_with_tuner(remaining, deadline)?,
            }
            if *remaining == 0 || deadline.is_due() {
                return Ok(());
            }
        }
    }

    fn state(&self, x: &Integer, y: &Integer) -> u8 {
        self.get(x, y).into()
    }

    fn population(&self) -> Integer {
        moving_tiles::population(self.set, &self.arena.squares[self.phase]).into()
    }

    fn bounds(&self) -> Option<Rect> {
        let [columns, rows] = self.live_spans()?;
        let (x, y) = (&self.origin[0] + columns.start, &self.origin[1] + rows.start);
        Some(Rect::new(x, y, columns.end - columns.start, rows.end - rows.start))
    }

    fn cells(&self) -> Result<Cells> {
        Ok(self.export()?.translated(&self.origin[0], &self.origin[1]))
    }

    fn look(&self, viewport: &mut Viewport) -> bool {
        self.draw(viewport);
        true
    }

    fn set(&mut self, x: &Integer, y: &Integer, _: u8) -> bool {
        self.flip(x, y).is_some()
    }

    fn bytes(&self) -> u64 {
        self.arena.bytes()
    }

    fn engines(&self) -> Vec<Engine> {
        vec![Engine::Tiled]
    }
}
