//! Tiles, and the pages that they are kept and visited in.

use crate::isa::{InstructionSet, Isa, with_isa};
use crate::loops::Square;

/// The most generations in a step. Whatever has a period that divides twice this sleeps.
pub const HALO: usize = 6;
/// The side of a tile, whose cells lie in the middle of a square that is otherwise dead.
pub const TILE_SIDE: usize = 64 - 2 * HALO;
/// The tiles in a page, so that a word has a bit for each.
pub const PAGE: usize = 64;

/// One phase of some tiles.
pub type Page = [Square; PAGE];
/// A tile's column and row, counted in tiles.
pub type Place = [i64; 2];

/// Where a tile is, and which are around it.
#[derive(Clone, Copy, Default)]
pub struct Tile {
    /// Where it is.
    pub place: Place,
    /// For each phase, the numbers of the neighbours in its window: across, up or down, and diagonally.
    pub links: [[u32; 3]; 2],
}

/// Some tiles of one page to visit, and what came of that. Each word has a bit for each tile.
#[derive(Default)]
pub struct Job {
    /// The number of the page.
    pub page: usize,
    /// The tiles to visit.
    pub slots: u64,
    /// Those whose window was empty.
    pub blank: u64,
    /// Those that differ from two steps ago.
    pub changed: u64,
    /// For each link, the tiles that changed where that neighbour's window lies.
    pub reached: [u64; 3],
}

impl Job {
    /// Notes a tile's `changes`, which are for each link and then for the tile as a whole.
    #[inline(always)]
    pub fn note(&mut self, slot: usize, changes: [bool; 4]) {
        for (link, reached) in self.reached.iter_mut().enumerate() {
            *reached |= u64::from(changes[link]) << slot;
        }
        self.changed |= u64::from(changes[3]) << slot;
    }
}

/// The number of live cells.
pub fn population(set: InstructionSet, pages: &[Box<Page>]) -> u64 {
    with_isa!(set, |isa| isa.run(
        #[inline(always)]
        || {
            let mut population = 0;
            for square in pages.iter().flat_map(|page| page.iter()) {
                population += square.population();
            }
            population
        }
    ))
}
