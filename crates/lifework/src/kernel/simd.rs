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

/// Evaluates to `Ok($body)`, with `$isa` bound to the [`Isa`](super::Isa) that `$simd` names, or to
/// an error if the processor lacks it. The body is compiled once for each instruction set.
macro_rules! with_isa {
    ($simd:expr, |$isa:ident| $body:expr) => {{
        use $crate::kernel::{self, Simd};
        match $simd {
            #[cfg(target_arch = "x86_64")]
            Simd::Auto | Simd::Avx512 if kernel::avx512::Avx512::detect().is_some() => {
                Ok(kernel::avx512::Avx512::detect().map(|$isa| $body).expect("it was just detected"))
            }
            #[cfg(target_arch = "x86_64")]
            Simd::Auto | Simd::Avx2 if kernel::avx2::Avx2::detect().is_some() => {
                Ok(kernel::avx2::Avx2::detect().map(|$isa| $body).expect("it was just detected"))
            }
            #[cfg(target_arch = "aarch64")]
            Simd::Auto | Simd::Neon if kernel::neon::Neon::detect().is_some() => {
                Ok(kernel::neon::Neon::detect().map(|$isa| $body).expect("it was just detected"))
            }
            Simd::Auto | Simd::Portable => Ok({
                let $isa = kernel::portable::Portable;
                $body
            }),
            absent => Err($crate::Error::unsupported(format!(
                "this processor does not have {absent}; leave the instruction set at auto"
            ))),
        }
    }};
}
pub(crate) use with_isa;

impl Simd {
    /// Refuses an instruction set that the processor lacks.
    pub(crate) fn check(self) -> crate::Result<()> {
        with_isa!(self, |_isa| ())
    }

    /// Each instruction set that the processor has.
    #[cfg(test)]
    pub(crate) fn available() -> Vec<Self> {
        let named = Self::NAMES.into_iter().map(|(simd, _)| simd);
        named.filter(|&simd| simd != Self::Auto && simd.check().is_ok()).collect()
    }
}
