//! The set of tiles that are awake, as a bit for each, so that they are visited in memory's order.

use super::arena::PAGE;
use super::visit::Outcome;

/// Some tiles of one page to visit, and what came of each.
pub(super) struct Job {
    pub page: usize,
    pub slots: u64,
    pub outcomes: [Outcome; PAGE],
}

#[derive(Default)]
pub(super) struct WorkList {
    /// A word for each page.
    slots: Vec<u64>,
    /// A bit for each page with a tile awake, so that a million sleepers are passed over quickly.
    pages: Vec<u64>,
    len: usize,
}

impl WorkList {
    pub fn add_page(&mut self) {
        self.slots.push(0);
        self.pages.resize(self.slots.len().div_ceil(64), 0);
    }

    pub fn len(&self) -> usize {
        self.len
    }

    pub fn is_empty(&self) -> bool {
        self.len == 0
    }

    pub fn contains(&self, tile: usize) -> bool {
        self.slots[tile / PAGE] >> (tile % PAGE) & 1 == 1
    }

    /// Takes no branch, since whether a tile is wanted cannot be predicted.
    #[inline(always)]
    pub fn insert_if(&mut self, is_wanted: bool, tile: usize) {
        let (page, bit) = (tile / PAGE, u64::from(is_wanted) << (tile % PAGE));
        self.len += usize::from(bit & !self.slots[page] != 0);
        self.slots[page] |= bit;
        self.pages[page / 64] |= u64::from(is_wanted) << (page % 64);
    }

    /// Moves the first `count` tiles, of which there must be as many, into `batch`.
    pub fn take(&mut self, mut count: usize, batch: &mut Vec<Job>) {
        batch.clear();
        self.len -= count;
        for (group, pages) in self.pages.iter_mut().enumerate() {
            for page in ones(*pages).map(|bit| 64 * group + bit) {
                if count == 0 {
                    return;
                }
                let mut slots = self.slots[page];
                while slots.count_ones() as usize > count {
                    slots ^= 1 << slots.ilog2();
                }
                count -= slots.count_ones() as usize;
                self.slots[page] ^= slots;
                *pages ^= u64::from(self.slots[page] == 0) << (page % 64);
                batch.push(Job { page, slots, outcomes: [Outcome::default(); PAGE] });
            }
        }
    }
}

/// The places of a word's ones, from the lowest.
#[inline(always)]
pub(super) fn ones(mut word: u64) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let place = (word != 0).then_some(word.trailing_zeros() as usize % 64);
        word &= word.wrapping_sub(1);
        place
    })
}
