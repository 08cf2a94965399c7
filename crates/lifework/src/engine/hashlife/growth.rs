//! Growing and compacting a table, while no worker is using it.

use std::sync::atomic::Ordering::Relaxed;

use super::table::{Entry, Table};
use crate::platform::{self, Executor, address_space};

const FIRST_SLOTS: usize = 256;
const MOST_SLOTS: usize = 1 << 31;
/// Room is made a little at a time, so that it is still in the cache when it is used.
const BYTES_A_THREAD: usize = 1 << 20;

impl<T: Entry> Default for Table<T> {
    fn default() -> Self {
        Self::new(FIRST_SLOTS)
    }
}

impl<T: Entry> Table<T> {
    /// The memory in use once there are `extra` more entries.
    pub fn bytes_with(&self, extra: usize) -> u64 {
        (self.most_entries.max(self.len() + extra) * size_of::<T>()) as u64 + self.slot_bytes()
    }

    pub fn bytes_in_use(&self) -> u64 {
        (self.len() * size_of::<T>()) as u64 + self.slot_bytes()
    }

    fn slot_bytes(&self) -> u64 {
        4 * self.slots.len() as u64
    }

    /// Readies the table for `extra` more entries, if `spare` bytes beyond those entries allow it.
    pub fn make_room(&mut self, extra: usize, spare: u64, executor: &Executor) -> bool {
        let needed = self.len() + extra;
        if needed <= self.entries.len() {
            return true;
        }
        let spare_entries = usize::try_from(spare).unwrap_or(usize::MAX) / size_of::<T>();
        let slack = (64 + needed / 16).min(executor.threads().count() * BYTES_A_THREAD / size_of::<T>());
        let wanted = needed + slack.min((spare_entries + self.most_entries.saturating_sub(needed)) / 8);
        // Growing may copy the entries, so it is done seldom, and for the last time while two copies fit.
        let most = needed.saturating_add(spare_entries);
        let is_limited = address_space().is_some();
        let ample = match is_limited {
            // Room that is never written would still count against the process's limit.
            true => wanted + wanted / 8,
            false if wanted > most / 16 => most.max(2 * wanted),
            false => 4 * wanted,
        };
        if wanted > self.entries.capacity()
            && !platform::reserve(&mut self.entries, wanted, ample, is_limited)
        {
            return false;
        }
        let roomy = (wanted + wanted / 2).next_power_of_two();
        if roomy > self.slots.len()
            && roomy <= MOST_SLOTS
            && 4 * roomy as u64 - self.slot_bytes() <= spare / 8 * 7
        {
            // The old slots go first: the entries alone are enough to fill the new.
            let old_length = self.slots.len();
            self.slots.clear();
            self.slots.shrink_to(if self.slots.capacity() < roomy { 0 } else { usize::MAX });
            let has_room = self.slots.capacity() >= roomy
                || platform::reserve(&mut self.slots, roomy, roomy, is_limited);
            let length = if has_room { roomy } else { old_length };
            executor.lengthen(&mut self.slots, length);
            self.unindexed = 1..self.len();
        }
        executor.lengthen(&mut self.entries, wanted.min(self.slots.len() / 8 * 7));
        self.most_entries = self.most_entries.max(self.entries.len());
        needed <= self.entries.len()
    }

    /// Keeps the entries that `keep` returns, in order, and forgets where they were.
    pub fn compact(&mut self, mut keep: impl FnMut(usize, &T) -> Option<T>) {
        let (length, mut kept) = (self.entries.len(), 0);
        for index in 0..self.len() {
            if let Some(entry) = keep(index, &self.entries[index]) {
                self.entries[kept] = entry;
                kept += 1;
            }
        }
        self.entries.truncate(kept);
        self.taken.store(kept, Relaxed);
        // The other table has more use for pages that this one did not need again.
        if length < self.most_entries / 8 * 7 {
            match address_space() {
                Some(_) => self.entries.shrink_to(length),
                None => platform::release_past(&mut self.entries, length),
            }
            self.most_entries = length;
        }
        self.slots.fill_with(Default::default);
        self.unindexed = 1..kept;
    }

    /// Indexes some more of the entries, and says whether the table is ready for use.
    pub fn catch_up(&mut self, executor: &Executor) -> bool {
        const PIECE: usize = 1 << 12;
        const PIECES_A_THREAD: usize = 64;
        if self.unindexed.is_empty() {
            return true;
        }
        let (start, threads) = (self.unindexed.start, executor.threads());
        let end = self.unindexed.end.min(start + threads.count() * PIECES_A_THREAD * PIECE);
        self.is_shared = threads.count() > 1;
        threads.run((end - start).div_ceil(PIECE), &|piece| {
            self.index(start + piece * PIECE..end.min(start + (piece + 1) * PIECE));
        });
        self.unindexed.start = end;
        self.unindexed.is_empty()
    }
}
