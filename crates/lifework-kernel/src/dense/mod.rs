//! The dense engine's loops. The library's `engine/dense/mod.rs` explains *patches*, *ghosts* and *halos*.

mod band;
mod bands;
mod compare;
mod lattice;
mod layout;
mod measure;
mod ring;
mod seam;
mod transfer;

pub use lattice::{Design, Lattice, Source};
pub use layout::{Axis, Blocking, Layout};
pub use ring::Ring;
