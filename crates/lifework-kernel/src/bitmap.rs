//! Plain rectangles of bits, as which cells enter and leave the loops.

/// Rows of 64-bit words, least significant bit leftmost. Bits past the width are zero.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Bitmap {
    width: usize,
    height: usize,
    stride: usize,
    words: Vec<u64>,
}

impl Bitmap {
    /// A rectangle of dead cells.
    pub fn new(width: usize, height: usize) -> Self {
        // Rows a power of two apart would fight for the same few places in the cache.
        let words = width.div_ceil(64);
        let stride = if words > 0 && words.is_multiple_of(64) { words + 8 } else { words };
        Self { width, height, stride, words: vec![0; stride * height] }
    }

    /// A rectangle whose cell (x, y) is `is_alive(x, y)`.
    pub fn from_fn(width: usize, height: usize, is_alive: impl Fn(usize, usize) -> bool) -> Self {
        let mut bitmap = Self::new(width, height);
        for y in 0..height {
            let row = bitmap.row_mut(y);
            (0..width).for_each(|x| row[x / 64] |= u64::from(is_alive(x, y)) << (x % 64));
        }
        bitmap
    }

    /// The width in cells.
    #[inline]
    pub fn width(&self) -> usize {
        self.width
    }

    /// The height in cells.
    #[inline]
    pub fn height(&self) -> usize {
        self.height
    }

    /// The width and the height.
    #[inline]
    pub fn size(&self) -> (usize, usize) {
        (self.width, self.height)
    }

    /// The words of a row.
    #[inline]
    pub fn row(&self, y: usize) -> &[u64] {
        &self.words[y * self.stride..][..self.width.div_ceil(64)]
    }

    /// The words of a row. The caller keeps the bits past the width at zero.
    #[inline]
    pub fn row_mut(&mut self, y: usize) -> &mut [u64] {
        &mut self.words[y * self.stride..][..self.width.div_ceil(64)]
    }

    /// One word of each of 64 rows from `top`. Rows past the last are dead.
    #[inline]
    pub fn block(&self, word: usize, top: usize) -> [u64; 64] {
        std::array::from_fn(|y| if top + y < self.height { self.row(top + y)[word] } else { 0 })
    }

    /// Whether a cell is alive.
    #[inline]
    pub fn get(&self, x: usize, y: usize) -> bool {
        self.row(y)[x / 64] >> (x % 64) & 1 == 1
    }

    /// Brings to life the cells of `rows`, whose top left cell is at (`x`, `top`). They overlap the bitmap.
    pub fn draw(&mut self, rows: &[u64], x: i64, top: i64) {
        let (skipped_rows, skipped_columns) = ((-top).max(0) as usize, (-x).max(0));
        let (x, top) = (x.max(0) as usize, top.max(0) as usize);
        let inside = u64::MAX >> 64usize.saturating_sub(self.width - x);
        for (row, word) in
            self.words[top * self.stride..].chunks_exact_mut(self.stride).zip(&rows[skipped_rows..])
        {
            match x % 64 {
                0 => row[x / 64] |= word >> skipped_columns & inside,
                _ => crate::add_word(row, x, word & inside),
            }
        }
    }

    /// The memory that the bitmap takes.
    pub fn bytes(&self) -> usize {
        size_of::<Self>() + size_of_val(&self.words[..])
    }

    /// The bitmap with its columns as rows.
    pub fn transposed(&self) -> Self {
        Self::from_fn(self.height, self.width, |x, y| self.get(y, x))
    }

    /// The number of live cells.
    pub fn population(&self) -> usize {
        self.words.iter().map(|word| word.count_ones() as usize).sum()
    }

    /// In how many cells another bitmap differs. One of another size differs in all.
    pub fn distance(&self, other: &Self) -> usize {
        if self.size() != other.size() {
            return self.width * self.height;
        }
        self.words.iter().zip(&other.words).map(|(one, other)| (one ^ other).count_ones() as usize).sum()
    }
}

/// A large rectangle as a bitmap for each 64 rows, so that each can be freed as soon as it has been read.
pub struct Strips(pub Vec<Bitmap>);

impl Strips {
    /// A rectangle of dead cells.
    pub fn new(width: usize, height: usize) -> Self {
        Self((0..height).step_by(64).map(|top| Bitmap::new(width, (height - top).min(64))).collect())
    }

    /// The words of a row. The caller keeps the bits past the width at zero.
    #[inline]
    pub fn row_mut(&mut self, y: usize) -> &mut [u64] {
        self.0[y / 64].row_mut(y % 64)
    }
}
