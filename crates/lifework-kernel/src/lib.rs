//! The bit-sliced step, and every loop that runs it. Only Lifework's own crates should depend on it.
//!
//! Each bit of a vector is a *lane* that computes one cell, so a logic gate on vectors does the same for
//! hundreds of cells at once. The code is generic over the instruction set, but nothing
//! public is: an entry point takes an [`InstructionSet`] and a rule's [`Table`] as values. So the loops
//! are compiled once, here, however their callers change.
//!
//! It starts no thread, reads no clock or file, and knows no memory limit.

pub mod batch;
pub mod chance;
pub mod dense;
pub mod fixed_tiles;
pub mod leaf;
pub mod moving_tiles;
pub mod soup;

mod backend;
mod bitmap;
mod bits;
mod circuit;
mod isa;
mod loops;
mod threads;

pub use backend::{PlaneRule, Schedule};
pub use bitmap::{Bitmap, Strips};
pub use bits::{add_word, bits, bytes_of_word, ones, word_at, word_of_bytes};
pub use circuit::{Counts, Marks, Netlist, States, Table};
pub use isa::{InstructionSet, prefetch, preload};
pub use loops::Square;
pub use threads::{Backoff, Threads};

/// The cell of a grid that is seen at a place just past its edge, unless that is dead.
///
/// Both count from the grid's top left cell.
pub type Boundary<'a> = &'a dyn Fn(i64, i64) -> Option<(i64, i64)>;
