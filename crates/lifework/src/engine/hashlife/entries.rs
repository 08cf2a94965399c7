//! Nodes and leaves as entries of a table.

use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;

use lifework_kernel::leaf::{Leaf, SharedLeaf};

use super::memo::Memo;
use super::table::Entry;

/// The number of a node, or with its table's mark of a leaf. Whoever holds one knows its level.
pub(super) type Id = u32;

/// The empty square of every level.
pub(super) const EMPTY: Id = 0;

const GOLDEN: u64 = 0x9e37_79b9_7f4a_7c15;

/// Four rows of four states, with the leftmost in the low byte.
pub(super) type ByteLeaf = [u32; 4];
pub(super) const BYTE_LEAF_LEVEL: u32 = 2;

/// Mixes two words.
#[inline(always)]
fn fold(a: u64, b: u64) -> u64 {
    if cfg!(target_pointer_width = "32") {
        // There a product of 128 bits is a call. Each half of one word meets the other half of the other.
        let (a, b) = ([a & 0xffff_ffff, a >> 32], [b & 0xffff_ffff, b >> 32]);
        return (a[0] * b[1]) ^ (a[1] * b[0]).rotate_left(32);
    }
    let product = u128::from(a) * u128::from(b);
    product as u64 ^ (product >> 64) as u64
}

/// Four numbers, which are compared two at a time: the quarters of a node, or the rows of a [`ByteLeaf`].
#[derive(Default)]
pub(super) struct Four([AtomicU64; 2]);

#[inline(always)]
fn pairs([a, b, c, d]: [u32; 4]) -> [u64; 2] {
    [u64::from(a) | u64::from(b) << 32, u64::from(c) | u64::from(d) << 32]
}

impl Entry for Four {
    type Key = [u32; 4];

    const EMPTY: [u32; 4] = [0; 4];
    const MARK: u32 = Leaf::MARK;

    #[inline(always)]
    fn key(&self) -> [u32; 4] {
        let (first, second) = (self.0[0].load(Relaxed), self.0[1].load(Relaxed));
        [first as u32, (first >> 32) as u32, second as u32, (second >> 32) as u32]
    }

    #[inline(always)]
    fn set_key(&self, &numbers: &[u32; 4]) {
        self.0.iter().zip(pairs(numbers)).for_each(|(own, pair)| own.store(pair, Relaxed));
    }

    #[inline(always)]
    fn has_key(&self, &numbers: &[u32; 4]) -> bool {
        let [first, second] = pairs(numbers);
        (self.0[0].load(Relaxed) ^ first) | (self.0[1].load(Relaxed) ^ second) == 0
    }

    #[inline(always)]
    fn hash(&numbers: &[u32; 4]) -> u64 {
        let [first, second] = pairs(numbers);
        fold(fold(first ^ 0x243f_6a88_85a3_08d3, second ^ 0x1319_8a2e_0370_7344), GOLDEN)
    }
}

#[derive(Default)]
pub(super) struct Node {
    /// The quarters: north-west, north-east, south-west, south-east.
    quarters: Four,
    pub memo: Memo,
}

impl Node {
    pub fn new(quarters: [Id; 4], memo: Memo) -> Self {
        Self { quarters: Four(pairs(quarters).map(AtomicU64::new)), memo }
    }
}

impl Entry for Node {
    type Key = [Id; 4];

    const EMPTY: [Id; 4] = [EMPTY; 4];
    const MARK: u32 = 0;

    #[inline(always)]
    fn key(&self) -> [Id; 4] {
        self.quarters.key()
    }

    #[inline(always)]
    fn set_key(&self, key: &[Id; 4]) {
        self.quarters.set_key(key);
    }

    #[inline(always)]
    fn has_key(&self, key: &[Id; 4]) -> bool {
        self.quarters.has_key(key)
    }

    #[inline(always)]
    fn hash(key: &[Id; 4]) -> u64 {
        Four::hash(key)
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
        self.0.iter().zip(key.0).for_each(|(own, word)| own.store(word, Relaxed));
    }

    #[inline(always)]
    fn has_key(&self, key: &Leaf) -> bool {
        self.0.iter().zip(key.0).fold(0, |differences, (own, word)| differences | (own.load(Relaxed) ^ word))
            == 0
    }

    #[inline(always)]
    fn hash(key: &Leaf) -> u64 {
        let word = |index: usize| key.0[index] ^ fold(GOLDEN, GOLDEN.wrapping_mul(index as u64 + 1));
        let terms = (0..key.0.len() / 2).map(|pair| fold(word(2 * pair), word(2 * pair + 1)));
        fold(terms.fold(0, u64::wrapping_add), GOLDEN)
    }
}
