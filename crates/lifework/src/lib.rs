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
//! | Move, turn, combine and search patterns | [`Pattern`] |
//! | Find out what it becomes | [`World::identify`] |
//! | Update it by chance, and measure it as it runs | [`Chance`], [`World::activity`], [`World::damage`] |
//! | Gather statistics over random grids, or count the objects of soups | [`Sweep`], [`Survey`], [`Census`] |
//! | Check another Life program, what it printed, or a step function | [`ProgramChecker`], [`Checker`], [`check_step`] |
//! | Draw it | [`Picture`], [`Animation`] |
//! | Watch, stop, save and resume long work | [`Job`]; [`Interrupter`] and [`Checkpoint`] for a loop of your own |
//! | Limit threads or memory | [`Settings`] |
//!
//! Everything documented here keeps working in later releases. A pattern near the widest allowed, 2^4096 cells,
//! needs a thread with 2 MiB of stack.

mod brent;
mod cells;
mod chance;
// A browser runs no programs, so what only they need goes unused there.
#[cfg_attr(target_family = "wasm", allow(dead_code, unused_imports))]
mod check;
mod classics;
mod engine;
mod error;
mod files;
mod format;
mod hint;
mod integer;
#[doc(hidden)]
#[cfg(not(target_family = "wasm"))]
pub mod internal;
mod job;
mod named;
mod objects;
mod output;
mod platform;
mod random;
mod render;
mod rule;
mod study;
mod topology;
mod world;

#[cfg(test)]
mod testing;

/// Has the README's example run with the others.
#[cfg(doctest)]
#[doc = include_str!("../../../README.md")]
struct Readme;

pub use cells::{Rect, Transform};
pub use chance::Chance;
pub use check::{Cause, Checker, Diagnosis, Verdict, check_step};
#[cfg(not(target_family = "wasm"))]
pub use check::{Exercise, ProgramChecker};
pub use classics::{Classic, ClassicKind};
pub use engine::{Engine, Settings, Simd};
pub use error::{Error, ErrorKind, Result};
pub use files::OutputFile;
pub use format::Format;
pub use hint::{Hint, Warning};
pub use integer::Integer;
pub use job::{Event, Interrupter, Job, Watched};
pub use objects::ObjectCount;
pub use output::{Findings, Recorder};
pub use random::fresh_seed;
pub use render::{Animation, Picture, Sheet, Theme, Tiling};
pub use rule::{Rule, RuleFacts, RuleFamily, RuleLattice, RuleSymmetry};
pub use study::{
    Activity, Case, Census, Character, Cycle, DensityRow, Ensemble, Estimate, Exploration, Explorer, Fate,
    Figure, Grower, GrowthOrder, Identity, Match, Mechanism, MechanismKind, Needle, Place, RuleSpace, Run,
    SeriesRow, Sighting, Soup, Survey, Sweep, Symmetry,
};
pub use topology::{Edges, Grid};
pub use world::{Checkpoint, Loader, Origin, Pattern, World};
