//! Pairs of plain integers, which compilers turn into whatever vectors every such processor has.

use super::vector::{Isa, Vector};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) struct Portable;

#[derive(Clone, Copy)]
#[repr(align(16))]
pub(crate) struct WordPair([u64; 2]);

impl Isa for Portable {
    type Vector = WordPair;

    #[inline(always)]
    fn splat(self, word: u64) -> WordPair {
        WordPair([word; 2])
    }

    #[inline(always)]
    fn permutation(self, source: impl Fn(usize) -> usize) -> WordPair {
        // All ones where a word comes from the other.
        self.vector_of_words(|word| if source(word) == word { 0 } else { u64::MAX })
    }

    #[inline(always)]
    fn run<R>(self, work: impl FnOnce() -> R) -> R {
        work()
    }
}

impl Vector for WordPair {
    #[inline(always)]
    fn words(&self) -> &[u64] {
        &self.0
    }

    #[inline(always)]
    fn words_mut(&mut self) -> &mut [u64] {
        &mut self.0
    }

    #[inline(always)]
    fn and(self, other: Self) -> Self {
        Self([self.0[0] & other.0[0], self.0[1] & other.0[1]])
    }

    #[inline(always)]
    fn or(self, other: Self) -> Self {
        Self([self.0[0] | other.0[0], self.0[1] | other.0[1]])
    }

    #[inline(always)]
    fn add(self, other: Self) -> Self {
        Self([self.0[0].wrapping_add(other.0[0]), self.0[1].wrapping_add(other.0[1])])
    }

    #[inline(always)]
    fn xor(self, other: Self) -> Self {
        Self([self.0[0] ^ other.0[0], self.0[1] ^ other.0[1]])
    }

    #[inline(always)]
    fn not(self) -> Self {
        Self([!self.0[0], !self.0[1]])
    }

    #[inline(always)]
    fn shift_up(self, places: u32) -> Self {
        Self([self.0[0] << places, self.0[1] << places])
    }

    #[inline(always)]
    fn shift_down(self, places: u32) -> Self {
        Self([self.0[0] >> places, self.0[1] >> places])
    }

    #[inline(always)]
    fn permute(self, permutation: Self) -> Self {
        permutation.select(Self([self.0[1], self.0[0]]), self)
    }
}
