//! The choice of instruction set.

use lifework_kernel::InstructionSet;

use crate::{Error, Result};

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
    /// The circuits and layouts of AVX-512, on any processor.
    #[cfg(test)]
    Emulated,
}

impl Simd {
    const NAMES: [(Self, &str); 5 + cfg!(test) as usize] = [
        (Self::Auto, "auto"),
        (Self::Avx512, "avx512"),
        (Self::Avx2, "avx2"),
        (Self::Neon, "neon"),
        (Self::Portable, "portable"),
        #[cfg(test)]
        (Self::Emulated, "emulated"),
    ];
}

crate::named::by_name!(Simd, "instruction set");

impl Simd {
    /// Refuses one that the processor lacks.
    pub(crate) fn instruction_set(self) -> Result<InstructionSet> {
        let set = match self {
            Self::Auto => Some(InstructionSet::fastest()),
            Self::Avx512 => InstructionSet::avx512(),
            Self::Avx2 => InstructionSet::avx2(),
            Self::Neon => InstructionSet::neon(),
            Self::Portable => Some(InstructionSet::portable()),
            #[cfg(test)]
            Self::Emulated => Some(InstructionSet::emulated()),
        };
        // Whoever names an instruction set means it to be used, however short the run.
        set.map(|set| if self == Self::Auto { set } else { set.eager() }).ok_or_else(|| {
            Error::unsupported(format!(
                "this processor does not have {self}; leave the instruction set at auto"
            ))
        })
    }

    /// Each instruction set that the processor has, and the emulated one.
    #[cfg(test)]
    pub(crate) fn available() -> Vec<Self> {
        let named = Self::NAMES.into_iter().map(|(simd, _)| simd);
        named.filter(|&simd| simd != Self::Auto && simd.instruction_set().is_ok()).collect()
    }
}
