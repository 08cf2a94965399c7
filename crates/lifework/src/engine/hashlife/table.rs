//! Hash consing: an arena that holds each value once, so that equal squares have equal numbers.

use lifework_kernel::{prefetch, preload};

use crate::platform::{self, address_space};

pub(super) trait Entry: Copy {
    type Key: Copy + PartialEq;

    /// The key of entry 0, which every table starts with.
    const EMPTY: Self::Key;
    /// Set in the number of every other entry.
    const MARK: u32;

    fn new(key: &Self::Key) -> Self;
    fn key(&self) -> &Self::Key;
    fn hash(key: &Self::Key) -> u64;
}

/// Mixes two words.
#[inline(always)]
pub(super) fn fold(a: u64, b: u64) -> u64 {
    if cfg!(target_pointer_width = "32") {
        // There a product of 128 bits is a call. Each half of one word meets the other half of the other.
        let (a, b) = ([a & 0xffff_ffff, a >> 32], [b & 0xffff_ffff, b >> 32]);
        return (a[0] * b[1]) ^ (a[1] * b[0]).rotate_left(32);
    }
    let product = u128::from(a) * u128::from(b);
    product as u64 ^ (product >> 64) as u64
}

pub(super) const MOST_SLOTS: usize = 1 << 31;

pub(super) struct Table<T> {
    /// In order of creation, so an entry comes after those that it is made of.
    pub entries: Vec<T>,
    /// Open addressing, a power of two long. The low bits of a slot are an entry's index, or 0 if it
    /// is free. The bits left over come from the hash, and spare most looks at the wrong entry.
    slots: Vec<u32>,
    /// How many entries the slots know of. Catching up can take seconds, so it is done in pieces.
    indexed: usize,
    /// The most entries there have been; the system does not take their pages back.
    most_entries: usize,
}

impl<T: Entry> Table<T> {
    pub fn new() -> Self {
        Self { entries: vec![T::new(&T::EMPTY)], slots: vec![0; 256], indexed: 1, most_entries: 1 }
    }

    #[inline(always)]
    pub fn get(&self, id: u32) -> &T {
        &self.entries[(id & !T::MARK) as usize]
    }

    #[inline(always)]
    pub fn prefetch(&self, id: u32) {
        preload(&self.entries, (id & !T::MARK) as usize);
    }

    /// The memory in use once there are `extra` more entries.
    pub fn bytes_with(&self, extra: usize) -> u64 {
        (self.most_entries.max(self.entries.len() + extra) * size_of::<T>()) as u64 + self.slot_bytes()
    }

    pub fn slot_bytes(&self) -> u64 {
        4 * self.slots.len() as u64
    }

    /// Readies the table for `extra` more entries, if `spare` bytes beyond those entries allow it.
    pub fn make_room(&mut self, extra: usize, spare: u64) -> bool {
        let wanted = self.entries.len() + extra;
        // Growing may copy the entries, so it is done seldom, and for the last time while two copies fit.
        let most = wanted.saturating_add(usize::try_from(spare).unwrap_or(usize::MAX) / size_of::<T>());
        let ample = match address_space() {
            // Room that is never written would still count against the process's limit.
            Some(_) => wanted + wanted / 8,
            None if wanted > most / 16 => most.max(2 * wanted),
            None => 4 * wanted,
        };
        if wanted > self.entries.capacity() && !platform::reserve(&mut self.entries, wanted, ample) {
            return false;
        }
        let roomy = (2 * wanted).next_power_of_two();
        if roomy > self.slots.len() && roomy <= MOST_SLOTS && 4 * roomy as u64 - self.slot_bytes() <= spare {
            // The old slots go first: the entries alone are enough to fill the new.
            let old_length = std::mem::take(&mut self.slots).len();
            let length = if platform::reserve(&mut self.slots, roomy, roomy) { roomy } else { old_length };
            self.slots.resize(length, 0);
            self.indexed = 1;
        }
        wanted <= self.slots.len() / 8 * 7
    }

