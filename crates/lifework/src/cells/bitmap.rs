//! Making [`Cells`] from plain rectangles of bits.

use lifework_kernel::{Bitmap, Strips};

use super::{BLOCK_BYTES, BLOCK_LEVEL, BLOCK_SIDE, Cells, Tree};
use crate::Result;
use crate::platform::MemoryLimit;

/// A column and a row, or a width and a height.
type Pair = (usize, usize);

impl Cells {
    /// The cells of some bit planes, with the top left one at (0, 0). Each strip is freed as its blocks are made.
    pub fn from_strips(planes: Vec<Strips>) -> Self {
        let Strips(first) = &planes[0];
        let (width, height) =
            (first.first().map_or(0, Bitmap::width), first.iter().map(Bitmap::height).sum());
        let columns = width.div_ceil(BLOCK_SIDE);
        let mut leaves = Vec::with_capacity(columns * first.len());
        let mut planes = Vec::from_iter(planes.into_iter().map(|Strips(strips)| strips.into_iter()));
        let mut blocks = vec![[0; BLOCK_SIDE]; planes.len()];
        while let Some(strips) = planes.iter_mut().map(Iterator::next).collect::<Option<Vec<_>>>() {
            leaves.extend((0..columns).map(|column| {
                blocks.iter_mut().zip(&strips).for_each(|(block, strip)| *block = strip.block(column, 0));
                Tree::of_planes(&blocks)
            }));
        }
        Self::from_blocks((width, height), leaves)
    }

    /// A rectangle at (0, 0), from all of its blocks in reading order.
    pub fn from_blocks((width, height): Pair, mut blocks: Vec<Tree>) -> Self {
        let columns = width.div_ceil(BLOCK_SIDE);
        let mut leaf = |column, row| std::mem::take(&mut blocks[row * columns + column]);
        Self::from_leaves(width, height, &mut leaf)
    }

    /// The bitmap's cells, with its top left cell at (0, 0).
    pub fn from_bitmap(bitmap: &Bitmap) -> Self {
        Self::from_words(bitmap.width(), bitmap.height(), |column, y| bitmap.row(y)[column])
    }

    /// Refuses a full rectangle that would pass the limit. `what` opens its description.
    pub fn check_room(width: u64, height: u64, limit: MemoryLimit, what: &str) -> Result<()> {
        let blocks = |side: u64| u128::from(side.div_ceil(BLOCK_SIDE as u64));
        let bytes = blocks(width) * blocks(height) * u128::from(BLOCK_BYTES);
        limit.check(bytes, format_args!("{what} {width}x{height} cells"))
    }

    /// A rectangle at (0, 0) whose cells from (64 * column, y) rightwards are `word(column, y)`.
    pub fn from_words(width: usize, height: usize, word: impl Fn(usize, usize) -> u64) -> Self {
        let mut leaf = |column, row| leaf_of_words((width, height), (column, row), &word);
        Self::from_leaves(width, height, &mut leaf)
    }

    /// A rectangle at (0, 0) whose block in each column and row of blocks is `leaf(column, row)`.
    pub fn from_leaves(width: usize, height: usize, leaf: &mut impl FnMut(usize, usize) -> Tree) -> Self {
        let level = width.max(height).max(BLOCK_SIDE).next_power_of_two().ilog2();
        Self { root: tree_of_leaves(level, (0, 0), (width, height), leaf), level, ..Self::default() }
    }
}

/// The block in this column and row of blocks, out of a rectangle of words.
fn leaf_of_words(size: Pair, (column, row): Pair, word: &impl Fn(usize, usize) -> u64) -> Tree {
    let ((width, height), top) = (size, BLOCK_SIDE * row);
    let inside = u64::MAX >> BLOCK_SIDE.saturating_sub(width - BLOCK_SIDE * column);
    Tree::leaf(&std::array::from_fn(|y| if top + y < height { word(column, top + y) & inside } else { 0 }))
}

fn tree_of_leaves(level: u32, (x, y): Pair, size: Pair, leaf: &mut impl FnMut(usize, usize) -> Tree) -> Tree {
    if x >= size.0 || y >= size.1 {
        return Tree::Empty;
    }
    if level == BLOCK_LEVEL {
        return leaf(x / BLOCK_SIDE, y / BLOCK_SIDE);
    }
    let half = 1 << (level - 1);
    Tree::branch(std::array::from_fn(|index| {
        tree_of_leaves(level - 1, (x + index % 2 * half, y + index / 2 * half), size, leaf)
    }))
}
