//! Advancing many grids of one size, which come and go as one run of bits or bytes.

use std::sync::{Mutex, PoisonError};

use lifework_kernel::batch::PackedRows;
use lifework_kernel::batch::Packing::{self, ByLane, ByWord};
use lifework_kernel::{InstructionSet, bits, word_at};

use crate::cells::Cells;
use crate::engine::Task;
use crate::job::{JobQueue, Reporter};
use crate::topology::first_line;
use crate::{Engine, Error, Result, World};

/// A larger grid fills the vectors by itself.
const MOST_BATCHED_CELLS: usize = 1 << 16;
/// In a longer run, a world of its own gains more by finding its period.
const MOST_BATCHED_GENERATIONS: u64 = 1 << 18;
/// After so many generations, the faster step in lanes has repaid moving the cells there and back.
const FEWEST_IN_LANES: u64 = 128;
/// A job is about this many cells, stepped once.
const CELLS_A_JOB: usize = 1 << 20;

struct Stack {
    task: Task,
    size: (usize, usize),
    generations: u64,
}

impl World {
    /// Advances `count` other grids with this world's size, edges, rule and settings, many at a time.
    ///
    /// Their cells follow each other row by row, with no gap after a row or a grid. Under a rule with two states a
    /// cell is a bit, the least significant first, and under any other it is a byte. `report` is told how many
    /// grids are done, several times a second, and can stop it with `false`.
    ///
    /// ```
    /// let model = lifework::World::new("P4,2".parse()?);
    /// assert_eq!(model.advance_stack(&[0b0001_0011, 0b0000_0001], 2, 1, |_| true)?, [0b0011_0011, 0]);
    /// # Ok::<(), lifework::Error>(())
    /// ```
    pub fn advance_stack(
        &self,
        cells: &[u8],
        count: usize,
        generations: u64,
        mut report: impl FnMut(u64) -> bool,
    ) -> Result<Vec<u8>> {
        let endless = || Error::argument("a stack needs a finite grid; give edges other than none");
        let (width, height) = self.grid().size().ok_or_else(endless)?;
        if let Some(chance) = self.chance() {
            return Err(Error::unsupported(format!(
                "a stack cannot run under {chance}, since its grids would share their draws"
            )));
        }
        let grid_bits = u128::from(width * height) * if self.rule().states() > 2 { 8 } else { 1 };
        if grid_bits.saturating_mul(count as u128).div_ceil(8) != cells.len() as u128 {
            let message = format!("{} bytes are not {count} grids of {width}x{height} cells", cells.len());
            return Err(Error::argument(message));
        }
        self.memory().check(3 * cells.len() as u128, format_args!("a stack of {count} grids"))?;
        if count == 0 {
            return Ok(Vec::new());
        }
        let (size, grid_bits) = ((width as usize, height as usize), grid_bits as usize);
        let mut stack = Stack { task: self.task().clone(), size, generations };
        let (set, settings) = (self.task().settings.simd.instruction_set()?, &self.task().settings);
        let packing = stack.packing(set, count);
        let usual = CELLS_A_JOB / (size.0 * size.1) / generations.clamp(1, 1 << 20) as usize;
        // Each job starts at a whole byte.
        let together =
            packing.map_or(1, |packing| packing.slots(set)).max(8 >> grid_bits.trailing_zeros().min(3));
        let per_job = usual.max(1).next_multiple_of(together);
        let threads = settings.threads_for(count.div_ceil(per_job));
        if threads > 1 {
            stack.task.settings =
                settings.clone().threads(1).max_memory(self.memory().bytes() / threads as u64);
        }
        let batching = packing.map(|packing| (packing, set));
        let (jobs, results) = (JobQueue::new(count as u64), Mutex::new(vec![0; cells.len()]));
        jobs.share(&mut vec![(); threads], &mut report, |(), reporter| {
            while let grids = jobs.take(per_job as u64)
                && !grids.is_empty()
            {
                let bytes = |grid: u64| (u128::from(grid) * grid_bits as u128).div_ceil(8) as usize;
                let (own, count) =
                    (&cells[bytes(grids.start)..bytes(grids.end)], (grids.end - grids.start) as usize);
                let later = match self.rule().states() > 2 {
                    true => stack.advance_states(own, reporter)?,
                    false => stack.advance_bits(own, count, batching, reporter)?,
                };
                let place = bytes(grids.start)..bytes(grids.end);
                results.lock().unwrap_or_else(PoisonError::into_inner)[place].copy_from_slice(&later);
                jobs.finish(count as u64);
            }
            Ok(())
        })?;
        Ok(results.into_inner().unwrap_or_else(PoisonError::into_inner))
    }
}

