//! The instruction sets, one a file, and the choice among them at run time.

#[cfg(target_arch = "x86_64")]
mod avx2;
#[cfg(target_arch = "x86_64")]
mod avx512;
#[cfg(feature = "emulated")]
mod emulated;
#[cfg(target_arch = "aarch64")]
mod neon;
#[cfg(not(target_feature = "simd128"))]
mod portable;
mod prefetch;
#[cfg(target_feature = "simd128")]
mod simd128;
mod target;
mod vector;

#[cfg(not(target_feature = "simd128"))]
use portable::Portable;
pub use prefetch::{prefetch, preload};
// In WebAssembly its vectors replace the portable loops, since a second copy would lengthen the download.
#[cfg(target_feature = "simd128")]
use simd128::Simd128 as Portable;
pub(crate) use target::Target;
pub(crate) use vector::{Isa, Row, Vector, transpose};

use crate::circuit::GateSet;

/// An instruction set that this processor has.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct InstructionSet {
    pub(crate) kind: Kind,
    /// A vector has 2 to this power words.
    log_words: u32,
    /// Whether a rule's code is generated before its first step, and not only once that has come to pay.
    pub(crate) is_eager: bool,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Kind {
    #[cfg(target_arch = "x86_64")]
    Avx512(avx512::Avx512),
    #[cfg(target_arch = "x86_64")]
    Avx2(avx2::Avx2),
    #[cfg(target_arch = "aarch64")]
    Neon(neon::Neon),
    Portable(Portable),
    #[cfg(feature = "emulated")]
    Emulated(emulated::Emulated),
}

/// Evaluates `$body` with `$isa` bound to an [`InstructionSet`]'s [`Isa`]. It is compiled once for each.
macro_rules! with_isa {
    ($set:expr, |$isa:ident| $body:expr) => {
        match $set.kind {
            #[cfg(target_arch = "x86_64")]
            $crate::isa::Kind::Avx512($isa) => $body,
            #[cfg(target_arch = "x86_64")]
            $crate::isa::Kind::Avx2($isa) => $body,
            #[cfg(target_arch = "aarch64")]
            $crate::isa::Kind::Neon($isa) => $body,
            $crate::isa::Kind::Portable($isa) => $body,
            #[cfg(feature = "emulated")]
            $crate::isa::Kind::Emulated($isa) => $body,
        }
    };
}
pub(crate) use with_isa;

impl InstructionSet {
    fn new<I: Isa>(isa: I, kind: fn(I) -> Kind) -> Self {
        Self { kind: kind(isa), log_words: I::Vector::WORDS.ilog2(), is_eager: false }
    }

    /// The fastest instruction set that this processor has.
    pub fn fastest() -> Self {
        Self::avx512().or_else(Self::avx2).or_else(Self::neon).unwrap_or_else(Self::portable)
    }

    /// 512-bit vectors on x86-64, if the processor has them.
    pub fn avx512() -> Option<Self> {
        #[cfg(target_arch = "x86_64")]
        return avx512::Avx512::detect().map(|isa| Self::new(isa, Kind::Avx512));
        #[cfg(not(target_arch = "x86_64"))]
        None
    }

    /// 256-bit vectors on x86-64, if the processor has them.
    pub fn avx2() -> Option<Self> {
        #[cfg(target_arch = "x86_64")]
        return avx2::Avx2::detect().map(|isa| Self::new(isa, Kind::Avx2));
        #[cfg(not(target_arch = "x86_64"))]
        None
    }

    /// 128-bit vectors on 64-bit ARM, if the processor has them.
    pub fn neon() -> Option<Self> {
        #[cfg(target_arch = "aarch64")]
        return neon::Neon::detect().map(|isa| Self::new(isa, Kind::Neon));
        #[cfg(not(target_arch = "aarch64"))]
        None
    }

    /// Pairs of plain integers, or the vectors of a WebAssembly build that has them.
    pub fn portable() -> Self {
        Self::new(Portable, Kind::Portable)
    }

    /// AVX-512's width and gates, slowly, on any processor.
    #[cfg(feature = "emulated")]
    pub fn emulated() -> Self {
        Self::new(emulated::Emulated, Kind::Emulated)
    }

    /// This instruction set, with no rule starting in the interpreter.
    pub fn eager(self) -> Self {
        Self { is_eager: true, ..self }
    }

    /// What code is generated for, if it can be.
    pub(crate) fn target(self) -> Option<Target> {
        match self.kind {
            #[cfg(target_arch = "x86_64")]
            Kind::Avx512(_) => Some(Target::AVX512),
            #[cfg(target_arch = "x86_64")]
            Kind::Avx2(_) => Some(Target::AVX2),
            #[cfg(target_arch = "aarch64")]
            Kind::Neon(_) => Some(Target::NEON),
            _ if cfg!(all(target_feature = "simd128", target_os = "unknown")) => Some(Target::WASM),
            _ => None,
        }
    }

    /// Whether a shuffle of bytes is an instruction.
    pub(crate) fn has_shuffle(self) -> bool {
        self.kind != Self::portable().kind || cfg!(target_family = "wasm")
    }

    /// Whether code is generated for rules. If not, they are interpreted.
    pub fn generates_code(self) -> bool {
        self.target().is_some()
    }

    /// The gates that a rule's circuit is made of.
    pub(crate) fn gates(self) -> GateSet {
        fn usual<I: Isa>(_: I) -> GateSet {
            if I::Vector::HAS_TERNARY { GateSet::Ternary } else { GateSet::Plain }
        }
        self.target().map_or(with_isa!(self, |isa| usual(isa)), |target| target.gates)
    }

    /// The 64-bit words in a vector.
    #[inline]
    pub fn words(self) -> usize {
        1 << self.log_words
    }

    /// The bits in a vector.
    pub fn lanes(self) -> usize {
        64 * self.words()
    }

    /// The size of a vector.
    pub fn vector_bytes(self) -> usize {
        8 * self.words()
    }

    /// Where a [`Square`](crate::Square) keeps a row.
    #[inline(always)]
    pub(crate) fn place_of_row(self, row: usize) -> usize {
        (row << self.log_words | row >> (6 - self.log_words)) % 64
    }
}
