//! A table of the states that a search has met, which forgets some when it is full but never mistakes one.

use std::hash::BuildHasher;
use std::sync::Mutex;

use rustc_hash::FxBuildHasher;

use super::lock;

/// Threads seldom want the same one of so many tables at once.
const SHARDS: usize = 64;
/// A larger table would cost more in fresh pages than it saves.
const MOST_BYTES: u64 = 1 << 30;
const FIRST_SLOTS: usize = 16;

/// A slot is a value, which is 0 if it is empty, and then a key.
#[derive(Default)]
#[repr(align(128))]
struct Shard(Mutex<Slots>);

#[derive(Default)]
struct Slots {
    words: Vec<u64>,
    writes: usize,
}

pub(crate) struct Memo {
    shards: Vec<Shard>,
    most_words: usize,
}

impl Memo {
    /// A table for keys that all have one length.
    pub fn new(bytes: u64) -> Self {
        let most_words = (bytes.min(MOST_BYTES) / 8) as usize / SHARDS;
        Self { shards: (0..SHARDS).map(|_| Shard::default()).collect(), most_words }
    }

    /// The value of a key, or 0.
    pub fn get(&self, key: &[u64]) -> u64 {
        let hash = hash(key);
        let slots = lock(&self.shards[hash as usize % SHARDS].0);
        let slot = slots.words.get(place(hash, key, slots.words.len())..).and_then(<[u64]>::split_first);
        slot.filter(|(_, rest)| is_alike(rest, key)).map_or(0, |(&value, _)| value)
    }

    /// Gives a key a value, and returns the one that it had, or 0.
    pub fn replace(&self, key: &[u64], value: u64) -> u64 {
        let (hash, stride) = (hash(key), key.len() + 1);
        let slots = &mut *lock(&self.shards[hash as usize % SHARDS].0);
        let grown = (4 * slots.words.len()).max(FIRST_SLOTS * stride);
        if 2 * slots.writes * stride >= slots.words.len() && grown + slots.words.len() <= self.most_words {
            let old = std::mem::replace(&mut slots.words, vec![0; grown]);
            for slot in old.chunks(stride).filter(|slot| slot[0] != 0) {
                slots.words[place(self::hash(&slot[1..]), key, grown)..][..stride].copy_from_slice(slot);
            }
        }
        let place = place(hash, key, slots.words.len());
        let Some(slot) = slots.words.get_mut(place..place + stride) else { return 0 };
        let former = if is_alike(&slot[1..], key) { slot[0] } else { 0 };
        slots.writes += usize::from(former == 0);
        slot[0] = value;
        slot[1..].copy_from_slice(key);
        former
    }
}

/// Keys are a few words long, so comparing them in place is quicker than a call.
fn is_alike(stored: &[u64], key: &[u64]) -> bool {
    stored.iter().zip(key).all(|(stored, own)| stored == own)
}

fn hash(key: &[u64]) -> u64 {
    let hash = FxBuildHasher.hash_one(key);
    (hash ^ hash >> 32).wrapping_mul(0x9e37_79b9_7f4a_7c15).rotate_left(6)
}

/// Where a key's slot starts, among so many words.
fn place(hash: u64, key: &[u64], words: usize) -> usize {
    let stride = key.len() + 1;
    ((u128::from(hash) * (words / stride) as u128) >> 64) as usize * stride
}
