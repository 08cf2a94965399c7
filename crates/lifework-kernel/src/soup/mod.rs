//! The tiled engine cut down for soups: a fixed patch of the plane that costs nothing to set up.
//!
//! It moves in cycles of two steps. Coordinates count from the patch's corner, and only between cycles.

mod activity;
mod ash;
mod clusters;
mod runner;
mod step;

pub use activity::ActivitySample;
pub use runner::SoupRunner;