impl Stack {
    /// How to batch so many grids, if at all.
    fn packing(&self, set: InstructionSet, count: usize) -> Option<Packing> {
        let Task { rule, grid, settings, .. } = &self.task;
        let fills_lanes = 2 * count >= ByLane.slots(set);
        let packing = match grid.is_straight() {
            true if !fills_lanes || self.generations < FEWEST_IN_LANES => ByWord,
            _ => Some(ByLane).filter(|_| fills_lanes)?,
        };
        let bytes =
            2 * packing.vectors(self.size) * (set.vector_bytes() * settings.threads_for(usize::MAX)) as u128;
        let suits =
            rule.is_two_state_3x3() && settings.engine == Engine::Auto && settings.memory.allows(bytes);
        let is_small =
            self.size.0 * self.size.1 <= MOST_BATCHED_CELLS && self.generations <= MOST_BATCHED_GENERATIONS;
        (suits && is_small).then_some(packing)
    }

    fn advance_world(&self, cells: Cells, reporter: &mut Reporter) -> Result<World> {
        let [left, top] = [self.size.0, self.size.1].map(|side| first_line(side as u64).into());
        let mut world = World::from_cells(cells.translated(&left, &top), self.task.clone());
        reporter.advance(&mut world, self.generations).map(|()| world)
    }

    fn advance_states(&self, states: &[u8], reporter: &mut Reporter) -> Result<Vec<u8>> {
        let (highest, (width, height)) = (states.iter().copied().max().unwrap_or(0), self.size);
        let refusal = |cause| Error::argument(format!("a cell has state {highest}, but {cause}"));
        self.task.rule.check_state(highest.into()).map_err(refusal)?;
        let mut later = Vec::with_capacity(states.len());
        for grid in states.chunks(width * height) {
            let world = self.advance_world(Cells::from_states(width, grid), reporter)?;
            later.extend(world.states(first_line(width as u64), first_line(height as u64), self.size, 0)?);
        }
        Ok(later)
    }

    fn advance_bits(
        &self,
        bytes: &[u8],
        count: usize,
        batching: Option<(Packing, InstructionSet)>,
        reporter: &mut Reporter,
    ) -> Result<Vec<u8>> {
        let (width, height) = self.size;
        let padded = |bytes: &[u8]| bytes.iter().rev().fold(0, |word, &byte| word << 8 | u64::from(byte));
        let (whole, rest) = bytes.as_chunks();
        let now = Vec::from_iter(whole.iter().copied().map(u64::from_le_bytes).chain([padded(rest)]));
        let mut later = PackedRows::new(width, count * height);
        if let Some((packing, set)) = batching {
            let batch = packing
                .batch(set, self.task.table()?, self.size, &|x, y| self.task.grid.seen_from_corner(x, y));
            let (mut grids, mut spare, slots) =
                (batch.empty(), batch.empty(), Vec::from_iter(0..batch.slots()));
            for first in (0..count).step_by(slots.len()) {
                let slots = &slots[..slots.len().min(count - first)];
                batch.load_packed(&mut grids, slots, &now, first);
                for _ in 0..self.generations {
                    reporter.tick()?;
                    batch.step(&mut grids, &mut spare);
                    std::mem::swap(&mut grids, &mut spare);
                }
                batch.unload_packed(&grids, slots, &mut later);
            }
        } else {
            for grid in 0..count {
                let word = |column: usize, y: usize| {
                    word_at(&now, (grid * height + y) * width + 64 * column)
                        & bits(0..64.min(width - 64 * column))
                };
                let world = self.advance_world(Cells::from_words(width, height, word), reporter)?;
                let [left, top] = [width, height].map(|side| first_line(side as u64).into());
                let bitmap = world.cells()?.window(&left, &top, width, height);
                (0..height).flat_map(|y| bitmap.row(y)).for_each(|&cells| later.push(cells));
            }
        }
        let mut later = Vec::from_iter(later.into_words().into_iter().map(u64::to_le_bytes)).into_flattened();
        later.truncate(bytes.len());
        Ok(later)
    }
}
