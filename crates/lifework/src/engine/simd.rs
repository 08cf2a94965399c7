//! The choice of instruction set.

use lifework_kernel::InstructionSet;

use crate::{Error, Result};

crate::named::named! {
    /// A set of vector instructions. The choice changes the speed and never the result.
    #[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Hash)]
    #[non_exhaustive]
    pub enum Simd: "instruction set" {
        /// The fastest set that this processor has.
        #[default]
        Auto = "auto",
        /// 512-bit vectors on x86-64; needs AVX-512 F, BW, DQ and VL.
        Avx512 = "avx512",
        /// 256-bit vectors on x86-64.
        Avx2 = "avx2",
        /// 128-bit vectors on 64-bit ARM.
        Neon = "neon",
        /// Plain integers, on any processor.
        Portable = "portable",
    }
}

/// The instruction set that the settings stand for, or the name of one that the processor lacks.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) struct SimdChoice(pub Result<InstructionSet, Simd>);

impl Default for SimdChoice {
    fn default() -> Self {
        Self(Ok(InstructionSet::fastest()))
    }
}

impl From<Simd> for SimdChoice {
    fn from(simd: Simd) -> Self {
        let set = match simd {
            Simd::Auto => return Self::default(),
            Simd::Avx512 => InstructionSet::avx512(),
            Simd::Avx2 => InstructionSet::avx2(),
            Simd::Neon => InstructionSet::neon(),
            Simd::Portable => Some(InstructionSet::portable()),
        };
        // Whoever names an instruction set means it to be used, however short the run.
        Self(set.map(InstructionSet::eager).ok_or(simd))
    }
}

impl SimdChoice {
    pub fn instruction_set(self) -> Result<InstructionSet> {
        let advice = "leave the instruction set at auto";
        self.0.map_err(|simd| Error::unsupported(format!("this processor does not have {simd}; {advice}")))
    }
}
