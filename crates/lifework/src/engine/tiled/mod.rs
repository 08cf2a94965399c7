//! The tiled engine: the vector kernel over only the tiles that are changing.
//!
//! A *visit* puts a tile and some of its neighbours' cells in a 64x64 *window*, advances that by up
//! to [`RIM`] generations, and keeps the middle, which is still right. The middle lies `RIM` cells
//! from the window's corner, so the tiles move: right and down in one step, and back in the next.
//!
//! ```text
//! phase 0   |  tile 0  |  tile 1  |  tile 2  |
//!           [ window 0    ]
//! phase 1     |  tile 0  |  tile 1  |  tile 2  |
//!                     [    window 1 ]
//! phase 0   |  tile 0  |  tile 1  |  tile 2  |
//! ```
//!
//! A window therefore needs three neighbours and not eight. A tile keeps a square for each phase, and
//! a step reads one phase and writes the other, so one that is cut short has spoiled nothing. If a
//! window is as it was two steps ago, the square already holds the result, and the tile sleeps.

mod arena;
mod axis;
mod border;
mod crew;
mod dish;
mod transfer;
mod tray;
mod visit;
mod window;
mod work_list;

#[cfg(test)]
mod tests;

use std::time::Instant;

use arena::Arena;
use crew::Crew;
pub(crate) use dish::{Dish, Glimpse, Remains};
use rayon::prelude::*;
use tray::Tray;
use visit::Visitor;
use work_list::Job;

use super::{Engine, Pace, Stepper, Task, threads};
use crate::cells::Cells;
use crate::kernel::{Isa, Schedule, with_isa};
use crate::{Error, Integer, Rect, Result, Settings};

/// The most generations in a step. Whatever has a period that divides twice this sleeps.
const RIM: usize = 6;
/// The side of a tile.
const CORE: usize = 64 - 2 * RIM;
/// About the most tiles that are visited between two looks at the clock.
const BATCH: usize = if cfg!(test) { 300 } else { 1 << 14 };
/// The tiles of more visits than this come from main memory.
const VISITS_IN_CACHE: usize = 1 << 13;
/// Fewer visits than this do not repay a thread's waking.
const VISITS_A_THREAD: usize = if cfg!(test) { 16 } else { 512 };

pub(super) fn check(task: &Task) -> Result<()> {
    let refuse =
        |what: &str| Err(Error::unsupported(format!("the tiled engine cannot run {what}; use dense")));
    if task.rules()[0].has_birth_on_zero() {
        return refuse("a finite grid under a rule with birth on 0");
    }
    if task.grid.is_straight() { Ok(()) } else { refuse("a grid whose edges meet with a twist or a shift") }
}

pub(super) fn load(cells: &Cells, task: &Task) -> Result<Box<dyn Stepper>> {
    with_isa!(task.settings.simd, |isa| Ok(Box::new(Tiled::new(isa, cells, task)?) as Box<dyn Stepper>))?
}

struct Tiled<I> {
    isa: I,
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
    /// How many tiles were in the latest batch, which foretells the next.
    visits: usize,
    total_visits: u64,
    crew: Crew,
    tray: Box<Tray>,
}

impl<I: Isa> Tiled<I> {
    /// How many threads the tiles that are awake could keep busy.
    fn threads(&self) -> usize {
        let useful = self.visits / VISITS_A_THREAD;
        // Every size of pool is kept for good, so only a few sizes are asked for.
        self.settings.threads_for(useful.checked_ilog2().map_or(1, |power| 1 << power))
    }

    /// Advances for as long as the choice of threads stands, and learns how good that was.
    fn advance_with_crew(&mut self, remaining: &mut Integer, pace: &Pace) -> Result<()> {
        let pool = threads::pool(if self.crew.is_threaded() { self.threads() } else { 1 });
        let (start, visits_before) = (Instant::now(), self.total_visits);
        let end = start + self.crew.time_left();
        let pace = Pace { deadline: Some(pace.deadline.map_or(end, |due| due.min(end))), ..pace.clone() };
        threads::install(&pool, || self.advance_steadily(pool.is_some(), remaining, &pace))?;
        self.crew.record(self.total_visits - visits_before, start.elapsed());
        Ok(())
    }

