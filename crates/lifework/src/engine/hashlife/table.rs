//! Hash consing: an arena that holds each value once, so that equal squares have equal numbers.
//!
//! Any number of threads can look up and add entries, without locks. One writes an entry in a place that it
//! has reserved, and then publishes it by swapping its number into a free slot. [`super::growth`] has all
//! that needs the table to itself.

use std::ops::Range;

use lifework_kernel::{prefetch, preload};

use super::atomic::Ordering::{Acquire, Relaxed, Release};
use super::atomic::{AtomicU32, AtomicUsize};

/// A value in a table. The default has the empty key, as entry 0 does and every place that is still unused.
pub(super) trait Entry: Default + Send + Sync {
    type Key: Copy + PartialEq;

    const EMPTY: Self::Key;
    /// The bits that are set in the number of every entry but 0.
    const MARK: u32;

    fn key(&self) -> Self::Key;
    fn set_key(&self, key: &Self::Key);
    fn has_key(&self, key: &Self::Key) -> bool;
    fn hash(key: &Self::Key) -> u64;
}

pub(super) struct Table<T> {
    pub entries: Vec<T>,
    /// How many entries have been used or reserved.
    pub taken: AtomicUsize,
    /// Open addressing, a power of two long. The low bits of a slot are an entry's index, or 0 if it
    /// is free. The bits left over come from the hash, and spare most looks at the wrong entry.
    pub slots: Vec<AtomicU32>,
    /// The entries that the slots do not know of yet. Catching up can take seconds, so it is done in pieces.
    pub unindexed: Range<usize>,
    /// The most entries there have been; the system does not take their pages back.
    pub most_entries: usize,
    /// Whether several threads are at work. A lone one needs no compare-and-swap.
    pub is_shared: bool,
}

/// Places in a table that only one worker may fill.
#[derive(Default)]
pub(super) struct Reservation {
    places: Vec<u32>,
    used: usize,
    /// The places and hashes of a burst's keys, kept here so that a small one need not clear them.
    burst: Vec<(u64, usize)>,
}

impl Reservation {
    /// How many more places are needed, to have `count`.
    pub fn lack(&self, count: usize) -> usize {
        count.saturating_sub(self.places.len() - self.used)
    }
}

impl<T: Entry> Table<T> {
    pub fn new(slots: usize) -> Self {
        let (entries, slots) = (vec![T::default()], (0..slots).map(|_| AtomicU32::new(0)).collect());
        Self {
            entries,
            taken: AtomicUsize::new(1),
            slots,
            unindexed: 0..0,
            most_entries: 1,
            is_shared: false,
        }
    }

    pub fn len(&self) -> usize {
        self.taken.load(Relaxed)
    }

    #[inline(always)]
    pub fn get(&self, id: u32) -> &T {
        &self.entries[(id & !T::MARK) as usize]
    }

    #[inline(always)]
    pub fn prefetch(&self, id: u32) {
        preload(&self.entries, (id & !T::MARK) as usize);
    }

    /// Sees to it that `own` has `count` places, unless the table has too few left.
    #[inline]
    pub fn reserve(&self, own: &mut Reservation, count: usize) -> bool {
        /// With so many at once, threads seldom meet at the counter or on a page.
        const MANY: usize = 512;
        let lack = own.lack(count);
        if lack == 0 {
            return true;
        }
        let end = |start: usize| start + lack.max(MANY.min((self.entries.len() - start) / 8));
        let moved = |start: usize| Some(end(start)).filter(|&end| end <= self.entries.len());
        let Ok(start) = self.taken.fetch_update(Relaxed, Relaxed, moved) else { return false };
        own.places.drain(..std::mem::take(&mut own.used));
        own.places.extend(start as u32..end(start) as u32);
        true
    }

    /// The number of the entry with this key, made if need be. There must be room.
    pub fn intern(&mut self, key: &T::Key) -> u32 {
        let spare = self.len() as u32;
        let id = if *key == T::EMPTY { 0 } else { self.find_or_add(key, T::hash(key), spare) };
        self.taken.store(spare as usize + usize::from(id == spare | T::MARK), Relaxed);
        id
    }

