//! The bit-sliced step, written once for every instruction set.
//!
//! Each bit of a vector is a *lane* that computes one cell, so a logic gate on vectors does the
//! same for hundreds of cells at once. The kernel never asks where in the world a lane is: it is
//! given the vectors that hold each lane's neighbours.

#[cfg(target_arch = "x86_64")]
pub(crate) mod avx2;
#[cfg(target_arch = "x86_64")]
pub(crate) mod avx512;
#[cfg(target_arch = "aarch64")]
pub(crate) mod neon;
pub(crate) mod portable;

mod circuit;
mod counting;
mod lines;
mod network;
mod prefetch;
mod rows;
mod schedule;
mod simd;
mod square;
mod vector;

pub(crate) use circuit::{Program, Sum, with_circuit};
pub(crate) use lines::LineStep;
pub(crate) use prefetch::prefetch;
pub(crate) use rows::{Row, RowStep};
pub(crate) use schedule::Schedule;
pub use simd::Simd;
pub(crate) use simd::with_isa;
pub(crate) use square::{Square, place_of_row};
pub(crate) use vector::{Isa, Vector, ones, transpose};