    /// Advances until it is time to stop, or another number of threads would be useful.
    fn advance_steadily(&mut self, is_threaded: bool, remaining: &mut Integer, pace: &Pace) -> Result<()> {
        let threads = self.threads();
        loop {
            pace.check_interrupt()?;
            let turn = self.schedule.turn();
            if self.strides == [(RIM as u32, turn); 2] && self.arena.awake.iter().all(|list| list.is_empty())
            {
                *remaining = remaining.modulo(2 * RIM as u64).into();
            }
            let stride = remaining.to_u64().map_or(RIM as u64, |left| left.min(RIM as u64)) as u32;
            if stride == 0 {
                return Ok(());
            }
            if std::mem::replace(&mut self.strides[self.phase], (stride, turn)) != (stride, turn) {
                self.arena.wake_all(self.phase);
            }
            self.visit_batch(is_threaded)?;
            if self.arena.awake[self.phase].is_empty() {
                self.phase ^= 1;
                self.schedule.pass(stride);
                *remaining -= u64::from(stride);
            }
            if *remaining == 0 || pace.is_due() || self.threads() != threads {
                return Ok(());
            }
        }
    }

    fn visit_batch(&mut self, is_threaded: bool) -> Result<()> {
        let Self { isa, phase, ref schedule, ref mut arena, ref mut batch, ref mut tray, .. } = *self;
        self.visits = arena.take_batch(phase, BATCH, batch)?;
        self.total_visits += self.visits as u64;
        let [from, to] = arena.squares.get_disjoint_mut([phase, phase ^ 1]).expect("the phases differ");
        let (tiles, flags, generations) = (&arena.tiles[..], &arena.flags[..], self.strides[phase].0);
        let prefetches = self.visits > VISITS_IN_CACHE;
        let visitor =
            Visitor { isa, schedule, generations, phase, prefetches, axes: arena.axes, tiles, flags, from };
        let (mut pages, mut passed) = (to.iter_mut(), 0);
        let jobs = batch.iter_mut().map(|job| {
            let skipped = job.page - std::mem::replace(&mut passed, job.page + 1);
            (job, &mut **pages.nth(skipped).expect("jobs come in the order of their pages"))
        });
        if is_threaded {
            let jobs = jobs.collect::<Vec<_>>().into_par_iter();
            jobs.for_each_init(Tray::new, |tray, (job, page)| visitor.run(tray, job, page));
        } else {
            jobs.for_each(|(job, page)| visitor.run(tray, job, page));
        }
        arena.settle(phase, batch);
        Ok(())
    }
}

impl<I: Isa> Stepper for Tiled<I> {
    fn advance(&mut self, remaining: &mut Integer, pace: &Pace) -> Result<()> {
        loop {
            match self.threads() {
                1 => self.advance_steadily(false, remaining, pace)?,
                _ => self.advance_with_crew(remaining, pace)?,
            }
            if *remaining == 0 || pace.is_due() {
                return Ok(());
            }
        }
    }

    fn is_alive(&self, x: &Integer, y: &Integer) -> bool {
        let place = (x - &self.origin[0]).to_i64().zip((y - &self.origin[1]).to_i64());
        place.is_some_and(|(x, y)| self.get([x, y]))
    }

    fn population(&self) -> Integer {
        let pages = &self.arena.squares[self.phase];
        let population = self.isa.run(
            #[inline(always)]
            || {
                let mut population = 0;
                for square in pages.iter().flat_map(|page| page.iter()) {
                    population += square.population();
                }
                population
            },
        );
        population.into()
    }

    fn bounds(&self) -> Option<Rect> {
        let [columns, rows] = self.live_spans()?;
        let (x, y) = (&self.origin[0] + columns.start, &self.origin[1] + rows.start);
        Some(Rect::new(x, y, columns.end - columns.start, rows.end - rows.start))
    }

    fn cells(&self) -> Result<Cells> {
        Ok(self.export()?.translated(&self.origin[0], &self.origin[1]))
    }

    fn bytes(&self) -> u64 {
        self.arena.bytes()
    }

    fn engines(&self) -> Vec<Engine> {
        vec![Engine::Tiled]
    }
}
