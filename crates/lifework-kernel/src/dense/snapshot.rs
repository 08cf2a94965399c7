//! A copy of a grid, to compare later generations with.

use super::bands::Bands;
use crate::isa::{Isa, Vector};

pub(super) struct Snapshot<V> {
    vectors: Vec<V>,
    /// The comparison starts at the row that differed last time, so it costs next to nothing.
    last_difference: usize,
}

impl<V: Vector> Snapshot<V> {
    pub fn new(vectors: usize) -> Self {
        Self { vectors: Vec::with_capacity(vectors), last_difference: 0 }
    }

    pub fn take<I: Isa<Vector = V>>(&mut self, bands: &Bands<I>) {
        self.vectors.clear();
        bands.list.iter().for_each(|band| self.vectors.extend_from_slice(band.vectors()));
    }

    pub fn equals<I: Isa<Vector = V>>(&mut self, bands: &Bands<I>) -> bool {
        let mut order = (self.last_difference..bands.plan.layout.rows.lines).chain(0..self.last_difference);
        let Some(row) = order.find(|&row| self.differs(bands, row)) else { return true };
        self.last_difference = row;
        false
    }

    fn differs<I: Isa<Vector = V>>(&self, bands: &Bands<I>, row: usize) -> bool {
        let (now, used) = (bands.row(row), bands.used_lanes());
        let before = &self.vectors[row * bands.plan.layout.stride() + 1..];
        bands.isa.run(
            #[inline(always)]
            || {
                let mut changed = bands.isa.zero();
                for (now, before) in now.iter().zip(before) {
                    changed = changed.or(now.xor(*before));
                }
                !changed.and(used).is_zero()
            },
        )
    }
}
