//! AVX-512 in plain integers, so that its circuits and layouts are tested on every machine.
//!
//! Nothing is inlined, which keeps it quick to compile.

use super::vector::{Isa, Vector};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) struct Emulated;

#[derive(Clone, Copy)]
#[repr(align(64))]
pub(crate) struct EmulatedVector([u64; 8]);

impl Isa for Emulated {
    type Vector = EmulatedVector;

    fn splat(self, word: u64) -> EmulatedVector {
        EmulatedVector([word; 8])
    }

    fn permutation(self, source: impl Fn(usize) -> usize) -> EmulatedVector {
        self.vector_of_words(|word| source(word) as u64)
    }

    #[inline(always)]
    fn run<R>(self, work: impl FnOnce() -> R) -> R {
        work()
    }
}

impl EmulatedVector {
    #[inline(always)]
    fn zip(self, other: Self, gate: impl Fn(u64, u64) -> u64) -> Self {
        Self(std::array::from_fn(|word| gate(self.0[word], other.0[word])))
    }

    /// As the instruction is defined: each input in turn selects a half of the table.
    #[inline(never)]
    fn look_up(table: u8, [a, b, c]: [&Self; 3]) -> Self {
        let select = |by: u64, zeros: u64, ones: u64| zeros ^ by & (zeros ^ ones);
        let row = |row: u8| u64::from(table >> row & 1).wrapping_neg();
        let rows = [row(0), row(1), row(2), row(3), row(4), row(5), row(6), row(7)];
        let (mut output, mut word) = ([0; 8], 0);
        while word < 8 {
            let (a, b, c) = (a.0[word], b.0[word], c.0[word]);
            let low = select(b, select(c, rows[0], rows[1]), select(c, rows[2], rows[3]));
            let high = select(b, select(c, rows[4], rows[5]), select(c, rows[6], rows[7]));
            (output[word], word) = (select(a, low, high), word + 1);
        }
        Self(output)
    }
}

impl Vector for EmulatedVector {
    const HAS_TERNARY: bool = true;

    fn words(&self) -> &[u64] {
        &self.0
    }

    fn words_mut(&mut self) -> &mut [u64] {
        &mut self.0
    }

    #[inline(never)]
    fn and(self, other: Self) -> Self {
        self.zip(other, |a, b| a & b)
    }

    #[inline(never)]
    fn or(self, other: Self) -> Self {
        self.zip(other, |a, b| a | b)
    }

    #[inline(never)]
    fn add(self, other: Self) -> Self {
        self.zip(other, u64::wrapping_add)
    }

    #[inline(never)]
    fn xor(self, other: Self) -> Self {
        self.zip(other, |a, b| a ^ b)
    }

    #[inline(never)]
    fn not(self) -> Self {
        Self(self.0.map(|word| !word))
    }

    #[inline(never)]
    fn shift_up(self, places: u32) -> Self {
        Self(self.0.map(|word| word << places))
    }

    #[inline(never)]
    fn shift_down(self, places: u32) -> Self {
        Self(self.0.map(|word| word >> places))
    }

    #[inline(never)]
    fn permute(self, permutation: Self) -> Self {
        Self(permutation.0.map(|source| self.0[source as usize]))
    }

    #[inline(always)]
    fn ternary<const TABLE: i32>(a: Self, b: Self, c: Self) -> Self {
        Self::look_up(TABLE as u8, [&a, &b, &c])
    }
}
