//! A rectangle of bits that is filled in any order, and becomes [`Cells`] without being held twice.

use super::bitmap::leaf_of_words;
use super::{BLOCK_SIDE, Bitmap, Cells};

/// A bitmap for each row of blocks, so that each can be freed as its blocks are made.
pub(crate) struct Strips {
    width: usize,
    height: usize,
    strips: Vec<Bitmap>,
}

impl Strips {
    pub fn new(width: usize, height: usize) -> Self {
        let strips =
            (0..height).step_by(BLOCK_SIDE).map(|top| Bitmap::new(width, BLOCK_SIDE.min(height - top)));
        Self { width, height, strips: strips.collect() }
    }

    #[inline]
    pub fn row_mut(&mut self, y: usize) -> &mut [u64] {
        self.strips[y / BLOCK_SIDE].row_mut(y % BLOCK_SIDE)
    }

    /// The top left cell is at (0, 0).
    pub fn into_cells(self) -> Cells {
        let columns = self.width.div_ceil(BLOCK_SIDE);
        let mut leaves = Vec::with_capacity(columns * self.strips.len());
        for strip in self.strips {
            let (size, word) = ((strip.width(), strip.height()), |column, y| strip.row(y)[column]);
            leaves.extend((0..columns).map(|column| leaf_of_words(size, (column, 0), &word)));
        }
        Cells::from_leaves(self.width, self.height, &mut |column, row| {
            std::mem::take(&mut leaves[row * columns + column])
        })
    }
}
