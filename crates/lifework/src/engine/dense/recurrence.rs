//! Noticing that a grid has come back to an earlier state, as every finite grid must.

use lifework_kernel::dense::Lattice;

use crate::brent::Brent;

/// A snapshot to compare the grid with. The comparison is of the cells themselves, so a match is certain.
pub(super) struct Recurrence {
    snapshot: Box<dyn Lattice>,
    last_difference: usize,
    /// Copying more often than every 256 generations would show in the running time.
    brent: Brent<256, 1>,
    /// The generations since watching began.
    age: u64,
}

impl Recurrence {
    pub fn new(lattice: &dyn Lattice) -> Self {
        Self { snapshot: lattice.duplicate(), last_difference: 0, brent: Brent::default(), age: 0 }
    }

    /// Looks at the grid after some more generations. Returns a multiple of its period, once known.
    pub fn observe(&mut self, lattice: &dyn Lattice, generations: u64) -> Option<u64> {
        self.age += generations;
        if lattice.equals(self.snapshot.as_ref(), &mut self.last_difference) {
            return Some(self.brent.period(self.age));
        }
        if self.brent.renews(self.age) {
            self.snapshot.copy_from(lattice);
        }
        None
    }
}