    /// Appends the number of each key to `ids`. A place is reserved for each.
    ///
    /// One look-up waits for a slot and then for an entry. A burst of them asks for all its slots,
    /// then for all its entries, and so waits about twice in all.
    pub fn intern_all(&self, keys: &[T::Key], own: &mut Reservation, ids: &mut Vec<u32>) {
        let (start, slots, mut used) = (ids.len(), &self.slots[..], own.used);
        let mask = slots.len() - 1;
        ids.resize(start + keys.len(), 0);
        own.burst.resize(BURST, (0, 0));
        let wanted: &mut [_; BURST] = own.burst.first_chunk_mut().expect("it has that length");
        for (keys, ids) in keys.chunks(BURST).zip(ids[start..].chunks_mut(BURST)) {
            let mut count = 0;
            for (place, key) in keys.iter().enumerate() {
                let hash = T::hash(key);
                prefetch(slots.as_ptr().wrapping_add(home(hash, mask)));
                wanted[count % BURST] = (hash, place);
                count += usize::from(*key != T::EMPTY);
            }
            if cfg!(target_family = "wasm") {
                wanted[..count].iter().for_each(|&(hash, _)| preload(slots, home(hash, mask)));
            }
            for &(hash, _) in &wanted[..count] {
                let slot = home(hash, mask);
                let [first, second] =
                    [slot, (slot + 1) & mask].map(|slot| slots[slot].load(Relaxed) ^ tag(hash, mask));
                let likely = first.min(second);
                self.prefetch(std::hint::select_unpredictable(likely <= mask as u32, likely, 0));
            }
            for &(hash, place) in &wanted[..count] {
                let spare = own.places[used];
                ids[place] = self.find_or_add(&keys[place], hash, spare);
                used += usize::from(ids[place] == spare | T::MARK);
            }
        }
        own.used = used;
    }

    /// The number of the entry with this key. A new entry goes in the place `spare`.
    #[inline(always)]
    fn find_or_add(&self, key: &T::Key, hash: u64, spare: u32) -> u32 {
        debug_assert!(self.unindexed.is_empty());
        let mask = self.slots.len() - 1;
        let (mut slot, tag) = (home(hash, mask), tag(hash, mask));
        loop {
            let found = self.slots[slot].load(Acquire);
            if found == 0 {
                self.entries[spare as usize].set_key(key);
                if self.take_slot(slot, tag | spare) {
                    return spare | T::MARK;
                }
                // The winner may have the same key, and then a new index must not find it twice.
                self.entries[spare as usize].set_key(&T::EMPTY);
                continue;
            }
            if found ^ tag <= mask as u32 && self.entries[(found ^ tag) as usize].has_key(key) {
                return (found ^ tag) | T::MARK;
            }
            slot = (slot + 1) & mask;
        }
    }

    /// Fills a slot that was free, unless another thread has been quicker.
    #[inline(always)]
    fn take_slot(&self, slot: usize, value: u32) -> bool {
        if self.is_shared {
            return self.slots[slot].compare_exchange(0, value, Release, Relaxed).is_ok();
        }
        self.slots[slot].store(value, Relaxed);
        true
    }

    /// Gives slots to some entries that have none.
    pub fn index(&self, entries: Range<usize>) {
        let mask = self.slots.len() - 1;
        for first in entries.clone().step_by(BURST) {
            let (mut wanted, mut count) = ([(0, 0); BURST], 0);
            for (index, entry) in (first..).zip(&self.entries[first..entries.end.min(first + BURST)]) {
                let key = entry.key();
                wanted[count % BURST] = (index as u32, T::hash(&key));
                preload(&self.slots, home(wanted[count % BURST].1, mask));
                count += usize::from(key != T::EMPTY);
            }
            for &(index, hash) in &wanted[..count] {
                let mut slot = home(hash, mask);
                while self.slots[slot].load(Relaxed) != 0 || !self.take_slot(slot, tag(hash, mask) | index) {
                    slot = (slot + 1) & mask;
                }
            }
        }
    }
}

const BURST: usize = 64;

#[inline(always)]
fn home(hash: u64, mask: usize) -> usize {
    (hash >> 32) as usize & mask
}

#[inline(always)]
fn tag(hash: u64, mask: usize) -> u32 {
    hash as u32 & !(mask as u32)
}
