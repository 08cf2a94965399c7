//! What the visits of one step read.

use std::sync::atomic::AtomicU64;

use super::axis::Axis;
use super::page::{PAGE, Page, Tile};
use crate::backend::Schedule;
use crate::isa::InstructionSet;
use crate::square::Square;

pub(super) const ENTRIES: usize = 1 << 10;

/// A direct-mapped cache of what small patterns become under one rule. An entry is one word, so threads can
/// share it.
pub struct SmallResults(pub(super) Vec<AtomicU64>);

impl Default for SmallResults {
    fn default() -> Self {
        Self((0..ENTRIES).map(|_| AtomicU64::new(0)).collect())
    }
}

/// One step of a world, from one phase of its tiles to the other.
pub struct Step<'a> {
    /// The instruction set, which the order of the squares' rows belongs to.
    pub set: InstructionSet,
    /// The rule.
    pub schedule: &'a Schedule,
    /// The generations of the step, which are at most [`HALO`](super::HALO).
    pub generations: u32,
    /// The phase that is read: 0 or 1.
    pub phase: usize,
    /// Whether so many tiles are awake that they have left the cache.
    pub prefetches: bool,
    /// The columns and the rows.
    pub axes: [Axis; 2],
    /// Every tile, by its number.
    pub tiles: &'a [Tile],
    /// The tiles' cells in the phase that is read.
    pub from: &'a [Box<Page>],
    /// What small patterns have been found to become under this schedule.
    pub small: &'a SmallResults,
}

impl Step<'_> {
    /// The numbers of the four tiles under a tile's window, in reading order.
    #[inline(always)]
    pub(super) fn tiles_under(&self, page: usize, slot: usize, phase: usize) -> [usize; 4] {
        let own = page * PAGE + slot;
        let [beside, other_row, diagonal] = self.tiles[own].links[phase];
        match phase {
            0 => [own, beside as usize, other_row as usize, diagonal as usize],
            _ => [diagonal as usize, other_row as usize, beside as usize, own],
        }
    }

    /// The squares of the four tiles under a tile's window, in reading order.
    #[inline(always)]
    pub(super) fn quarters(&self, page: usize, slot: usize, phase: usize) -> [&Square; 4] {
        let tiles = self.tiles_under(page, slot, phase);
        let square = |tile: usize| self.from[tiles[tile] / PAGE].square(tiles[tile] % PAGE);
        [square(0), square(1), square(2), square(3)]
    }
}
