//! A plain rectangle of bits, and its exchange with [`Cells`].

use super::{BLOCK_LEVEL, BLOCK_SIDE, Cells, Tree};
use crate::Integer;

/// Rows of 64-bit words, least significant bit leftmost. Bits past the width are zero.
#[derive(Debug, Clone, PartialEq, Eq)]
pub(crate) struct Bitmap {
    width: usize,
    height: usize,
    words: Vec<u64>,
}

impl Bitmap {
    pub fn new(width: usize, height: usize) -> Self {
        Self { width, height, words: vec![0; width.div_ceil(64) * height] }
    }

    pub fn width(&self) -> usize {
        self.width
    }

    pub fn height(&self) -> usize {
        self.height
    }

    #[inline]
    pub fn row(&self, y: usize) -> &[u64] {
        let stride = self.width.div_ceil(64);
        &self.words[y * stride..][..stride]
    }

    #[inline]
    pub fn get(&self, x: usize, y: usize) -> bool {
        self.row(y)[x / 64] >> (x % 64) & 1 == 1
    }

    /// The 64 cells from (`x`, `y`) rightwards, dead past the width.
    #[inline]
    pub fn word_at(&self, x: usize, y: usize) -> u64 {
        let word = |index: usize| u128::from(self.row(y).get(index).copied().unwrap_or(0));
        ((word(x / 64 + 1) << 64 | word(x / 64)) >> (x % 64)) as u64
    }

    /// Brings to life the cells of `word` from (`x`, `y`) rightwards, dropping any past the width.
    #[inline]
    pub fn add_word(&mut self, x: usize, y: usize, word: u64) {
        let room = self.width.saturating_sub(x);
        let word = if room < 64 { word & ((1 << room) - 1) } else { word };
        if word == 0 {
            return;
        }
        let index = y * self.width.div_ceil(64) + x / 64;
        let spread = u128::from(word) << (x % 64);
        self.words[index] |= spread as u64;
        if spread >> 64 != 0 {
            self.words[index + 1] |= (spread >> 64) as u64;
        }
    }

    /// Draws `node`, whose top left cell is at (`x`, `y`) of this bitmap.
    fn draw(&mut self, node: &Tree, level: u32, x: Integer, y: Integer) {
        let mut pending = vec![(node, level, x, y)];
        while let Some((node, level, x, y)) = pending.pop() {
            let side = Integer::power_of_two(level);
            let overlaps = |start: &Integer, size: usize| *start < size && start + &side > 0;
            if node.is_empty() || !overlaps(&x, self.width) || !overlaps(&y, self.height) {
                continue;
            }
            if let (BLOCK_LEVEL, Some(x), Some(y)) = (level, x.to_i64(), y.to_i64()) {
                self.draw_block(node, x, y);
                continue;
            }
            let half = &side >> 1;
            for (index, quarter) in node.quarters().iter().enumerate() {
                let (x, y) = (&half * (index % 2) + &x, &half * (index / 2) + &y);
                pending.push((quarter, level - 1, x, y));
            }
        }
    }

    fn draw_block(&mut self, leaf: &Tree, x: i64, top: i64) {
        for (y, &word) in (top..).zip(leaf.rows()) {
            if (0..self.height as i64).contains(&y) {
                self.add_word(x.max(0) as usize, y as usize, word >> (-x).max(0));
            }
        }
    }
}

impl Cells {
    /// The cells of a rectangle whose top left cell is (`x`, `y`).
    pub fn window(&self, x: &Integer, y: &Integer, width: usize, height: usize) -> Bitmap {
        let mut bitmap = Bitmap::new(width, height);
        bitmap.draw(&self.root, self.level, &self.x - x, &self.y - y);
        bitmap
    }

    /// The bitmap's cells, with its top left cell at (0, 0).
    pub fn from_bitmap(bitmap: &Bitmap) -> Self {
        Self::from_words(bitmap.width, bitmap.height, |column, y| bitmap.row(y)[column])
    }

    /// A rectangle at (0, 0) whose cells from (64 * column, y) rightwards are `word(column, y)`.
    pub fn from_words(width: usize, height: usize, word: impl Fn(usize, usize) -> u64) -> Self {
        let level = width.max(height).max(BLOCK_SIDE).next_power_of_two().ilog2();
        let root = tree_of_words(level, (0, 0), (width, height), &word);
        Self::from_tree(root, level, Integer::ZERO, Integer::ZERO)
    }
}

fn tree_of_words(
    level: u32,
    (x, y): (usize, usize),
    size @ (width, height): (usize, usize),
    word: &impl Fn(usize, usize) -> u64,
) -> Tree {
    if x >= width || y >= height {
        return Tree::Empty;
    }
    if level == BLOCK_LEVEL {
        let inside = u64::MAX >> BLOCK_SIDE.saturating_sub(width - x);
        let row = |row| if y + row < height { word(x / BLOCK_SIDE, y + row) & inside } else { 0 };
        return Tree::leaf(&std::array::from_fn(row));
    }
    let half = 1 << (level - 1);
    Tree::branch(std::array::from_fn(|index| {
        tree_of_words(level - 1, (x + index % 2 * half, y + index / 2 * half), size, word)
    }))
}
