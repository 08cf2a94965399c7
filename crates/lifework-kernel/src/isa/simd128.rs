//! 128-bit vectors in WebAssembly. A module that has them does not load without them, so nothing is detected.

use std::arch::wasm32::*;

use super::vector::{Isa, Vector};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) struct Simd128;

#[derive(Clone, Copy)]
pub(crate) struct WasmVector(v128);

impl Isa for Simd128 {
    type Vector = WasmVector;

    #[inline(always)]
    fn splat(self, word: u64) -> WasmVector {
        WasmVector(u64x2_splat(word))
    }

    #[inline(always)]
    fn permutation(self, source: impl Fn(usize) -> usize) -> WasmVector {
        // The instruction moves bytes.
        self.vector_of_words(|word| source(word) as u64 * 0x0808_0808_0808_0808 + 0x0706_0504_0302_0100)
    }

    #[inline(always)]
    fn run<R>(self, work: impl FnOnce() -> R) -> R {
        work()
    }
}

impl Vector for WasmVector {
    #[inline(always)]
    fn words(&self) -> &[u64] {
        bytemuck::cast_ref::<_, [u64; 2]>(&self.0)
    }

    #[inline(always)]
    fn words_mut(&mut self) -> &mut [u64] {
        bytemuck::cast_mut::<_, [u64; 2]>(&mut self.0)
    }

    #[inline(always)]
    fn and(self, other: Self) -> Self {
        Self(v128_and(self.0, other.0))
    }

    #[inline(always)]
    fn or(self, other: Self) -> Self {
        Self(v128_or(self.0, other.0))
    }

    #[inline(always)]
    fn add(self, other: Self) -> Self {
        Self(u64x2_add(self.0, other.0))
    }

    #[inline(always)]
    fn xor(self, other: Self) -> Self {
        Self(v128_xor(self.0, other.0))
    }

    #[inline(always)]
    fn not(self) -> Self {
        Self(v128_not(self.0))
    }

    #[inline(always)]
    fn and_not(self, other: Self) -> Self {
        Self(v128_andnot(self.0, other.0))
    }

    #[inline(always)]
    fn shift_up(self, places: u32) -> Self {
        Self(u64x2_shl(self.0, places))
    }

    #[inline(always)]
    fn shift_down(self, places: u32) -> Self {
        Self(u64x2_shr(self.0, places))
    }

    #[inline(always)]
    fn shuffle(self, table: &[u8; 16]) -> Self {
        Self(u8x16_swizzle(bytemuck::cast(*table), self.0))
    }

    #[inline(always)]
    fn permute(self, permutation: Self) -> Self {
        Self(u8x16_swizzle(self.0, permutation.0))
    }

    #[inline(always)]
    fn select(self, ones: Self, zeros: Self) -> Self {
        Self(v128_bitselect(ones.0, zeros.0, self.0))
    }

    #[inline(always)]
    fn is_zero(self) -> bool {
        !v128_any_true(self.0)
    }
}
