//! The loops of the fixed tiles, which the library's `engine/fixed_tiles/mod.rs` explains.
//!
//! The caller says where each [`Piece`] of a window comes from, so nothing here knows a grid's edges.

mod box_sums;
mod bytes;
mod convolution;
mod planes;
mod range;
mod shuffles;
mod taps;
mod transform;

use std::ops::Range;

pub use bytes::{ByteRule, ByteTiles, ByteWindow};
pub use planes::PlaneTiles;
pub use range::{RangeCounts, RangeKernel};
pub use shuffles::{Shuffles, TreeLevel};

/// 64 rows of one bit plane. The least significant bit is the leftmost cell.
pub type Plane = [u64; 64];

/// Some columns and some rows.
pub type Area = [Range<usize>; 2];

/// A rectangle that is copied. Each pair is a column and a row, or a width and a height.
#[derive(Debug, Clone, Copy)]
pub struct Piece {
    /// The corner where the rectangle is read.
    pub from: [usize; 2],
    /// The corner where the rectangle is written.
    pub to: [usize; 2],
    /// The width and the height.
    pub size: [usize; 2],
}

/// The measures of a kind of tile.
#[derive(Debug, Clone, Copy)]
pub struct Geometry {
    /// The cells along a side.
    pub side: usize,
    /// How far a cell sees in one generation.
    pub range: usize,
    /// The most generations in a step. A window's halo is this many ranges deep.
    pub depth: usize,
    /// The length of a tile's storage, which is empty if each unit is the default.
    pub units: usize,
    /// Whether a visit can take less than a whole tile.
    pub has_parts: bool,
    /// About how long a visit takes for a thousand cells, in nanoseconds.
    pub cost: usize,
    /// The memory that a thread needs for a visit.
    pub scratch_bytes: usize,
}

/// One step of a part of a tile.
pub struct Visit<'a, Unit> {
    /// What makes up the window, whose corner is a halo above and left of the part's. The rest is empty.
    pub sources: &'a [(Piece, &'a [Unit])],
    /// The cells of the tile that are written.
    pub part: Area,
    /// The cells of the window that are not past a dead edge.
    pub inside: Area,
    /// The generations to advance, which are at most the depth.
    pub generations: usize,
    /// Which of two rules that take turns is due.
    pub turn: usize,
    /// The sum of the column and the row of the part's first cell, modulo 2.
    pub parity: usize,
}

/// A rule, and how it stores and steps a tile.
pub trait TileRule: Send + Sync {
    /// What a tile is a list of.
    type Unit: Clone + Default + PartialEq + Send + Sync;

    /// The measures of the rule's tiles.
    fn geometry(&self) -> Geometry;

    /// Writes the later cells into `tile`, and returns an area that holds all that this has changed.
    fn step(&self, visit: &Visit<Self::Unit>, tile: &mut [Self::Unit]) -> Option<Area>;

    /// The number of cells in any state but 0, and their box.
    fn measure(&self, tile: &[Self::Unit]) -> Option<(u64, Area)>;

    /// Whether every cell is in state 0.
    fn is_empty(&self, tile: &[Self::Unit]) -> bool;

    /// The state of a cell.
    fn state(&self, tile: &[Self::Unit], place: [usize; 2]) -> u8;

    /// Copies a piece of some planes over the cells of a tile.
    fn write(&self, planes: &[Plane], piece: Piece, tile: &mut [Self::Unit]);

    /// The planes of up to 64x64 cells from a corner on.
    fn read(&self, tile: &[Self::Unit], corner: [usize; 2]) -> Vec<Plane>;
}
