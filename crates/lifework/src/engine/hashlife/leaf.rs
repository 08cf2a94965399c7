//! Leaves as entries of a table.

use lifework_kernel::leaf::{LEAF_LEVEL, Leaf};

use super::store::Node;
use super::table::{Entry, fold};

const SIDE: usize = 1 << LEAF_LEVEL;

/// Four rows of four states.
pub(super) type ByteLeaf = [[u8; 4]; 4];
pub(super) const BYTE_LEAF_LEVEL: u32 = 2;

impl Entry for ByteLeaf {
    type Key = Self;

    const EMPTY: Self = [[0; 4]; 4];
    const MARK: u32 = Leaf::MARK;

    #[inline(always)]
    fn new(key: &Self) -> Self {
        *key
    }

    #[inline(always)]
    fn key(&self) -> &Self {
        self
    }

    #[inline(always)]
    fn hash(key: &Self) -> u64 {
        Node::hash(&key.map(u32::from_le_bytes))
    }
}

impl Entry for Leaf {
    type Key = Self;

    const EMPTY: Self = Leaf::EMPTY;
    const MARK: u32 = Leaf::MARK;

    #[inline(always)]
    fn new(key: &Self) -> Self {
        *key
    }

    #[inline(always)]
    fn key(&self) -> &Self {
        self
    }

    #[inline(always)]
    fn hash(key: &Self) -> u64 {
        const GOLDEN: u64 = 0x9e37_79b9_7f4a_7c15;
        let salt = |index: usize| fold(GOLDEN, GOLDEN.wrapping_mul(index as u64 + 1));
        let word = |index: usize| {
            (u64::from(key.0[2 * index]) | u64::from(key.0[2 * index + 1]) << 32) ^ salt(index)
        };
        let sum = (0..SIDE / 4)
            .fold(0, |sum: u64, pair| sum.wrapping_add(fold(word(2 * pair), word(2 * pair + 1))));
        fold(sum, GOLDEN)
    }
}
