//! The tile scheduler: the set of tiles that are awake, as a bit for each, taken in memory's order.

use super::page::Job;
use crate::ones;

/// A word for each page of tiles, and a bit for each word that is not empty, so that a million sleeping
/// tiles are passed over quickly.
#[derive(Default)]
pub struct WorkList {
    slots: Vec<u64>,
    pages: Vec<u64>,
}

impl WorkList {
    /// Whether every tile is asleep.
    #[inline(always)]
    pub fn is_empty(&self) -> bool {
        self.pages.iter().all(|&pages| pages == 0)
    }

    /// The tiles of a page that are awake.
    #[inline(always)]
    pub fn slots(&self, page: usize) -> u64 {
        self.slots[page]
    }

    /// Wakes some tiles of a page.
    #[inline(always)]
    pub fn insert(&mut self, page: usize, slots: u64) {
        self.slots[page] |= slots;
        self.pages[page / 64] |= u64::from(slots != 0) << (page % 64);
    }

    /// Moves up to `most` of the first tiles into `batch`, and returns their number.
    pub fn take(&mut self, most: usize, batch: &mut Vec<Job>) -> usize {
        batch.clear();
        let (mut count, mut group) = (0, 0);
        while count < most
            && let Some(page) = self.first_page(group)
        {
            let mut slots = self.slots(page);
            count += slots.count_ones() as usize;
            while count > most {
                slots ^= 1 << slots.ilog2();
                count -= 1;
            }
            self.keep(page, self.slots(page) ^ slots);
            batch.push(Job { page, slots, ..Job::default() });
            group = page / 64;
        }
        count
    }

    /// The first page with a tile awake, from a `group` of 64 pages on.
    #[inline(always)]
    fn first_page(&self, group: usize) -> Option<usize> {
        let mut groups = (group..).zip(&self.pages[group..]);
        groups.find_map(|(group, &pages)| Some(64 * group + ones(pages).next()?))
    }

    /// Leaves only these tiles awake, of a page that has some.
    #[inline(always)]
    fn keep(&mut self, page: usize, slots: u64) {
        self.slots[page] = slots;
        self.pages[page / 64] ^= u64::from(slots == 0) << (page % 64);
    }

    /// Makes room for one more page, whose tiles are asleep.
    pub fn add_page(&mut self) {
        self.slots.push(0);
        self.pages.resize(self.slots.len().div_ceil(64), 0);
    }
}
