//! What the visits of one step read.

use super::axis::Axis;
use super::page::{PAGE, Page, Tile};
use crate::backend::Schedule;
use crate::isa::InstructionSet;
use crate::loops::Square;

/// One step of a world, from one phase of its tiles to the other.
pub struct Step<'a> {
    /// The instruction set, which the order of the squares' rows belongs to.
    pub set: InstructionSet,
    /// The rule.
    pub schedule: &'a Schedule,
    /// At most [`HALO`](super::HALO).
    pub generations: u32,
    /// The phase that is read: 0 or 1.
    pub phase: usize,
    /// Whether so many tiles are awake that they have left the cache.
    pub prefetches: bool,
    /// The columns and the rows.
    pub axes: [Axis; 2],
    /// Every tile, by its number.
    pub tiles: &'a [Tile],
    /// Their cells in the phase that is read.
    pub from: &'a [Box<Page>],
}

impl Step<'_> {
    /// The four squares under a tile's window, in reading order.
    #[inline(always)]
    pub(super) fn quarters(&self, page: usize, slot: usize, phase: usize) -> [&Square; 4] {
        let (own, links) = (&self.from[page][slot], &self.tiles[page * PAGE + slot].links[phase]);
        let linked = |link: usize| &self.from[links[link] as usize / PAGE][links[link] as usize % PAGE];
        match phase {
            0 => [own, linked(0), linked(1), linked(2)],
            _ => [linked(2), linked(1), linked(0), own],
        }
    }
}
