//! A plain rectangle of bits, and its exchange with [`Cells`].

use super::{BLOCK_BYTES, BLOCK_LEVEL, BLOCK_SIDE, Cells, Tree};
use crate::memory::MemoryLimit;
use crate::{Integer, Result};

/// Rows of 64-bit words, least significant bit leftmost. Bits past the width are zero.
#[derive(Debug, Clone, PartialEq, Eq)]
pub(crate) struct Bitmap {
    width: usize,
    height: usize,
    stride: usize,
    words: Vec<u64>,
}

impl Bitmap {
    pub fn new(width: usize, height: usize) -> Self {
        // Rows a power of two apart would fight for the same few places in the cache.
        let words = width.div_ceil(64);
        let stride = if words > 0 && words.is_multiple_of(64) { words + 8 } else { words };
        Self { width, height, stride, words: vec![0; stride * height] }
    }

    pub fn width(&self) -> usize {
        self.width
    }

    pub fn height(&self) -> usize {
        self.height
    }

    #[inline]
    pub fn row(&self, y: usize) -> &[u64] {
        &self.words[y * self.stride..][..self.width.div_ceil(64)]
    }

    /// The caller keeps the bits past the width at zero.
    #[inline]
    pub fn row_mut(&mut self, y: usize) -> &mut [u64] {
        &mut self.words[y * self.stride..][..self.width.div_ceil(64)]
    }

    pub fn get(&self, x: usize, y: usize) -> bool {
        self.row(y)[x / 64] >> (x % 64) & 1 == 1
    }

    pub fn from_fn(width: usize, height: usize, is_alive: impl Fn(usize, usize) -> bool) -> Self {
        let mut bitmap = Self::new(width, height);
        for y in 0..height {
            let row = bitmap.row_mut(y);
            (0..width).for_each(|x| row[x / 64] |= u64::from(is_alive(x, y)) << (x % 64));
        }
        bitmap
    }

    pub fn size(&self) -> (usize, usize) {
        (self.width, self.height)
    }

    pub fn bytes(&self) -> usize {
        size_of::<Self>() + size_of_val(&self.words[..])
    }

    pub fn transposed(&self) -> Self {
        Self::from_fn(self.height, self.width, |x, y| self.get(y, x))
    }

    pub fn population(&self) -> usize {
        self.words.iter().map(|word| word.count_ones() as usize).sum()
    }

    /// In how many cells another differs. One of another size differs in all.
    pub fn distance(&self, other: &Self) -> usize {
        match self.size() == other.size() {
            true => self
                .words
                .iter()
                .zip(&other.words)
                .map(|(one, other)| (one ^ other).count_ones() as usize)
                .sum(),
            false => self.width * self.height,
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
        let (skipped_rows, skipped_columns) = ((-top).max(0) as usize, (-x).max(0));
        let (x, top) = (x.max(0) as usize, top.max(0) as usize);
        let inside = u64::MAX >> BLOCK_SIDE.saturating_sub(self.width - x);
        let rows = self.words[top * self.stride..].chunks_exact_mut(self.stride);
        for (row, word) in rows.zip(&leaf.rows()[skipped_rows..]) {
            match x % 64 {
                0 => row[x / 64] |= word >> skipped_columns & inside,
                _ => add_word(row, x, word & inside),
            }
        }
    }
}

/// The 64 cells of `row` from `x` rightwards, dead past its end.
#[inline(always)]
pub(crate) fn word_at(row: &[u64], x: usize) -> u64 {
    match row.get(x / 64..) {
        Some(&[first, second, ..]) => first >> (x % 64) | second << 1 << (63 - x % 64),
        Some(&[last]) => last >> (x % 64),
        _ => 0,
    }
}

/// Brings to life the cells of `word` from `x` rightwards, dropping any past the end of `row`.
#[inline(always)]
pub(crate) fn add_word(row: &mut [u64], x: usize, word: u64) {
    if let Some([first, rest @ ..]) = row.get_mut(x / 64..) {
        *first |= word << (x % 64);
        if let [second, ..] = rest {
            *second |= word >> 1 >> (63 - x % 64);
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

    /// Refuses a full rectangle that would pass the limit. `what` opens its description.
    pub fn check_room(width: u64, height: u64, limit: MemoryLimit, what: &str) -> Result<()> {
        let blocks = |side: u64| u128::from(side.div_ceil(BLOCK_SIDE as u64));
        let bytes = blocks(width) * blocks(height) * u128::from(BLOCK_BYTES);
        limit.check(bytes, format_args!("{what} {width}x{height} cells"))
    }

    /// A rectangle at (0, 0) whose cells from (64 * column, y) rightwards are `word(column, y)`.
    pub fn from_words(width: usize, height: usize, word: impl Fn(usize, usize) -> u64) -> Self {
        Self::from_leaves(width, height, &mut |column, row| {
            leaf_of_words((width, height), (column, row), &word)
        })
    }

    /// A rectangle at (0, 0) whose block in each column and row of blocks is `leaf(column, row)`.
    pub(super) fn from_leaves(
        width: usize,
        height: usize,
        leaf: &mut impl FnMut(usize, usize) -> Tree,
    ) -> Self {
        let level = width.max(height).max(BLOCK_SIDE).next_power_of_two().ilog2();
        Self::from_tree(
            tree_of_leaves(level, (0, 0), (width, height), leaf),
            level,
            Integer::ZERO,
            Integer::ZERO,
        )
    }
}

/// The block in this column and row of blocks, out of a rectangle of words.
pub(super) fn leaf_of_words(
    (width, height): (usize, usize),
    (column, row): (usize, usize),
    word: &impl Fn(usize, usize) -> u64,
) -> Tree {
    let (inside, top) =
        (u64::MAX >> BLOCK_SIDE.saturating_sub(width - BLOCK_SIDE * column), BLOCK_SIDE * row);
    Tree::leaf(&std::array::from_fn(|y| if top + y < height { word(column, top + y) & inside } else { 0 }))
}

fn tree_of_leaves(
    level: u32,
    (x, y): (usize, usize),
    size @ (width, height): (usize, usize),
    leaf: &mut impl FnMut(usize, usize) -> Tree,
) -> Tree {
    if x >= width || y >= height {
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
