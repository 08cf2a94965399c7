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
//!
//! | To | Start at |
//! |---|---|
//! | Make, load, advance, edit and save a world | [`World`], and [`Loader`] to override a file's rule or grid |
//! | Find out what it becomes | [`World::identify`] |
//! | Gather statistics over random grids, or count the objects of soups | [`Sweep`], [`Census`] |
//! | Check what another Life program printed | [`Checker`] |
//! | Draw it | [`Picture`], [`Animation`] |
//! | Stop or resume a long run | [`Interrupter`], [`Checkpoint`] |
//! | Limit threads or memory | [`Settings`] |
//!
//! Everything documented here keeps working in later releases. Hidden items are for the `life` command
//! alone. A pattern near the widest allowed, 2^4096 cells, needs a thread with 2 MiB of stack.

mod analysis;
mod cells;
mod check;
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
mod system_limits;
mod topology;
mod world;

#[cfg(test)]
mod testing;

/// Has the README's example run with the others.
#[cfg(doctest)]
#[doc = include_str!("../../../README.md")]
struct Readme;

pub use analysis::{
    Census, DensityRow, Ensemble, Estimate, Fate, Identity, ObjectCount, Run, SeriesRow, Soup, Sweep,
};
pub use cells::Rect;
pub use check::{Cause, Checker, Diagnosis, Verdict};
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
pub use world::{Checkpoint, FileLock, Loader, OutputFile, Recorder, World};
