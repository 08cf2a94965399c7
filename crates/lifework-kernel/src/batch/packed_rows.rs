//! Rows of cells that follow each other with no gap.

/// Joins rows of one width, which come a word at a time.
#[derive(Default)]
pub struct PackedRows {
    words: Vec<u64>,
    width: usize,
    /// The cells of the present row that have yet to come.
    left: usize,
    /// The word that is being filled, and how many cells it has.
    last: u64,
    filled: usize,
}

impl PackedRows {
    /// No rows yet, with room for so many.
    pub fn new(width: usize, rows: usize) -> Self {
        Self { words: Vec::with_capacity(width * rows / 64 + 1), width, left: width, last: 0, filled: 0 }
    }

    /// Adds the next 64 cells of a row, or the rest of it. Any bits past its end are zero.
    #[inline(always)]
    pub fn push(&mut self, cells: u64) {
        let count = self.left.min(64);
        self.left = if self.left == count { self.width } else { self.left - count };
        self.last |= cells << self.filled;
        if self.filled + count >= 64 {
            self.words.push(self.last);
            self.last = cells >> 1 >> (63 - self.filled);
        }
        self.filled = (self.filled + count) % 64;
    }

    /// Adds whole rows of at most 64 cells. Where whole rows fill a word, none has to wait for the one before.
    #[inline(always)]
    pub(super) fn extend<Row>(&mut self, mut rows: &[Row], cells: impl Fn(&Row) -> u64) {
        if self.filled == 0 && self.width.is_power_of_two() {
            let (width, whole) = (self.width, rows.chunks_exact(64 >> self.width.trailing_zeros()));
            rows = whole.remainder();
            let word = |rows: &[Row]| rows.iter().rfold(0u64, |word, row| word << (width % 64) | cells(row));
            self.words.extend(whole.map(word));
        }
        rows.iter().for_each(|row| self.push(cells(row)));
    }

    /// All the cells, least significant bit first, and then from 1 to 64 zeros.
    pub fn into_words(mut self) -> Vec<u64> {
        self.words.push(self.last);
        self.words
    }
}
