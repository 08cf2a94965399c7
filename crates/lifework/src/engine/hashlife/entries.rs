//! Nodes and leaves as entries of a table.

use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;

use lifework_kernel::leaf::{Leaf, SharedLeaf};

use super::memo::Memo;
use super::table::Entry;

/// The number of a node, or with its table's mark of a leaf. Whoever holds one knows its level.
pub(super) type Id = u32;

/// The upper two quarters of a square and then the lower two, with the western in the low half of each word.
///
/// They are stored, hashed and compared as words. Written one by one, they could not be read back so until they
/// had reached the cache.
pub(super) type Quarters = [u64; 2];

/// The empty square of every level.
pub(super) const EMPTY: Id = 0;

const GOLDEN: u64 = 0x9e37_79b9_7f4a_7c15;

/// Four rows of four states, two rows to a word, with the top left in the low byte.
pub(super) type ByteLeaf = [u64; 2];
pub(super) const BYTE_LEAF_LEVEL: u32 = 2;

/// Whether a product of 128 bits is a call, as it is in a browser.
const IS_NARROW: bool = cfg!(target_pointer_width = "32");

/// Mixes two words.
#[inline(always)]
fn fold(a: u64, b: u64) -> u64 {
    if IS_NARROW {
        return fold_by_halves(a, b);
    }
    let product = u128::from(a) * u128::from(b);
    product as u64 ^ (product >> 64) as u64
}

/// Each half of one word meets the other half of the other.
#[inline(always)]
fn fold_by_halves(a: u64, b: u64) -> u64 {
    let (a, b) = ([a & 0xffff_ffff, a >> 32], [b & 0xffff_ffff, b >> 32]);
    (a[0] * b[1]) ^ (a[1] * b[0]).rotate_left(32)
}

/// One full product mixes the numbers of nodes well enough, though not cells, which are far more regular. Narrow
/// products do not, and nodes with close numbers would crowd into the same slots.
#[inline(always)]
fn hash_of_quarters([upper, lower]: Quarters, is_narrow: bool) -> u64 {
    let (a, b) = (upper ^ 0x243f_6a88_85a3_08d3, lower ^ 0x1319_8a2e_0370_7344);
    if is_narrow { fold_by_halves(fold_by_halves(a, b), GOLDEN) } else { fold(a, b) }
}

/// A leaf of a few words.
pub(super) struct Words<const WORDS: usize>([AtomicU64; WORDS]);

impl<const WORDS: usize> Default for Words<WORDS> {
    #[inline]
    fn default() -> Self {
        Self(std::array::from_fn(|_| AtomicU64::new(0)))
    }
}

impl<const WORDS: usize> Entry for Words<WORDS> {
    type Key = [u64; WORDS];

    const EMPTY: [u64; WORDS] = [0; WORDS];
    const MARK: u32 = Leaf::MARK;

    #[inline(always)]
    fn key(&self) -> [u64; WORDS] {
        std::array::from_fn(|word| self.0[word].load(Relaxed))
    }

    #[inline(always)]
    fn set_key(&self, key: &[u64; WORDS]) {
        set_words(&self.0, key);
    }

    #[inline(always)]
    fn has_key(&self, key: &[u64; WORDS]) -> bool {
        has_words(&self.0, key)
    }

    #[inline(always)]
    fn hash(key: &[u64; WORDS]) -> u64 {
        hash_of_words(key)
    }
}

#[derive(Default)]
pub(super) struct Node {
    quarters: Words<2>,
    pub memo: Memo,
}

impl Node {
    pub fn new(quarters: Quarters, memo: Memo) -> Self {
        Self { quarters: Words(quarters.map(AtomicU64::new)), memo }
    }
}

impl Entry for Node {
    type Key = Quarters;

    const EMPTY: Quarters = [0; 2];
    const MARK: u32 = 0;

    #[inline(always)]
    fn key(&self) -> Quarters {
        [self.quarters.0[0].load(Relaxed), self.quarters.0[1].load(Relaxed)]
    }

    #[inline(always)]
    fn set_key(&self, key: &Quarters) {
        self.quarters.set_key(key);
    }

    #[inline(always)]
    fn has_key(&self, key: &Quarters) -> bool {
        self.quarters.has_key(key)
    }

    #[inline(always)]
    fn hash(key: &Quarters) -> u64 {
        hash_of_quarters(*key, IS_NARROW)
    }
}

impl Entry for SharedLeaf {
    type Key = Leaf;

    const EMPTY: Leaf = Leaf::EMPTY;
    const MARK: u32 = Leaf::MARK;

    #[inline(always)]
    fn key(&self) -> Leaf {
        Leaf(std::array::from_fn(|word| self.word(word)))
    }

    #[inline(always)]
    fn set_key(&self, key: &Leaf) {
        set_words(&self.0, &key.0);
    }

    #[inline(always)]
    fn has_key(&self, key: &Leaf) -> bool {
        has_words(&self.0, &key.0)
    }

    #[inline(always)]
    fn hash(key: &Leaf) -> u64 {
        hash_of_words(&key.0)
    }
}

#[inline(always)]
fn set_words<const WORDS: usize>(own: &[AtomicU64; WORDS], words: &[u64; WORDS]) {
    own.iter().zip(words).for_each(|(own, &word)| own.store(word, Relaxed));
}

#[inline(always)]
fn has_words<const WORDS: usize>(own: &[AtomicU64; WORDS], words: &[u64; WORDS]) -> bool {
    own.iter().zip(words).fold(0, |differences, (own, word)| differences | (own.load(Relaxed) ^ word)) == 0
}

#[inline(always)]
fn hash_of_words<const WORDS: usize>(words: &[u64; WORDS]) -> u64 {
    let word = |index: usize| words[index] ^ fold(GOLDEN, GOLDEN.wrapping_mul(index as u64 + 1));
    let terms = (0..WORDS / 2).map(|pair| fold(word(2 * pair), word(2 * pair + 1)));
    fold(terms.fold(0, u64::wrapping_add), GOLDEN)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::engine::hashlife::quarters::quarters_of;

    /// Quarters are often empty, and the others are often made one after another.
    #[test]
    fn nodes_with_close_numbers_are_spread_over_the_slots() {
        const SLOTS: usize = 1 << 16;
        for (is_narrow, live) in
            [false, true].into_iter().flat_map(|is_narrow| (1..16).map(move |live| (is_narrow, live)))
        {
            let (mut is_taken, mut probes) = (vec![false; SLOTS], 0);
            for first in 1..=SLOTS as Id / 2 {
                let ids = [0, 1, 2, 3].map(|quarter| (live >> quarter & 1) * (first + quarter));
                let mut slot = (hash_of_quarters(quarters_of(ids), is_narrow) >> 32) as usize;
                while std::mem::replace(&mut is_taken[slot % SLOTS], true) {
                    (slot, probes) = (slot + 1, probes + 1);
                }
            }
            // Random slots would take half a probe more for each node.
            assert!(probes < SLOTS, "{probes} for quarters {live:04b}, narrow: {is_narrow}");
        }
    }
}
