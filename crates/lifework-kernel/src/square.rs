//! A square of 64x64 cells, on which tiles and HashLife's leaves are advanced. Soups use half of one.

use seq_macro::seq;

use crate::isa::{InstructionSet, Isa, Vector};

/// Rows of 64 cells, least significant bit leftmost, in an order that depends on the instruction set.
#[derive(Clone, Copy, PartialEq, Eq)]
#[repr(C, align(64))]
pub struct Square<const ROWS: usize = 64>(pub(crate) [u64; ROWS]);

/// Where a [`Square`] keeps a row, for vectors of type `V`.
#[inline(always)]
pub(crate) const fn place_of_row<V: Vector>(row: usize) -> usize {
    let vectors = 64 / V::WORDS;
    row % vectors * V::WORDS + row / vectors
}

impl Square {
    /// No cell is alive.
    pub const EMPTY: Self = Self([0; 64]);

    /// A row, counted from the top.
    #[inline(always)]
    pub fn row(&self, set: InstructionSet, row: usize) -> u64 {
        self.0[set.place_of_row(row)]
    }

    /// A row, counted from the top.
    #[inline(always)]
    pub fn row_mut(&mut self, set: InstructionSet, row: usize) -> &mut u64 {
        &mut self.0[set.place_of_row(row)]
    }
}

impl Default for Square {
    fn default() -> Self {
        Self::EMPTY
    }
}

impl<const ROWS: usize> Square<ROWS> {
    #[inline(always)]
    pub(crate) fn vector<I: Isa>(&self, isa: I, index: usize) -> I::Vector {
        isa.load(&self.0[index * I::Vector::WORDS..])
    }

    #[inline(always)]
    pub(crate) fn set_vector<V: Vector>(&mut self, index: usize, vector: V) {
        self.0[index * V::WORDS..][..V::WORDS].copy_from_slice(vector.words());
    }
}

impl Square {
    /// How many vectors make a square.
    pub(crate) const fn vectors<I: Isa>() -> usize {
        64 / I::Vector::WORDS
    }

    /// Calls `work` with each vector's index as a constant. The compiler would unroll only eight.
    #[inline(always)]
    pub(crate) fn for_each_index<I: Isa>(mut work: impl FnMut(usize)) {
        seq!(INDEX in 0..32 {
            if const { INDEX < Self::vectors::<I>() } {
                work(INDEX);
            }
        });
    }

    #[inline(always)]
    pub(crate) fn row_on<I: Isa>(&self, row: usize) -> u64 {
        self.0[place_of_row::<I::Vector>(row)]
    }

    /// A bit for each row with a live cell.
    #[inline(always)]
    pub(crate) fn live_rows<I: Isa>(&self) -> u64 {
        (0..64).rev().fold(0, |rows, row| rows << 1 | u64::from(self.row_on::<I>(row) != 0))
    }

    #[inline(always)]
    pub(crate) fn population(&self) -> u64 {
        self.0.iter().map(|row| u64::from(row.count_ones())).sum()
    }

    /// Kills the cells that are dead in `other`.
    #[inline(always)]
    pub(crate) fn intersect(&mut self, other: &Self) {
        self.0.iter_mut().zip(&other.0).for_each(|(row, other)| *row &= other);
    }
}
