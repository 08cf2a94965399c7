//! 128-bit vectors on 64-bit ARM.
#![allow(unsafe_code)]

use std::arch::aarch64::*;

use super::vector::{Isa, Vector};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) struct Neon(());

#[derive(Clone, Copy)]
pub(crate) struct NeonVector(uint64x2_t);

/// Wraps the result of an intrinsic.
macro_rules! vector {
    ($intrinsic:expr) => {
        // SAFETY: a vector or a `Neon` is at hand, and neither exists unless `detect` succeeded.
        NeonVector(unsafe { $intrinsic })
    };
}

impl Neon {
    pub fn detect() -> Option<Self> {
        cfg!(all(target_feature = "neon", target_endian = "little")).then_some(Self(()))
    }
}

impl Isa for Neon {
    type Vector = NeonVector;

    #[inline(always)]
    fn splat(self, word: u64) -> NeonVector {
        vector!(vdupq_n_u64(word))
    }

    #[inline(always)]
    fn permutation(self, source: impl Fn(usize) -> usize) -> NeonVector {
        // The instruction moves bytes.
        self.vector_of_words(|word| source(word) as u64 * 0x0808_0808_0808_0808 + 0x0706_0504_0302_0100)
    }

    #[inline(always)]
    fn run<R>(self, work: impl FnOnce() -> R) -> R {
        work()
    }
}

impl Vector for NeonVector {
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
        vector!(vandq_u64(self.0, other.0))
    }

    #[inline(always)]
    fn or(self, other: Self) -> Self {
        vector!(vorrq_u64(self.0, other.0))
    }

    #[inline(always)]
    fn add(self, other: Self) -> Self {
        vector!(vaddq_u64(self.0, other.0))
    }

    #[inline(always)]
    fn xor(self, other: Self) -> Self {
        vector!(veorq_u64(self.0, other.0))
    }

    #[inline(always)]
    fn not(self) -> Self {
        vector!(veorq_u64(self.0, vdupq_n_u64(u64::MAX)))
    }

    #[inline(always)]
    fn shift_up(self, places: u32) -> Self {
        vector!(vshlq_u64(self.0, vdupq_n_s64(places.into())))
    }

    #[inline(always)]
    fn shift_down(self, places: u32) -> Self {
        vector!(vshlq_u64(self.0, vdupq_n_s64(-i64::from(places))))
    }

    #[inline(always)]
    fn shuffle(self, table: &[u8; 16]) -> Self {
        vector!(vreinterpretq_u64_u8(vqtbl1q_u8(vld1q_u8(table.as_ptr()), vreinterpretq_u8_u64(self.0))))
    }

    #[inline(always)]
    fn permute(self, permutation: Self) -> Self {
        vector!(vreinterpretq_u64_u8(vqtbl1q_u8(
            vreinterpretq_u8_u64(self.0),
            vreinterpretq_u8_u64(permutation.0)
        )))
    }

    #[inline(always)]
    fn select(self, ones: Self, zeros: Self) -> Self {
        vector!(vbslq_u64(self.0, ones.0, zeros.0))
    }
}
