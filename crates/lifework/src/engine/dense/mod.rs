//! The dense engine: every cell of a finite grid, every generation.
//!
//! The grid is cut into as many equal *patches* as a vector has lanes, and each patch gets a lane.
//! The vector at row y and column x holds cell (x, y) of every patch, so a cell's neighbours are
//! simply the vectors around it, and the inner loop has no shifts. Only the *ghost* columns and
//! *halo* rows around the patches, which copy cells of the neighbouring ones, change lanes.

mod band;
mod lattice;
mod layout;
mod measure;
mod recurrence;
mod ring;
mod seam;
mod transfer;

#[cfg(test)]
mod tests;

use lattice::Lattice;
use layout::Layout;
use recurrence::Recurrence;
use ring::Ring;

use super::{Engine, Pace, Stepper, Task, threads};
use crate::cells::{BLOCK_BYTES, BLOCK_SIDE, Cells};
use crate::kernel::{Isa, Vector, with_isa};
use crate::topology::first_line;
use crate::{Error, Integer, Rect, Result};

/// Refuses a world that is infinite, or too large for the memory limit.
pub(super) fn check(task: &Task) -> Result<()> {
    let (width, height) = size(task)?;
    let bytes = with_isa!(task.settings.simd, |isa| bytes_needed(isa, width, height, task))?;
    task.settings.memory.check(bytes, format_args!("a {} grid", task.grid.dimensions()))
}

pub(super) fn load(cells: &Cells, task: &Task) -> Result<Box<dyn Stepper>> {
    let (width, height) = size(task)?;
    with_isa!(task.settings.simd, |isa| Box::new(Dense::new(isa, cells, task, width, height))
        as Box<dyn Stepper>)
}

/// The lattice's width and height, with any ring.
fn size(task: &Task) -> Result<(usize, usize)> {
    let infinite =
        || Error::unsupported("the dense engine runs only finite grids; give a size, or another engine");
    let ring = 2 * ring_width(task);
    task.grid
        .size()
        .map(|(width, height)| (width as usize + ring, height as usize + ring))
        .ok_or_else(infinite)
}

fn ring_width(task: &Task) -> usize {
    usize::from(!task.grid.is_straight())
}

/// The lanes, any ring, and the tree through which cells enter and leave them.
fn bytes_needed<I: Isa>(_: I, width: usize, height: usize, task: &Task) -> u128 {
    let layout = Layout::new::<I::Vector>(width, height);
    let rows = layout.rows.lines + 4 * layout.blocking::<I::Vector>(1).depth + 2;
    let [words, strips] = [width, height].map(|side| side.div_ceil(BLOCK_SIDE) as u128);
    let lanes = rows as u128 * (layout.stride() * size_of::<I::Vector>()) as u128;
    let ring = (ring_width(task) * 2 * (width + height) * Ring::BYTES_A_CELL) as u128;
    lanes + ring + words * (strips + 1) * u128::from(BLOCK_BYTES)
}

struct Dense<I: Isa> {
    lattice: Lattice<I>,
    ring: Option<Ring>,
    /// The lattice's top left cell.
    corner: (Integer, Integer),
    has_room_to_watch: bool,
    recurrence: Option<Recurrence<I::Vector>>,
    /// A number of generations after which the grid is known to be the same again.
    period: Option<u64>,
}

impl<I: Isa> Dense<I> {
    fn new(isa: I, cells: &Cells, task: &Task, width: usize, height: usize) -> Self {
        let layout = Layout::new::<I::Vector>(width, height);
        let corner: (Integer, Integer) = (first_line(width as u64).into(), first_line(height as u64).into());
        let ring = (ring_width(task) > 0).then(|| Ring::new(&task.grid, &layout));
        let pool =
            threads::pool(task.settings.threads_for(if ring.is_some() { 1 } else { layout.useful_bands() }));
        let bands = pool.as_ref().map_or(1, |pool| pool.current_num_threads());
        let cells = cells.translated(&-&corner.0, &-&corner.1);
        let blocking = layout.blocking::<I::Vector>(bands);
        let lattice = threads::install(&pool, || Lattice::new(isa, &cells, layout, blocking, bands, task));
        let copy_bytes = (layout.vectors() * 8 * I::Vector::WORDS) as u128;
        let has_room_to_watch =
            task.settings.memory.allows(bytes_needed(isa, width, height, task) + copy_bytes);
        Self { lattice, ring, corner, has_room_to_watch, recurrence: None, period: None }
    }

    fn advance_in_rounds(&mut self, remaining: &mut Integer, pace: &Pace) -> Result<()> {
        /// A round is long enough to hide the look at the clock and at the copy.
        const VECTOR_STEPS_A_ROUND: usize = 1 << 14;
        /// A shorter run could not repay the copy.
        const WORTH_WATCHING: u64 = 4096;
        let plan = &self.lattice.plan;
        let round = (VECTOR_STEPS_A_ROUND / plan.layout.vectors()).next_power_of_two();
        let round = round.clamp(plan.blocking.depth, 64) as u64;
        if self.has_room_to_watch && self.period.is_none() && *remaining >= WORTH_WATCHING {
            self.recurrence.get_or_insert_with(|| Recurrence::new(&self.lattice));
        }
        loop {
            pace.check_interrupt()?;
            if let Some(period) = self.period {
                *remaining = remaining.modulo(period).into();
            }
            let generations = remaining.to_u64().map_or(round, |remaining| remaining.min(round));
            match &self.ring {
                Some(ring) => ring.advance(&mut self.lattice, generations as usize),
                None => self.lattice.advance(generations as usize),
            }
            *remaining -= generations;
            if let Some(recurrence) = self.recurrence.as_mut().filter(|_| generations > 0) {
                self.period = recurrence.observe(&self.lattice, generations);
            }
            // Dropping the copy at the end leaves room to write the cells out.
            if self.period.is_some() || *remaining == 0 {
                self.recurrence = None;
            }
            if *remaining == 0 || pace.is_due() {
                return Ok(());
            }
        }
    }
}

impl<I: Isa> Stepper for Dense<I> {
    fn advance(&mut self, remaining: &mut Integer, pace: &Pace) -> Result<()> {
        threads::install(&threads::pool(self.lattice.bands.len()), || self.advance_in_rounds(remaining, pace))
    }

    fn is_alive(&self, x: &Integer, y: &Integer) -> bool {
        let place = (x - &self.corner.0).to_u64().zip((y - &self.corner.1).to_u64());
        place.is_some_and(|(x, y)| self.lattice.get(x as usize, y as usize))
    }

    fn population(&self) -> Integer {
        self.lattice.population().into()
    }

    fn bounds(&self) -> Option<Rect> {
        let [columns, rows] = self.lattice.live_spans()?;
        Some(Rect::new(
            &self.corner.0 + columns.start,
            &self.corner.1 + rows.start,
            columns.len(),
            rows.len(),
        ))
    }

    fn cells(&self) -> Result<Cells> {
        Ok(self.lattice.cells().translated(&self.corner.0, &self.corner.1))
    }

    fn bytes(&self) -> u64 {
        let copies = 1 + usize::from(self.recurrence.is_some());
        (copies * self.lattice.plan.layout.vectors() * size_of::<I::Vector>()) as u64
    }

    fn engines(&self) -> Vec<Engine> {
        vec![Engine::Dense]
    }
}
