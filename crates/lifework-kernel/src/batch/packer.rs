//! What the two packings have in common.

use std::ops::Range;

use super::grid_batch::{GridBatch, Grids, Words};
use super::packed_rows::PackedRows;
use super::slots::Slots;
use crate::isa::{Isa, Vector};
use crate::word_at;

pub(super) type VectorOf<P> = <<P as Packer>::Isa as Isa>::Vector;

/// A way to lay grids in vectors. Where a method is also [`GridBatch`]'s, it does the same.
pub(super) trait Packer: Sync {
    type Isa: Isa;

    const SLOTS: usize;

    fn isa(&self) -> Self::Isa;

    /// The width and height of a grid.
    fn size(&self) -> (usize, usize);

    /// The vectors of one generation, with whatever is kept around the grids.
    fn length(&self) -> usize;

    fn step(&self, now: &mut [VectorOf<Self>], next: &mut [VectorOf<Self>]) -> Slots;

    fn load(&self, grids: &mut [VectorOf<Self>], slots: &[usize], words: impl Fn(usize, usize, usize) -> u64);

    /// Shows `visit` the words of one grid, row by row.
    fn unload(&self, grids: &[VectorOf<Self>], slot: usize, visit: impl FnMut(u64));

    /// Adds the rows of one grid to some others.
    #[inline(always)]
    fn unload_rows(&self, grids: &[VectorOf<Self>], slot: usize, rows: &mut PackedRows) {
        self.unload(grids, slot, |word| rows.push(word));
    }

    fn populations(&self, grids: &[VectorOf<Self>]) -> Box<dyn Fn(usize) -> u64>;

    /// Which vectors hold the grids' own cells.
    fn spans(&self) -> impl Iterator<Item = Range<usize>>;

    /// The slots that hold any of these lanes.
    fn slots_of(&self, lanes: VectorOf<Self>) -> Slots;

    /// All the lanes of these slots.
    fn lanes_of(&self, slots: Slots) -> VectorOf<Self>;
}

impl Grids {
    fn vectors<P: Packer>(&self) -> &[VectorOf<P>] {
        self.0.downcast_ref::<Vec<_>>().expect("these grids are of this batch")
    }

    fn vectors_mut<P: Packer>(&mut self) -> &mut [VectorOf<P>] {
        self.0.downcast_mut::<Vec<_>>().expect("these grids are of this batch")
    }
}

impl<P: Packer> GridBatch for P {
    fn slots(&self) -> usize {
        P::SLOTS
    }

    fn vectors(&self) -> usize {
        self.length()
    }

    fn empty(&self) -> Grids {
        Grids(Box::new(vec![self.isa().zero(); self.length()]))
    }

    fn duplicate(&self, grids: &Grids) -> Grids {
        Grids(Box::new(grids.vectors::<P>().to_vec()))
    }

    fn step(&self, now: &mut Grids, next: &mut Grids) -> Slots {
        Packer::step(self, now.vectors_mut::<P>(), next.vectors_mut::<P>())
    }

    fn load(&self, grids: &mut Grids, slots: &[usize], words: Words) {
        Packer::load(self, grids.vectors_mut::<P>(), slots, words);
    }

    fn unload(&self, grids: &Grids, slot: usize) -> Vec<u64> {
        let mut words = Vec::new();
        Packer::unload(self, grids.vectors::<P>(), slot, |word| words.push(word));
        words
    }

    fn load_packed(&self, grids: &mut Grids, slots: &[usize], cells: &[u64], first: usize) {
        let (width, height) = self.size();
        Packer::load(self, grids.vectors_mut::<P>(), slots, |grid, column, y| {
            word_at(cells, ((first + grid) * height + y) * width + 64 * column)
        });
    }

    fn unload_packed(&self, grids: &Grids, slots: &[usize], cells: &mut PackedRows) {
        let mut own = std::mem::take(cells);
        slots.iter().for_each(|&slot| self.unload_rows(grids.vectors::<P>(), slot, &mut own));
        *cells = own;
    }

    fn populations(&self, grids: &Grids) -> Box<dyn Fn(usize) -> u64> {
        Packer::populations(self, grids.vectors::<P>())
    }

    fn differences(&self, one: &Grids, other: &Grids) -> Slots {
        let (one, other) = (one.vectors::<P>(), other.vectors::<P>());
        self.isa().run(
            #[inline(always)]
            || {
                let mut changes = self.isa().zero();
                for span in self.spans() {
                    for (one, other) in one[span.clone()].iter().zip(&other[span]) {
                        changes = changes.or(one.xor(*other));
                    }
                }
                self.slots_of(changes)
            },
        )
    }

    fn changes(&self, one: &Grids, other: &Grids) -> Grids {
        let mut changes = one.vectors::<P>().to_vec();
        self.isa().run(
            #[inline(always)]
            || {
                for (one, other) in changes.iter_mut().zip(other.vectors::<P>()) {
                    *one = one.xor(*other);
                }
            },
        );
        Grids(Box::new(changes))
    }

    fn differences_between_halves(&self, grids: &Grids) -> Slots {
        let grids = grids.vectors::<P>();
        self.isa().run(
            #[inline(always)]
            || {
                let (words, mut changes) = (VectorOf::<P>::WORDS, self.isa().zero());
                let swapped = self.isa().permutation(|word| (word + words / 2) % words);
                for span in self.spans() {
                    for cells in &grids[span] {
                        changes = changes.or(cells.xor(cells.permute(swapped)));
                    }
                }
                self.slots_of(changes)
            },
        )
    }

    fn copy(&self, slots: Slots, from: &Grids, to: &mut Grids) {
        let (from, to) = (from.vectors::<P>(), to.vectors_mut::<P>());
        self.isa().run(
            #[inline(always)]
            || {
                let lanes = self.lanes_of(slots);
                for (from, to) in from.iter().zip(to) {
                    *to = lanes.select(*from, *to);
                }
            },
        );
    }
}
