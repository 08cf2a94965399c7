//! Noticing that a grid has come back to an earlier state, as every finite grid must.

use lifework_kernel::dense::Lattice;

/// Brent's cycle detection: compare with a snapshot, and take a new one each time that the age has doubled.
///
/// The comparison is of the cells themselves, so a recurrence is certain.
pub(super) struct Recurrence {
    snapshot: Box<dyn Lattice>,
    last_difference: usize,
    /// Generations since the snapshot was taken, and since watching began.
    snapshot_age: u64,
    age: u64,
}

impl Recurrence {
    pub fn new(lattice: &dyn Lattice) -> Self {
        Self { snapshot: lattice.duplicate(), last_difference: 0, snapshot_age: 0, age: 0 }
    }

    /// Looks at the grid after some more generations. Returns a multiple of its period, once known.
    pub fn observe(&mut self, lattice: &dyn Lattice, generations: u64) -> Option<u64> {
        /// Copying more often than this would show in the running time.
        const SHORTEST_WAIT: u64 = 256;
        self.snapshot_age += generations;
        self.age += generations;
        if lattice.equals(self.snapshot.as_ref(), &mut self.last_difference) {
            return Some(self.snapshot_age);
        }
        if self.snapshot_age >= SHORTEST_WAIT.max(self.age / 2) {
            self.snapshot.copy_from(lattice);
            self.snapshot_age = 0;
        }
        None
    }
}
