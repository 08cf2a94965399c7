//! 512-bit vectors on x86-64, with only the parts of AVX-512 that every such server has.
#![allow(unsafe_code)]

use std::arch::x86_64::*;

use super::vector::{Isa, Vector};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) struct Avx512(());

#[derive(Clone, Copy)]
pub(crate) struct Avx512Vector(__m512i);

/// Wraps the result of an intrinsic.
macro_rules! vector {
    ($intrinsic:expr) => {
        // SAFETY: a vector or an `Avx512` is at hand, and neither exists unless `detect` succeeded.
        Avx512Vector(unsafe { $intrinsic })
    };
}

impl Avx512 {
    pub fn detect() -> Option<Self> {
        let present = is_x86_feature_detected!("avx512f")
            && is_x86_feature_detected!("avx512bw")
            && is_x86_feature_detected!("avx512dq")
            && is_x86_feature_detected!("avx512vl")
            && is_x86_feature_detected!("bmi1")
            && is_x86_feature_detected!("bmi2")
            && is_x86_feature_detected!("lzcnt")
            && is_x86_feature_detected!("popcnt");
        present.then_some(Self(()))
    }
}

impl Isa for Avx512 {
    type Vector = Avx512Vector;

    #[inline(always)]
    fn splat(self, word: u64) -> Avx512Vector {
        vector!(_mm512_set1_epi64(word as i64))
    }

    #[inline(always)]
    fn permutation(self, source: impl Fn(usize) -> usize) -> Avx512Vector {
        self.vector_of_words(|word| source(word) as u64)
    }

    #[inline(always)]
    fn run<R>(self, work: impl FnOnce() -> R) -> R {
        #[target_feature(enable = "avx512f,avx512bw,avx512dq,avx512vl,bmi1,bmi2,lzcnt,popcnt")]
        fn with_features<R>(work: impl FnOnce() -> R) -> R {
            work()
        }
        // SAFETY: `self` exists, so `detect` found these features.
        unsafe { with_features(work) }
    }
}

impl Vector for Avx512Vector {
    const HAS_TERNARY: bool = true;

    #[inline(always)]
    fn words(&self) -> &[u64] {
        bytemuck::cast_ref::<_, [u64; 8]>(&self.0)
    }

    #[inline(always)]
    fn words_mut(&mut self) -> &mut [u64] {
        bytemuck::cast_mut::<_, [u64; 8]>(&mut self.0)
    }

    #[inline(always)]
    fn and(self, other: Self) -> Self {
        vector!(_mm512_and_si512(self.0, other.0))
    }

    #[inline(always)]
    fn or(self, other: Self) -> Self {
        vector!(_mm512_or_si512(self.0, other.0))
    }

    #[inline(always)]
    fn add(self, other: Self) -> Self {
        vector!(_mm512_add_epi64(self.0, other.0))
    }

    #[inline(always)]
    fn xor(self, other: Self) -> Self {
        vector!(_mm512_xor_si512(self.0, other.0))
    }

    #[inline(always)]
    fn not(self) -> Self {
        vector!(_mm512_xor_si512(self.0, _mm512_set1_epi32(-1)))
    }

    #[inline(always)]
    fn shift_up(self, places: u32) -> Self {
        vector!(_mm512_sllv_epi64(self.0, _mm512_set1_epi64(places.into())))
    }

    #[inline(always)]
    fn shift_down(self, places: u32) -> Self {
        vector!(_mm512_srlv_epi64(self.0, _mm512_set1_epi64(places.into())))
    }

    #[inline(always)]
    fn rotate_up(self, places: u32) -> Self {
        vector!(_mm512_rolv_epi64(self.0, _mm512_set1_epi64(places.into())))
    }

    #[inline(always)]
    fn is_zero(self) -> bool {
        // SAFETY: a vector is at hand, so `detect` succeeded.
        unsafe { _mm512_test_epi64_mask(self.0, self.0) == 0 }
    }

    #[inline(always)]
    fn shuffle(self, table: &[u8; 16]) -> Self {
        // The instruction gives 0 for a byte whose top bit is set, and otherwise looks at its low four.
        vector!(_mm512_shuffle_epi8(
            _mm512_broadcast_i32x4(bytemuck::cast(*table)),
            _mm512_adds_epu8(self.0, _mm512_set1_epi8(0x70))
        ))
    }

    #[inline(always)]
    fn permute(self, permutation: Self) -> Self {
        vector!(_mm512_permutexvar_epi64(permutation.0, self.0))
    }

    #[inline(always)]
    fn ternary<const TABLE: i32>(a: Self, b: Self, c: Self) -> Self {
        vector!(_mm512_ternarylogic_epi64::<TABLE>(a.0, b.0, c.0))
    }
}
