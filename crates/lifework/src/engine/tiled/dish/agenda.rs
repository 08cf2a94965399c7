//! The tiles that are awake.

use super::SIDE;
use crate::kernel::ones;

/// A set of places: a word for each row of them, and a bit for each word that is not empty.
pub(super) struct Agenda {
    words: [u64; SIDE],
    rows: u64,
}

impl Agenda {
    pub const EMPTY: Self = Self { words: [0; SIDE], rows: 0 };

    pub fn is_empty(&self) -> bool {
        self.rows == 0
    }

    #[inline(always)]
    pub fn add(&mut self, row: usize, columns: u64) {
        self.words[row % SIDE] |= columns;
        self.rows |= u64::from(columns != 0) << (row % SIDE);
    }

    #[inline(always)]
    pub fn pop(&mut self) -> Option<usize> {
        let row = ones(self.rows).next()?;
        let column = self.words[row].trailing_zeros() as usize % SIDE;
        self.words[row] &= self.words[row].wrapping_sub(1);
        self.rows ^= u64::from(self.words[row] == 0) << row;
        Some(row * SIDE + column)
    }
}
