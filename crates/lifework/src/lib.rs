//! Conway's Game of Life, fast and exact.
//!
//! ```
//! use lifework::World;
//!
//! let mut world = World::random(80, 40, 0.35, 1)?;
//! world.advance(100)?;
//! println!("{} cells are alive", world.population());
//! # Ok::<(), lifework::Error>(())
//! ```

mod analysis;
mod cells;
mod classics;
mod engine;
mod error;
mod format;
mod integer;
mod kernel;
mod memory;
mod named;
mod pages;
mod random;
mod render;
mod rule;
mod topology;
mod world;

#[cfg(test)]
mod testing;

pub use analysis::{
    Census, DensityRow, Ensemble, Estimate, Fate, Identity, ObjectCount, Run, SeriesRow, Soup, Sweep,
};
pub use cells::Rect;
pub use classics::{Classic, ClassicKind};
pub use engine::{Engine, Interrupter, Settings};
pub use error::{Error, ErrorKind, Result};
pub use format::Format;
pub use integer::Integer;
pub use kernel::Simd;
pub use random::fresh_seed;
pub use render::{Animation, Picture, Theme};
pub use rule::Rule;
pub use topology::{Edges, Grid};
pub use world::{Checkpoint, Loader, OutputFile, Recorder, World};
