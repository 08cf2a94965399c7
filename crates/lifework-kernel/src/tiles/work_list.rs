//! The tile scheduler: the set of tiles that are awake, as a bit for each, taken in memory's order.

use std::hint::select_unpredictable;

use super::page::{Job, PAGE};
use crate::ones;

/// A word for each page of tiles, and a bit for each word that is not empty, so that a million sleeping
/// tiles are passed over quickly.
#[derive(Default)]
pub struct WorkList<Slots = Vec<u64>, Pages = Vec<u64>> {
    slots: Slots,
    pages: Pages,
}

/// One of 64 pages, which needs no allocation and no check of bounds.
pub(crate) type SmallWorkList = WorkList<[u64; 64], [u64; 1]>;

impl<Slots: AsRef<[u64]> + AsMut<[u64]>, Pages: AsRef<[u64]> + AsMut<[u64]>> WorkList<Slots, Pages> {
    /// Whether every tile is asleep.
    #[inline(always)]
    pub fn is_empty(&self) -> bool {
        self.pages.as_ref().iter().all(|&pages| pages == 0)
    }

    /// The tiles of a page that are awake.
    #[inline(always)]
    pub fn slots(&self, page: usize) -> u64 {
        self.slots.as_ref()[page]
    }

    /// Wakes some tiles of a page.
    #[inline(always)]
    pub fn insert(&mut self, page: usize, slots: u64) {
        self.slots.as_mut()[page] |= slots;
        self.pages.as_mut()[page / 64] |= u64::from(slots != 0) << (page % 64);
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
        let mut groups = (group..).zip(&self.pages.as_ref()[group..]);
        groups.find_map(|(group, &pages)| Some(64 * group + ones(pages).next()?))
    }

    /// Leaves only these tiles awake, of a page that has some.
    #[inline(always)]
    fn keep(&mut self, page: usize, slots: u64) {
        self.slots.as_mut()[page] = slots;
        self.pages.as_mut()[page / 64] ^= u64::from(slots == 0) << (page % 64);
    }
}

impl WorkList {
    /// Makes room for one more page, whose tiles are asleep.
    pub fn add_page(&mut self) {
        self.slots.push(0);
        self.pages.resize(self.slots.len().div_ceil(64), 0);
    }
}

impl SmallWorkList {
    pub(crate) const EMPTY: Self = Self { slots: [0; 64], pages: [0] };

    /// Takes each tile in turn. Where a page ends cannot be predicted, so there is no branch on that.
    #[inline(always)]
    pub(crate) fn drain(&mut self, mut visit: impl FnMut(usize)) {
        let mut pages = std::mem::take(&mut self.pages[0]);
        let mut page = pages.trailing_zeros() as usize % 64;
        let mut slots = self.slots[page];
        while pages != 0 {
            visit(page * PAGE + slots.trailing_zeros() as usize % PAGE);
            (self.slots[page], slots) = (0, slots & slots.wrapping_sub(1));
            let later = pages & (pages - 1);
            let (next, is_done) = (later.trailing_zeros() as usize % 64, slots == 0);
            pages = select_unpredictable(is_done, later, pages);
            page = select_unpredictable(is_done, next, page);
            slots = select_unpredictable(is_done, self.slots[next], slots);
        }
    }
}