    /// Keeps the entries that `keep` returns, in order, and forgets where they were.
    pub fn compact(&mut self, mut keep: impl FnMut(usize, &T) -> Option<T>) {
        let (length, mut kept) = (self.entries.len(), 0);
        for index in 0..length {
            if let Some(entry) = keep(index, &self.entries[index]) {
                self.entries[kept] = entry;
                kept += 1;
            }
        }
        self.entries.truncate(kept);
        self.most_entries = self.most_entries.max(length);
        // The other table has more use for pages that this one did not need again.
        if length < self.most_entries / 8 * 7 {
            match address_space() {
                Some(_) => self.entries.shrink_to(length),
                None => platform::release_past(&mut self.entries, length),
            }
            self.most_entries = length;
        }
        self.slots.fill(0);
        self.indexed = 1;
    }

    /// Indexes some more of the entries, and says whether the table is ready for use.
    pub fn catch_up(&mut self) -> bool {
        const PIECE: usize = 1 << 18;
        let (end, mask) = (self.entries.len().min(self.indexed + PIECE), self.slots.len() - 1);
        while self.indexed < end {
            let (first, mut hashes) = (self.indexed, [0; BURST]);
            self.indexed = end.min(first + BURST);
            for (hash, entry) in hashes.iter_mut().zip(&self.entries[first..self.indexed]) {
                *hash = T::hash(entry.key());
                prefetch(&self.slots[home(*hash, mask)]);
            }
            if cfg!(target_family = "wasm") {
                hashes.iter().for_each(|&hash| preload(&self.slots, home(hash, mask)));
            }
            for (index, hash) in (first..self.indexed).zip(hashes) {
                let mut slot = home(hash, mask);
                while self.slots[slot] != 0 {
                    slot = (slot + 1) & mask;
                }
                self.slots[slot] = tag(hash, mask) | index as u32;
            }
        }
        end == self.entries.len()
    }

    /// The number of the entry with this key, made if need be. There must be room.
    pub fn intern(&mut self, key: &T::Key) -> u32 {
        if *key == T::EMPTY { 0 } else { self.find_or_add(key, T::hash(key)) }
    }

    /// Appends the number of each key to `ids`.
    ///
    /// One look-up waits for a slot and then for an entry. A burst of them asks for all its slots,
    /// then for all its entries, and so waits about twice in all.
    pub fn intern_all(&mut self, keys: &[T::Key], ids: &mut Vec<u32>) {
        let (start, mask) = (ids.len(), self.slots.len() - 1);
        ids.resize(start + keys.len(), 0);
        for (keys, ids) in keys.chunks(BURST).zip(ids[start..].chunks_mut(BURST)) {
            let (mut wanted, mut count) = ([(0, 0); BURST], 0);
            for (place, key) in keys.iter().enumerate() {
                let hash = T::hash(key);
                prefetch(self.slots.as_ptr().wrapping_add(home(hash, mask)));
                wanted[count % BURST] = (place, hash);
                count += usize::from(*key != T::EMPTY);
            }
            if cfg!(target_family = "wasm") {
                wanted[..count].iter().for_each(|&(_, hash)| preload(&self.slots, home(hash, mask)));
            }
            for &(_, hash) in &wanted[..count] {
                let slot = home(hash, mask);
                let [first, second] =
                    [slot, (slot + 1) & mask].map(|slot| self.slots[slot] ^ tag(hash, mask));
                let likely = first.min(second);
                self.prefetch(std::hint::select_unpredictable(likely <= mask as u32, likely, 0));
            }
            for &(place, hash) in &wanted[..count] {
                ids[place] = self.find_or_add(&keys[place], hash);
            }
        }
    }

    #[inline(always)]
    fn find_or_add(&mut self, key: &T::Key, hash: u64) -> u32 {
        debug_assert_eq!(self.indexed, self.entries.len());
        let mask = self.slots.len() - 1;
        let (mut slot, tag) = (home(hash, mask), tag(hash, mask));
        while self.slots[slot] != 0 {
            let index = self.slots[slot] ^ tag;
            if index <= mask as u32 && self.entries[index as usize].key() == key {
                return index | T::MARK;
            }
            slot = (slot + 1) & mask;
        }
        let index = self.entries.len() as u32;
        self.slots[slot] = tag | index;
        self.entries.push(T::new(key));
        self.indexed += 1;
        index | T::MARK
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
