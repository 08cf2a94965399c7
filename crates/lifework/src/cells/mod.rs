//! [`Cells`], the one value that formats, engines and pictures exchange.
//!
//! It is an immutable quadtree over 64x64 blocks whose parts are shared, so a copy is free, and a
//! pattern of 2^66 cells that repeats itself is small. It carries the position of its top left
//! corner, so moving it is free too. x grows right and y grows down.

mod algebra;
mod bitmap;
mod builder;
mod compare;
mod course;
mod fold;
mod marks;
mod matches;
mod measure;
mod overlay;
mod point;
mod rect;
mod scan;
mod states;
mod transform;
mod tree;
mod viewport;
mod window;

#[cfg(test)]
mod tests;

pub(crate) use algebra::Combination;
pub(crate) use builder::CellsBuilder;
pub(crate) use course::Course;
pub(crate) use lifework_kernel::Bitmap;
pub(crate) use marks::OddCells;
pub(crate) use measure::Quadtree;
pub(crate) use point::Point;
pub use rect::Rect;
pub(crate) use states::state_populations;
pub use transform::Transform;
pub(crate) use tree::{
    BLOCK_BYTES, BLOCK_LEVEL, BLOCK_SIDE, Block, Tree, block_bytes, live_rows, state_in, with_state_in,
};
pub(crate) use viewport::Viewport;
pub(crate) use window::{Offsets, Window};

use crate::{Error, Integer, Result};

/// No pattern is wider than 2 to this power, which bounds the depth of every recursion.
pub(crate) const MAX_LEVEL: u32 = 4096;

/// A finite set of live cells on the plane, each in some state from 1 to 255.
#[derive(Debug, Clone)]
pub(crate) struct Cells {
    root: Tree,
    /// The root is 2^level cells wide.
    level: u32,
    x: Integer,
    y: Integer,
}

impl Default for Cells {
    fn default() -> Self {
        Self::from_tree(Tree::Empty, BLOCK_LEVEL, Integer::ZERO, Integer::ZERO)
    }
}

impl Cells {
    /// The cells of a `root` that is 2^`level` cells wide, with its top left cell at (`x`, `y`).
    pub fn from_tree(root: Tree, level: u32, x: Integer, y: Integer) -> Self {
        Self { root, level, x, y }
    }

    /// The root, its level and its top left cell, as [`from_tree`](Self::from_tree) takes them.
    pub fn parts(&self) -> (&Tree, u32, &Integer, &Integer) {
        (&self.root, self.level, &self.x, &self.y)
    }

    pub fn is_empty(&self) -> bool {
        self.root.is_empty()
    }

    pub fn translated(&self, dx: &Integer, dy: &Integer) -> Self {
        Self::from_tree(self.root.clone(), self.level, &self.x + dx, &self.y + dy)
    }

    pub fn state(&self, x: &Integer, y: &Integer) -> u8 {
        if self.covers(x, y) { self.root.state(self.level, &(x - &self.x), &(y - &self.y)) } else { 0 }
    }

    #[cfg(test)]
    pub fn get(&self, x: &Integer, y: &Integer) -> bool {
        self.state(x, y) != 0
    }

    /// Changes a cell. Fails only if the cell is so far from the others that the tree would be too deep.
    pub fn set(&mut self, x: &Integer, y: &Integer, state: impl Into<u8>) -> Result<()> {
        let state = state.into();
        if self.state(x, y) == state {
            return Ok(());
        }
        if self.is_empty() {
            *self = Self::default().translated(x, y);
        }
        let mut grown = self.clone();
        while !grown.covers(x, y) {
            grown.double(*x < grown.x, *y < grown.y)?;
        }
        grown.root = grown.root.with_state(grown.level, &(x - &grown.x), &(y - &grown.y), state);
        *self = grown;
        Ok(())
    }

    fn covers(&self, x: &Integer, y: &Integer) -> bool {
        let within = |offset: Integer| offset >= 0 && offset.bit_length() <= u64::from(self.level);
        within(x - &self.x) && within(y - &self.y)
    }

    fn double(&mut self, leftwards: bool, upwards: bool) -> Result<()> {
        check_level(u64::from(self.level) + 1)?;
        let side = Integer::power_of_two(self.level);
        let mut quarters: [Tree; 4] = Default::default();
        quarters[2 * usize::from(upwards) + usize::from(leftwards)] = std::mem::take(&mut self.root);
        self.root = Tree::branch(quarters);
        self.level += 1;
        if leftwards {
            self.x -= &side;
        }
        if upwards {
            self.y -= &side;
        }
        Ok(())
    }
}

/// Refuses a pattern 2^`level` cells wide if that is past [`MAX_LEVEL`].
pub(crate) fn check_level(level: u64) -> Result<()> {
    if level > u64::from(MAX_LEVEL) {
        let message = format!("the pattern would be wider than the limit of 2^{MAX_LEVEL} cells");
        return Err(Error::unsupported(message));
    }
    Ok(())
}
