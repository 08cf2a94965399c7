//! Moving tiles: the tiled engine for two states on the nearest neighbours.
//!
//! The plain algorithm cuts the world into tiles, and steps only those beside which something has changed.
//! Here a tile is 52x52 cells. A *visit* puts it and 12 lines of its neighbours' cells in a 64x64 *window*,
//! advances that by up to [`HALO`] generations in registers, and keeps the middle, which is still right.
//!
//! - **The tiles move.** The middle lies 6 cells from the window's corner, so the tiles go right and down in
//!   one step, and back in the next. A window then needs three neighbours, not eight.
//!
//!   ```text
//!   phase 0   |  tile 0  |  tile 1  |  tile 2  |
//!             [ window 0    ]
//!   phase 1     |  tile 0  |  tile 1  |  tile 2  |
//!                       [    window 1 ]
//!   phase 0   |  tile 0  |  tile 1  |  tile 2  |
//!   ```
//! - **A square for each phase.** A step reads one and writes the other, so it can stop anywhere, and threads
//!   share nothing that they write.
//! - **Sleep.** If a window is as it was two steps ago, the square already holds the result. So whatever has
//!   a period that divides 12 sleeps, and a world asleep reaches any generation at once. A step whose length
//!   differs from that of two steps ago visits every tile once.
//! - **Narrow windows** are laid side by side in one square, so four gliders cost one pass of the kernel.
//! - **Small windows**, whose live cells fit in 5x5, are looked up in a cache, and only their live rows are
//!   read and written. A lone glider needs no pass at all.
//! - **Pages.** Tiles lie in pages of 64, and the work list is a bit for each, so visits go in memory's order
//!   and no tile is ever copied elsewhere.
//! - **Freeing.** A tile goes when both of its windows are empty, so an escaping glider costs constant
//!   memory.
//! - **Edges.** Tiles at a dead edge are masked every generation, and on a torus the last two of a row share
//!   the remainder. A grid of any size so costs only its live tiles.
//! - **Threads** are timed against one thread, again and again, once 1,024 tiles are awake. They are used
//!   only while they are faster.
//!
//! Stepping only the columns that changes can reach would save a fifth of the arithmetic, but tracking them
//! costs as much, so a window is stepped whole. A tile counts as 1,596 bytes against the memory limit, with
//! its share of the exported cells. Patterns 2^62 or more cells wide or high are refused.

mod arena;
mod transfer;

#[cfg(test)]
mod tests;

use arena::Arena;
use lifework_kernel::moving_tiles::{self, HALO, Job, SmallResults, Step, WorkList};
use lifework_kernel::{InstructionSet, Schedule};
pub(super) use transfer::load;

use super::thread_tuner::ThreadTuner;
use super::{Engine, Settings, Stepper};
use crate::cells::{Cells, Viewport};
use crate::job::Deadline;
use crate::platform::Executor;
use crate::{Integer, Rect, Result};

/// The tiles of more visits than this come from main memory.
const VISITS_IN_CACHE: usize = 1 << 13;
/// The clock costs as much as a visit.
const VISITS_A_LOOK: usize = 32;

struct MovingTiles {
    set: InstructionSet,
    schedule: Schedule,
    settings: Settings,
    arena: Arena,
    /// The cell from which the axes count.
    origin: [Integer; 2],
    /// Which of a tile's two squares holds its present cells.
    phase: usize,
    /// The generations and the schedule's turn in the latest step from each phase. Tiles sleep only through a
    /// step that repeats them.
    strides: [(u32, usize); 2],
    batch: Vec<Job>,
    small: SmallResults,
    /// How many tiles were in the latest batch, which foretells the next.
    visits: usize,
    total_visits: u64,
    tuner: ThreadTuner,
}

impl MovingTiles {
    /// How many threads the tiles that are awake could keep busy.
    fn threads(&self) -> usize {
        let useful = self.visits / self.settings.thresholds.visits_a_thread;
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
        let (threads, mut unwatched) = (self.threads(), VISITS_A_LOOK);
        loop {
            deadline.interrupter.check()?;
            let turn = self.schedule.turn();
            if self.strides == [(HALO as u32, turn); 2] && self.arena.awake.iter().all(WorkList::is_empty) {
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
            unwatched += 1 + self.visits;
            if unwatched > VISITS_A_LOOK {
                if deadline.is_due() || self.threads() != threads {
                    return Ok(());
                }
                unwatched = 0;
            }
        }
    }

    fn visit_batch(&mut self, executor: &Executor) -> Result<()> {
        let Self { set, phase, ref schedule, ref small, ref mut arena, ref mut batch, .. } = *self;
        self.visits = arena.take_batch(phase, self.settings.thresholds.tile_batch, batch)?;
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

impl Stepper for MovingTiles {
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

    fn wants_threads(&self) -> bool {
        self.threads() > 1
    }

    fn bytes(&self) -> u64 {
        self.arena.bytes()
    }

    fn engines(&self) -> Vec<Engine> {
        vec![Engine::Tiled]
    }
}
