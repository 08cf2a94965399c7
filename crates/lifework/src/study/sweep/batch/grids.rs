//! A batch of a sweep's grids, and putting runs into its slots.

use lifework_kernel::batch::{GridBatch, Grids, Packing, Slots};
use lifework_kernel::{InstructionSet, Table};

use super::{Run, Sweep};

/// The runs of a sweep in one packing.
pub(super) struct Batch {
    pub kernel: Box<dyn GridBatch>,
    words_a_row: usize,
    pub limit: u64,
}

/// The latest two generations of every slot.
pub(super) struct Running {
    pub now: Grids,
    pub before: Grids,
}

impl Running {
    /// Steps every slot, and returns those that differ from two generations ago.
    pub fn step(&mut self, kernel: &dyn GridBatch) -> Slots {
        let changes = kernel.step(&mut self.now, &mut self.before);
        std::mem::swap(&mut self.now, &mut self.before);
        changes
    }
}

impl Batch {
    pub fn new(set: InstructionSet, packing: Packing, rule: Table, sweep: &Sweep) -> Self {
        let kernel = packing.batch(set, rule, sweep.size, &|x, y| sweep.task.grid.seen_from_corner(x, y));
        Self { kernel, words_a_row: sweep.size.0.div_ceil(64), limit: sweep.limit }
    }

    pub fn running(&self, now: Grids) -> Running {
        Running { now, before: self.kernel.empty() }
    }

    /// Puts the first generation of each run in its slot.
    pub fn fill<'a>(&self, grids: &mut Grids, runs: impl Iterator<Item = (usize, &'a Run)>) {
        let (slots, starts): (Vec<_>, Vec<_>) = runs.map(|(slot, run)| (slot, run.cells())).unzip();
        self.kernel.load(grids, &slots, &|index, column, y| starts[index].word(column as u64, y as u64));
    }

    /// Puts in its slot each grid that a batch of any packing has unloaded.
    pub fn restore<'a>(&self, grids: &mut Grids, unloaded: impl IntoIterator<Item = (usize, &'a Vec<u64>)>) {
        let (slots, words): (Vec<_>, Vec<_>) = unloaded.into_iter().unzip();
        self.kernel.load(grids, &slots, &|index, column, y| words[index][y * self.words_a_row + column]);
    }
}
