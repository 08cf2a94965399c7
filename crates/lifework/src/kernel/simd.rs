//! The choice of instruction set.

/// A set of vector instructions. The choice changes the speed and never the result.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Simd {
    /// The fastest that this processor has.
    #[default]
    Auto,
    /// 512-bit vectors on x86-64; needs AVX-512 F, BW, DQ and VL.
    Avx512,
    /// 256-bit vectors on x86-64.
    Avx2,
    /// 128-bit vectors on 64-bit ARM.
    Neon,
    /// Plain integers, on any processor.
    Portable,
}

impl Simd {
    const NAMES: [(Self, &str); 5] = [
        (Self::Auto, "auto"),
        (Self::Avx512, "avx512"),
        (Self::Avx2, "avx2"),
        (Self::Neon, "neon"),
        (Self::Portable, "portable"),
    ];
}

crate::named::by_name!(Simd, "instruction set");
