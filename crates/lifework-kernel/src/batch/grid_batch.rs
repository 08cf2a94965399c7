//! What can be done with a batch, whatever its packing and instruction set.

use std::any::Any;

use super::packed_rows::PackedRows;
use super::slots::Slots;

/// One generation of every grid of a batch. Only the batch that made it can use it.
pub struct Grids(pub(super) Box<dyn Any>);

/// Gives the 64 cells from (64 * column, y) of one of some grids: their index, the column and y.
pub type Words<'a> = &'a dyn Fn(usize, usize, usize) -> u64;

/// Grids of one size and rule.
pub trait GridBatch: Sync {
    /// How many grids the batch holds.
    fn slots(&self) -> usize;

    /// The vectors that a generation takes.
    fn vectors(&self) -> usize;

    /// Grids of dead cells.
    fn empty(&self) -> Grids;

    /// A copy of some grids.
    fn duplicate(&self, grids: &Grids) -> Grids;

    /// Writes the generation after `now` over `next`, and returns the slots in which that changed `next`.
    fn step(&self, now: &mut Grids, next: &mut Grids) -> Slots;

    /// Fills each of `slots` with the grid of the same index.
    fn load(&self, grids: &mut Grids, slots: &[usize], words: Words);

    /// One slot's grid: for each row, the words that [`load`](Self::load) takes.
    fn unload(&self, grids: &Grids, slot: usize) -> Vec<u64>;

    /// Fills `slots` from grids that follow each other with no gap, starting with the `first`.
    fn load_packed(&self, grids: &mut Grids, slots: &[usize], cells: &[u64], first: usize);

    /// Appends the grids of `slots`.
    fn unload_packed(&self, grids: &Grids, slots: &[usize], cells: &mut PackedRows);

    /// The population of any slot.
    fn populations(&self, grids: &Grids) -> Box<dyn Fn(usize) -> u64>;

    /// The slots in which two generations differ.
    fn differences(&self, one: &Grids, other: &Grids) -> Slots;

    /// The cells in which two generations differ.
    fn changes(&self, one: &Grids, other: &Grids) -> Grids;

    /// The slots that differ from their partners in the other half of the batch.
    fn differences_between_halves(&self, grids: &Grids) -> Slots;

    /// Copies some slots.
    fn copy(&self, slots: Slots, from: &Grids, to: &mut Grids);
}
