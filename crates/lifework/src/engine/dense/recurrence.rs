//! Noticing that a grid has come back to an earlier state, as every finite grid must.

use super::lattice::Lattice;
use crate::kernel::{Isa, Vector};

/// Brent's method: compare with a copy, and take a new copy each time that the age has doubled.
///
/// The comparison is of the cells themselves, so a recurrence is certain. It costs next to nothing,
/// since it starts at the place that differed last time.
pub(super) struct Recurrence<V> {
    copy: Vec<V>,
    /// Generations since the copy was taken, and since watching began.
    copy_age: u64,
    age: u64,
    last_difference: usize,
}

impl<V: Vector> Recurrence<V> {
    pub fn new<I: Isa<Vector = V>>(lattice: &Lattice<I>) -> Self {
        let copy = Vec::with_capacity(lattice.plan.layout.vectors());
        let mut recurrence = Self { copy, copy_age: 0, age: 0, last_difference: 0 };
        recurrence.take_copy(lattice);
        recurrence
    }

    fn take_copy<I: Isa<Vector = V>>(&mut self, lattice: &Lattice<I>) {
        self.copy.clear();
        lattice.bands.iter().for_each(|band| self.copy.extend_from_slice(band.vectors()));
        self.copy_age = 0;
    }

    /// Looks at the grid after some more generations. Returns a multiple of its period, once known.
    pub fn observe<I: Isa<Vector = V>>(&mut self, lattice: &Lattice<I>, generations: u64) -> Option<u64> {
        /// Copying more often than this would show in the running time.
        const SHORTEST_WAIT: u64 = 256;
        self.copy_age += generations;
        self.age += generations;
        let rows = lattice.plan.layout.rows.lines;
        let mut order = (self.last_difference..rows).chain(0..self.last_difference);
        let Some(row) = order.find(|&row| self.differs(lattice, row)) else { return Some(self.copy_age) };
        self.last_difference = row;
        if self.copy_age >= SHORTEST_WAIT.max(self.age / 2) {
            self.take_copy(lattice);
        }
        None
    }

    fn differs<I: Isa<Vector = V>>(&self, lattice: &Lattice<I>, row: usize) -> bool {
        let (now, used) = (lattice.row(row), lattice.used_lanes());
        let before = &self.copy[row * lattice.plan.layout.stride() + 1..];
        lattice.isa.run(
            #[inline(always)]
            || {
                let mut changed = lattice.isa.zero();
                for (now, before) in now.iter().zip(before) {
                    changed = changed.or(now.xor(*before));
                }
                !changed.and(used).is_zero()
            },
        )
    }
}
