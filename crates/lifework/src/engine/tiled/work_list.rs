//! The set of tiles that are awake, as a bit for each, so that they are visited in memory's order.

use super::arena::PAGE;
use crate::kernel::ones;

/// Some tiles of one page to visit, and what came of that. Each word has a bit for each tile.
#[derive(Default)]
pub(super) struct Job {
    pub page: usize,
    pub slots: u64,
    /// The tiles whose window was empty.
    pub blank: u64,
    pub changed: u64,
    /// For each link, the tiles that changed where that neighbour's window lies.
    pub reached: [u64; 3],
}

impl Job {
    /// `changes` is for each link and then for the tile as a whole.
    #[inline(always)]
    pub fn note(&mut self, slot: usize, changes: [bool; 4]) {
        for (link, reached) in self.reached.iter_mut().enumerate() {
            *reached |= u64::from(changes[link]) << slot;
        }
        self.changed |= u64::from(changes[3]) << slot;
    }
}

#[derive(Default)]
pub(super) struct WorkList {
    /// A word for each page.
    slots: Vec<u64>,
    /// A bit for each page with a tile awake, so that a million sleepers are passed over quickly.
    pages: Vec<u64>,
}

impl WorkList {
    pub fn add_page(&mut self) {
        self.slots.push(0);
        self.pages.resize(self.slots.len().div_ceil(64), 0);
    }

    pub fn is_empty(&self) -> bool {
        self.pages.iter().all(|&pages| pages == 0)
    }

    pub fn slots(&self, page: usize) -> u64 {
        self.slots[page]
    }

    #[inline]
    pub fn insert(&mut self, tile: usize) {
        self.insert_slots(tile / PAGE, 1 << (tile % PAGE));
    }

    #[inline]
    pub fn insert_slots(&mut self, page: usize, slots: u64) {
        self.slots[page] |= slots;
        self.pages[page / 64] |= u64::from(slots != 0) << (page % 64);
    }

    /// Moves up to `most` of the first tiles into `batch`, and returns their number.
    pub fn take(&mut self, most: usize, batch: &mut Vec<Job>) -> usize {
        batch.clear();
        let mut count = 0;
        for (group, pages) in self.pages.iter_mut().enumerate() {
            for page in ones(*pages).map(|bit| 64 * group + bit) {
                let mut slots = self.slots[page];
                count += slots.count_ones() as usize;
                while count > most {
                    slots ^= 1 << slots.ilog2();
                    count -= 1;
                }
                self.slots[page] ^= slots;
                *pages ^= u64::from(self.slots[page] == 0) << (page % 64);
                batch.push(Job { page, slots, ..Job::default() });
                if count == most {
                    return count;
                }
            }
        }
        count
    }
}
