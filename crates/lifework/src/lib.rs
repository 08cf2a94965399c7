//! Conway's Game of Life, fast and exact.

mod cells;
mod error;
mod integer;
mod memory;

#[cfg(test)]
mod testing;

pub use cells::Rect;
pub use error::{Error, ErrorKind, Result};
pub use integer::Integer;
