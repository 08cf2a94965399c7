//! Hash consing: an arena that holds each value once, so that equal squares have equal numbers.
//!
//! Any number of threads can look up and add entries, without locks. One writes an entry in a place that it
//! has reserved, and then publishes it by swapping its number into a free slot. [`super::growth`] has all
//! that needs the table to itself.

use std::ops::Range;

use lifework_kernel::{prefetch, preload};

use super::atomic::Ordering::{Acquire, Relaxed, Release};
use super::atomic::{AtomicU32, AtomicUsize};

const BURST: usize = 64;
/// Fewer keys would not repay the passes of a burst.
const FEWEST_IN_A_BURST: usize = 4;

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

/// A table's lists, as values that stay in registers. Behind a reference to the table they would be read again
/// after every atomic operation.
pub(super) struct View<'a, T> {
    entries: &'a [T],
    slots: &'a [AtomicU32],
    taken: &'a AtomicUsize,
    pub is_shared: bool,
}

impl<T> Clone for View<'_, T> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<T> Copy for View<'_, T> {}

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
    #[inline(always)]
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

    #[inline(always)]
    pub fn len(&self) -> usize {
        self.taken.load(Relaxed)
    }

    #[inline(always)]
    pub fn view(&self) -> View<'_, T> {
        View { entries: &self.entries, slots: &self.slots, taken: &self.taken, is_shared: self.is_shared }
    }

    #[inline(always)]
    pub fn get(&self, id: u32) -> &T {
        self.view().get(id)
    }

    #[inline(always)]
    pub fn prefetch(&self, id: u32) {
        self.view().prefetch(id);
    }

    /// Sees to it that `own` has `count` places, unless the table has too few left.
    #[inline(always)]
    pub fn reserve(&self, own: &mut Reservation, count: usize) -> bool {
        own.lack(count) == 0 || self.reserve_more(own, own.lack(count))
    }

    #[inline(never)]
    fn reserve_more(&self, own: &mut Reservation, lack: usize) -> bool {
        /// With so many at once, threads seldom meet at the counter or on a page.
        const MANY: usize = 512;
        let end = |start: usize| start + lack.max(MANY.min((self.entries.len() - start) / 8));
        let moved = |start: usize| Some(end(start)).filter(|&end| end <= self.entries.len());
        let Ok(start) = self.taken.fetch_update(Relaxed, Relaxed, moved) else { return false };
        own.places.drain(..std::mem::take(&mut own.used));
        own.places.extend(start as u32..end(start) as u32);
        true
    }

    /// The number of the entry with this key, made if need be. There must be room.
    pub fn intern(&mut self, key: &T::Key) -> u32 {
        debug_assert!(self.unindexed.is_empty());
        self.view().intern_alone(key).expect("there is room")
    }

    /// The number of a key, for which a place is reserved.
    #[inline]
    pub fn intern_reserved(&self, key: &T::Key, own: &mut Reservation) -> u32 {
        if *key == T::EMPTY {
            0
        } else {
            self.view().find_or_add(key, T::hash(key), &own.places, &mut own.used)
        }
    }

    /// Appends the number of each key to `ids`. A place is reserved for each.
    ///
    /// One look-up waits for a slot and then for an entry. A burst of them asks for all its slots,
    /// then for all its entries, and so waits about twice in all.
    pub fn intern_all(&self, keys: &[T::Key], own: &mut Reservation, ids: &mut Vec<u32>) {
        debug_assert!(self.unindexed.is_empty());
        if keys.len() < FEWEST_IN_A_BURST {
            return ids.extend(keys.iter().map(|key| self.intern_reserved(key, own)));
        }
        let (table, start, mut used, places) = (self.view(), ids.len(), own.used, &own.places[..]);
        ids.resize(start + keys.len(), 0);
        own.burst.resize(BURST, (0, 0));
        let wanted: &mut [_; BURST] = own.burst.first_chunk_mut().expect("it has that length");
        for (keys, ids) in keys.chunks(BURST).zip(ids[start..].chunks_mut(BURST)) {
            let mut count = 0;
            for (place, key) in keys.iter().enumerate() {
                wanted[count % BURST] = (table.prefetch_slots(std::array::from_ref(key))[0], place);
                count += usize::from(*key != T::EMPTY);
            }
            if cfg!(target_family = "wasm") {
                wanted[..count].iter().for_each(|&(hash, _)| preload(table.slots, table.home(hash)));
            }
            wanted[..count].iter().for_each(|&(hash, _)| table.prefetch(table.likely_entry(hash)));
            for &(hash, place) in &wanted[..count] {
                ids[place] = table.find_or_add(&keys[place], hash, places, &mut used);
            }
        }
        own.used = used;
    }

    /// Gives slots to some entries that have none.
    pub fn index(&self, entries: Range<usize>) {
        let table = self.view();
        for first in entries.clone().step_by(BURST) {
            let (mut wanted, mut count) = ([(0, 0); BURST], 0);
            for (index, entry) in (first..).zip(&self.entries[first..entries.end.min(first + BURST)]) {
                let key = entry.key();
                wanted[count % BURST] = (index as u32, T::hash(&key));
                preload(table.slots, table.home(wanted[count % BURST].1));
                count += usize::from(key != T::EMPTY);
            }
            for &(index, hash) in &wanted[..count] {
                let mut slot = table.home(hash);
                while table.slots[slot].load(Relaxed) != 0 || !table.take_slot(slot, table.tag(hash) | index)
                {
                    slot = (slot + 1) & table.mask();
                }
            }
        }
    }
}

