//! 256-bit vectors on x86-64.
#![allow(unsafe_code)]

use std::arch::x86_64::*;

use super::vector::{Isa, Vector};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) struct Avx2(());

#[derive(Clone, Copy)]
pub(crate) struct Avx2Vector(__m256i);

/// Wraps the result of an intrinsic.
macro_rules! vector {
    ($intrinsic:expr) => {
        // SAFETY: a vector or an `Avx2` is at hand, and neither exists unless `detect` succeeded.
        Avx2Vector(unsafe { $intrinsic })
    };
}

impl Avx2 {
    pub fn detect() -> Option<Self> {
        let present = is_x86_feature_detected!("avx2")
            && is_x86_feature_detected!("bmi1")
            && is_x86_feature_detected!("bmi2")
            && is_x86_feature_detected!("lzcnt")
            && is_x86_feature_detected!("popcnt");
        present.then_some(Self(()))
    }
}

impl Isa for Avx2 {
    type Vector = Avx2Vector;

    #[inline(always)]
    fn splat(self, word: u64) -> Avx2Vector {
        vector!(_mm256_set1_epi64x(word as i64))
    }

    #[inline(always)]
    fn permutation(self, source: impl Fn(usize) -> usize) -> Avx2Vector {
        // The instruction moves half words.
        self.vector_of_words(|word| source(word) as u64 * 0x2_0000_0002 + 0x1_0000_0000)
    }

    #[inline(always)]
    fn run<R>(self, work: impl FnOnce() -> R) -> R {
        #[target_feature(enable = "avx2,bmi1,bmi2,lzcnt,popcnt")]
        fn with_features<R>(work: impl FnOnce() -> R) -> R {
            work()
        }
        // SAFETY: `self` exists, so `detect` found these features.
        unsafe { with_features(work) }
    }
}

impl Vector for Avx2Vector {
    #[inline(always)]
    fn words(&self) -> &[u64] {
        bytemuck::cast_ref::<_, [u64; 4]>(&self.0)
    }

    #[inline(always)]
    fn words_mut(&mut self) -> &mut [u64] {
        bytemuck::cast_mut::<_, [u64; 4]>(&mut self.0)
    }

    #[inline(always)]
    fn and(self, other: Self) -> Self {
        vector!(_mm256_and_si256(self.0, other.0))
    }

    #[inline(always)]
    fn or(self, other: Self) -> Self {
        vector!(_mm256_or_si256(self.0, other.0))
    }

    #[inline(always)]
    fn add(self, other: Self) -> Self {
        vector!(_mm256_add_epi64(self.0, other.0))
    }

    #[inline(always)]
    fn xor(self, other: Self) -> Self {
        vector!(_mm256_xor_si256(self.0, other.0))
    }

    #[inline(always)]
    fn not(self) -> Self {
        vector!(_mm256_xor_si256(self.0, _mm256_set1_epi32(-1)))
    }

    #[inline(always)]
    fn shift_up(self, places: u32) -> Self {
        vector!(_mm256_sllv_epi64(self.0, _mm256_set1_epi64x(places.into())))
    }

    #[inline(always)]
    fn shift_down(self, places: u32) -> Self {
        vector!(_mm256_srlv_epi64(self.0, _mm256_set1_epi64x(places.into())))
    }

    #[inline(always)]
    fn is_zero(self) -> bool {
        // SAFETY: a vector is at hand, so `detect` succeeded.
        unsafe { _mm256_testz_si256(self.0, self.0) == 1 }
    }

    #[inline(always)]
    fn shuffle(self, table: &[u8; 16]) -> Self {
        // The instruction gives 0 for a byte whose top bit is set, and otherwise looks at its low four.
        vector!(_mm256_shuffle_epi8(
            _mm256_broadcastsi128_si256(bytemuck::cast(*table)),
            _mm256_adds_epu8(self.0, _mm256_set1_epi8(0x70))
        ))
    }

    #[inline(always)]
    fn permute(self, permutation: Self) -> Self {
        vector!(_mm256_permutevar8x32_epi32(self.0, permutation.0))
    }
}
