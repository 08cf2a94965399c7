//! The step over a square of 64x64 cells that stays in registers for many generations.
//!
//! Here a word is a row, so left and right neighbours take a shift. Rows are dealt out to the
//! vectors like cards, so that the rows above and below are simply the vectors before and after.

use super::circuit::{Circuit, Pair, Sum};
use super::{Isa, Program, Vector, with_circuit};

/// 64 rows of 64 cells, least significant bit leftmost, in the order that [`place_of_row`] gives.
#[derive(Clone, Copy, PartialEq, Eq)]
#[repr(align(64))]
pub(crate) struct Square(pub [u64; 64]);

/// Where a [`Square`] keeps a row, for vectors of type `V`.
#[inline(always)]
pub(crate) const fn place_of_row<V: Vector>(row: usize) -> usize {
    let vectors = 64 / V::WORDS;
    row % vectors * V::WORDS + row / vectors
}

impl Square {
    pub const EMPTY: Self = Self([0; 64]);

    /// How many vectors make a square.
    pub const fn vectors<I: Isa>() -> usize {
        64 / I::Vector::WORDS
    }

    #[inline(always)]
    pub fn vector<I: Isa>(&self, isa: I, index: usize) -> I::Vector {
        let mut vector = isa.zero();
        vector.words_mut().copy_from_slice(&self.0[index * I::Vector::WORDS..][..I::Vector::WORDS]);
        vector
    }

    #[inline(always)]
    pub fn set_vector<V: Vector>(&mut self, index: usize, vector: V) {
        self.0[index * V::WORDS..][..V::WORDS].copy_from_slice(vector.words());
    }

    #[inline(always)]
    pub fn row<I: Isa>(&self, row: usize) -> u64 {
        self.0[place_of_row::<I::Vector>(row)]
    }

    #[inline(always)]
    pub fn population(&self) -> u64 {
        self.0.iter().map(|row| u64::from(row.count_ones())).sum()
    }

    /// Kills the cells that are dead in `other`.
    #[inline(always)]
    pub fn intersect(&mut self, other: &Self) {
        self.0.iter_mut().zip(&other.0).for_each(|(row, other)| *row &= other);
    }

    /// Advances the cells. Each generation spoils one more line along every side.
    #[inline]
    pub fn advance<I: Isa>(&mut self, isa: I, program: &Program, generations: u32) {
        Self::advance_some(std::slice::from_mut(self), 1, isa, program, generations);
    }

    /// Advances the squares whose bits are set in `chosen`, which is faster than one at a time.
    #[inline(never)]
    pub fn advance_some<I: Isa>(
        squares: &mut [Self],
        mut chosen: u64,
        isa: I,
        program: &Program,
        generations: u32,
    ) {
        with_circuit!(program, |circuit| isa.run(
            #[inline(always)]
            move || while chosen != 0 {
                let square = &mut squares[chosen.trailing_zeros() as usize];
                chosen &= chosen - 1;
                // The length of an array cannot depend on a type, so each width has its own call.
                match I::Vector::WORDS {
                    8 => advance::<I, 8>(isa, circuit, square, generations),
                    4 => advance::<I, 16>(isa, circuit, square, generations),
                    _ => advance::<I, 32>(isa, circuit, square, generations),
                }
            }
        ));
    }
}

#[inline(always)]
fn advance<I: Isa, const VECTORS: usize>(
    isa: I,
    circuit: impl Circuit,
    square: &mut Square,
    generations: u32,
) {
    let words = I::Vector::WORDS;
    let from_above = isa.permutation(|word| (word + words - 1) % words);
    let from_below = isa.permutation(|word| (word + 1) % words);
    let mut rows = [isa.zero(); VECTORS];
    for (vector, stored) in rows.iter_mut().zip(square.0.chunks_exact(words)) {
        vector.words_mut().copy_from_slice(stored);
    }
    for _ in 0..generations {
        let (first, last) = (across(rows[0]), across(rows[VECTORS - 1]));
        let (mut above, mut here) = (permuted(last, from_above), first);
        for top in (0..VECTORS / 4).map(|four| 4 * four) {
            let (second, third) = (across(rows[top + 1]), across(rows[top + 2]));
            let (fourth, below) = match top + 4 < VECTORS {
                true => (across(rows[top + 3]), across(rows[top + 4])),
                false => (last, permuted(first, from_below)),
            };
            let next = circuit.next([
                Pair { cells: [rows[top], rows[top + 1]], sums: [above, here, second, third] },
                Pair { cells: [rows[top + 2], rows[top + 3]], sums: [second, third, fourth, below] },
            ]);
            [[rows[top], rows[top + 1]], [rows[top + 2], rows[top + 3]]] = next;
            (above, here) = (fourth, below);
        }
    }
    for (vector, stored) in rows.iter().zip(square.0.chunks_exact_mut(words)) {
        stored.copy_from_slice(vector.words());
    }
}

/// Each cell plus its left and right neighbours.
#[inline(always)]
fn across<V: Vector>(rows: V) -> Sum<V> {
    Sum::of(rows.shift_up(1), rows.shift_down(1), rows)
}

#[inline(always)]
fn permuted<V: Vector>(sum: Sum<V>, permutation: V) -> Sum<V> {
    Sum { ones: sum.ones.permute(permutation), twos: sum.twos.permute(permutation) }
}