impl<'a, T: Entry> View<'a, T> {
    #[inline(always)]
    pub fn get(self, id: u32) -> &'a T {
        &self.entries[(id & !T::MARK) as usize]
    }

    #[inline(always)]
    pub fn prefetch(self, id: u32) {
        preload(self.entries, (id & !T::MARK) as usize);
    }

    /// The hashes of some keys, whose slots are on their way.
    #[inline(always)]
    pub fn prefetch_slots<const COUNT: usize>(self, keys: &[T::Key; COUNT]) -> [u64; COUNT] {
        let mut hashes = [0; COUNT];
        for (hash, key) in hashes.iter_mut().zip(keys) {
            *hash = T::hash(key);
            prefetch(self.slots.as_ptr().wrapping_add(self.home(*hash)));
        }
        hashes
    }

    /// The number of the entry with a key that is not the empty one, or else the free slot that it would take.
    #[inline(always)]
    pub fn find(self, key: &T::Key, hash: u64) -> Result<u32, usize> {
        let (mut slot, tag) = (self.home(hash), self.tag(hash));
        loop {
            let found = self.slots[slot].load(Acquire);
            if found == 0 {
                return Err(slot);
            }
            if found ^ tag <= self.mask() as u32 && self.entries[(found ^ tag) as usize].has_key(key) {
                return Ok((found ^ tag) | T::MARK);
            }
            slot = (slot + 1) & self.mask();
        }
    }

    /// The number of any key, for a thread that has the table to itself. There is none if the table is full.
    #[inline(always)]
    pub fn intern_alone(self, key: &T::Key) -> Option<u32> {
        if *key == T::EMPTY { Some(0) } else { self.find_or_add_alone(key, T::hash(key)) }
    }

    /// As [`intern_alone`](Self::intern_alone), for a key that is not the empty one.
    #[inline(always)]
    pub fn find_or_add_alone(self, key: &T::Key, hash: u64) -> Option<u32> {
        let slot = match self.find(key, hash) {
            Ok(id) => return Some(id),
            Err(slot) => slot,
        };
        let spare = self.taken.load(Relaxed);
        self.entries.get(spare)?.set_key(key);
        self.taken.store(spare + 1, Relaxed);
        self.slots[slot].store(self.tag(hash) | spare as u32, Relaxed);
        Some(spare as u32 | T::MARK)
    }

    /// The number of a key that is not the empty one. A new entry takes the first of the `places` not yet `used`.
    #[inline(always)]
    fn find_or_add(self, key: &T::Key, hash: u64, places: &[u32], used: &mut usize) -> u32 {
        loop {
            let (slot, spare) = match self.find(key, hash) {
                Ok(id) => return id,
                Err(slot) => (slot, places[*used]),
            };
            self.entries[spare as usize].set_key(key);
            if self.take_slot(slot, self.tag(hash) | spare) {
                *used += 1;
                return spare | T::MARK;
            }
            // The winner may have the same key, and then a new index must not find it twice.
            self.entries[spare as usize].set_key(&T::EMPTY);
        }
    }

    /// The entry in the first two slots of a hash that has its tag, or 0.
    #[inline(always)]
    fn likely_entry(self, hash: u64) -> u32 {
        let look = |slot: usize| self.slots[slot & self.mask()].load(Relaxed) ^ self.tag(hash);
        let likely = look(self.home(hash)).min(look(self.home(hash) + 1));
        std::hint::select_unpredictable(likely <= self.mask() as u32, likely, 0)
    }

    /// Fills a slot that was free, unless another thread has been quicker.
    #[inline(always)]
    fn take_slot(self, slot: usize, value: u32) -> bool {
        if self.is_shared {
            return self.slots[slot].compare_exchange(0, value, Release, Relaxed).is_ok();
        }
        self.slots[slot].store(value, Relaxed);
        true
    }

    #[inline(always)]
    fn mask(self) -> usize {
        self.slots.len() - 1
    }

    #[inline(always)]
    fn home(self, hash: u64) -> usize {
        (hash >> 32) as usize & self.mask()
    }

    #[inline(always)]
    fn tag(self, hash: u64) -> u32 {
        hash as u32 & !(self.mask() as u32)
    }
}
