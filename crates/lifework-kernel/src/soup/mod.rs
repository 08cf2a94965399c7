//! The tiled engine cut down for soups: a fixed patch of the plane that costs nothing to set up.
//!
//! A patch works as [`moving_tiles`](crate::moving_tiles) does, but with windows of 32x32 cells, since what
//! is active in a soup is small and lies among ash. It moves in cycles of two steps. Coordinates count from
//! the patch's corner, and only between cycles.

mod activity;
mod ash;
mod cells;
mod clusters;
mod patch;
mod runner;
mod step;
mod tile;

pub use cells::Corners;
pub use patch::Patch;
pub use runner::SoupRunner;
