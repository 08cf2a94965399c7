//! Tiles, and the pages that they are kept and visited in.

use std::ops::Range;

use crate::bits;
use crate::isa::{InstructionSet, Isa, with_isa};
use crate::square::Square;

/// The most generations in a step. Whatever has a period that divides twice this sleeps.
pub const HALO: usize = 6;
/// The side of a tile, whose cells lie in the middle of a square that is otherwise dead.
pub const TILE_SIDE: usize = 64 - 2 * HALO;
/// The tiles in a page, so that a word has a bit for each.
pub const PAGE: usize = 64;

/// The lines of a square that hold a tile.
pub(super) const MIDDLE: Range<usize> = HALO..HALO + TILE_SIDE;

/// One phase of some tiles.
pub struct Page {
    pub(super) squares: [Square; PAGE],
    /// For each square, a bit for each row that may have a live cell.
    pub(super) live_rows: [u64; PAGE],
}

impl Page {
    /// No cell is alive.
    pub const EMPTY: Self = Self { squares: [Square::EMPTY; PAGE], live_rows: [0; PAGE] };

    /// A tile's cells.
    #[inline(always)]
    pub fn square(&self, slot: usize) -> &Square {
        &self.squares[slot]
    }

    /// A tile's cells.
    #[inline(always)]
    pub fn square_mut(&mut self, slot: usize) -> &mut Square {
        self.live_rows[slot] = bits(MIDDLE);
        &mut self.squares[slot]
    }
}

/// A tile's column and row, counted in tiles.
pub type Place = [i64; 2];

/// Where a tile is, and which are around it.
#[derive(Clone, Copy, Default)]
pub struct Tile {
    /// Where the tile is.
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
    /// The tiles whose window was empty.
    pub blank: u64,
    /// The tiles that differ from two steps ago.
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
            for square in pages.iter().flat_map(|page| &page.squares) {
                population += square.population();
            }
            population
        }
    ))
}
