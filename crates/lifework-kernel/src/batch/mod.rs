//! Many small grids at once, each in a *slot* of the same vectors.

mod by_lane;
mod by_word;
mod grid_batch;
mod packed_rows;
mod packer;
mod packing;
mod slots;

pub use grid_batch::{GridBatch, Grids, Words};
pub use packed_rows::PackedRows;
pub use packing::Packing;
pub use slots::Slots;
