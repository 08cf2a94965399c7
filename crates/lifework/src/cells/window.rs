//! Walking a tree by squares that do not line up with its own.
//!
//! Such a square is a *window* on the four nodes that it overlaps. The offset is the same for all windows of
//! one level, so windows on the same four nodes are equal, and work on them is done once.

use super::{BLOCK_SIDE, Block, Cells, Tree};
use crate::Integer;

pub(crate) type Window<'a> = [&'a Tree; 4];

/// How far right of and below its north-west node a window starts, modulo its side.
pub(crate) struct Offsets {
    offsets: [Integer; 2],
    /// Up to this level, each offset is 0.
    aligned_levels: [u32; 2],
}

impl Offsets {
    /// The offsets of the squares that start at (`x`, `y`), on the tree of `cells`.
    pub fn new(x: &Integer, y: &Integer, cells: &Cells) -> Self {
        let offsets = [x - &cells.x, y - &cells.y];
        let lowest_bit = |offset: &Integer| (0..=offset.bit_length() as u32).find(|&place| offset.bit(place));
        let aligned_levels = offsets.each_ref().map(|offset| lowest_bit(offset).unwrap_or(u32::MAX));
        Self { offsets, aligned_levels }
    }

    /// Keeps all four nodes in every window, for work that looks a block further than its square.
    pub fn looking_ahead(self) -> Self {
        Self { aligned_levels: [0; 2], ..self }
    }

    /// Whether a window of this level is just its north-west node.
    pub fn are_aligned(&self, level: u32) -> bool {
        self.aligned_levels.iter().all(|&aligned| level <= aligned)
    }

    /// The window on a `root` that starts less than its own side from the square.
    pub fn on_root<'a>(&self, root: &'a Tree) -> Window<'a> {
        let mut window = [&Tree::Empty; 4];
        window[2 * usize::from(self.offsets[1] < 0) + usize::from(self.offsets[0] < 0)] = root;
        window
    }

    /// One quarter of a window. Nodes that it only touches are left out, so that it recurs more often.
    #[inline(never)]
    pub fn quarter<'a>(&self, window: &Window<'a>, level: u32, index: usize) -> Window<'a> {
        let [across, down] = self.offsets.each_ref().map(|offset| usize::from(offset.bit(level - 1)));
        let [is_narrow, is_short] = self.aligned_levels.map(|aligned| level - 1 <= aligned);
        std::array::from_fn(|part| {
            let (x, y) = (across + index % 2 + part % 2, down + index / 2 + part / 2);
            match (is_narrow && part % 2 == 1) || (is_short && part / 2 == 1) {
                true => &Tree::Empty,
                false => &window[y / 2 * 2 + x / 2].quarters()[y % 2 * 2 + x % 2],
            }
        })
    }

    /// The bit planes of a window on blocks.
    pub fn planes(&self, window: &Window) -> Vec<Block> {
        let [across, down] = self.offsets.each_ref().map(|offset| offset.modulo(BLOCK_SIDE as u64) as usize);
        let block = |plane| {
            let blocks = planes_of(window, plane);
            std::array::from_fn(|y| (wide_row(&blocks, y + down) >> across) as u64)
        };
        (0..plane_count(window)).map(block).collect()
    }
}

pub(super) fn plane_count(window: &Window) -> usize {
    window.iter().map(|block| block.planes().len()).fold(1, usize::max)
}

pub(super) fn planes_of<'a>(window: &Window<'a>, plane: usize) -> [&'a Block; 4] {
    window.map(|block| block.planes().get(plane).unwrap_or(&[0; BLOCK_SIDE]))
}

/// One of the 128 rows of four blocks.
#[inline]
pub(super) fn wide_row(blocks: &[&Block; 4], y: usize) -> u128 {
    let (west, row) = (y / BLOCK_SIDE * 2, y % BLOCK_SIDE);
    u128::from(blocks[west + 1][row]) << BLOCK_SIDE | u128::from(blocks[west][row])
}

impl Cells {
    /// The root, as the north-west corner of a tree of at least this level.
    pub fn widened_root(&self, level: u32) -> Tree {
        let widen = |root, _| Tree::branch([root, Tree::Empty, Tree::Empty, Tree::Empty]);
        (self.level..level).fold(self.root.clone(), widen)
    }
}
