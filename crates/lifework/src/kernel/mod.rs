//! The bit-sliced step.

mod simd;

pub use simd::Simd;
