//! Every cell of a finite grid, bit-sliced, with temporal blocking.
//!
//! The grid is cut into as many equal *patches* as a vector has lanes, and each patch gets a lane.
//! The vector at row y and column x holds cell (x, y) of every patch, so a cell's neighbours are
//! simply the vectors around it, and the inner loop has no shifts. Only the *ghost* columns and
//! *halo* rows around the patches, which copy cells of the neighbouring ones, change lanes.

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
