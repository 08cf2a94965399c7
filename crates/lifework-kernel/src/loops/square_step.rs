//! The step of B3/S23 over 32 or 64 rows that stay in registers for many generations.
//!
//! Here a word is a row, so left and right neighbours take a shift. Rows are interleaved over the
//! vectors, so that the rows above and below are simply the vectors before and after.

use seq_macro::seq;

use super::life::{Sum, next_pair};
use crate::isa::{Isa, Vector};

/// The length of an array cannot depend on a type, so each width has its own call.
#[inline(always)]
pub(crate) fn advance_life<I: Isa, const ROWS: usize>(isa: I, square: &mut [u64; ROWS], generations: u32) {
    if const { ROWS / I::Vector::WORDS == 4 } {
        advance::<I, 4>(isa, square, generations);
    } else if const { ROWS / I::Vector::WORDS == 8 } {
        advance::<I, 8>(isa, square, generations);
    } else if const { ROWS / I::Vector::WORDS == 16 } {
        advance::<I, 16>(isa, square, generations);
    } else {
        advance::<I, 32>(isa, square, generations);
    }
}

#[inline(always)]
fn advance<I: Isa, const VECTORS: usize>(isa: I, square: &mut [u64], generations: u32) {
    let words = I::Vector::WORDS;
    let from_above = isa.permutation(|word| (word + words - 1) % words);
    let from_below = isa.permutation(|word| (word + 1) % words);
    let mut rows = [isa.zero(); VECTORS];
    for (vector, stored) in rows.iter_mut().zip(square.chunks_exact(words)) {
        vector.words_mut().copy_from_slice(stored);
    }
    for _ in 0..generations {
        step(&mut rows, from_above, from_below);
    }
    for (vector, stored) in rows.iter().zip(square.chunks_exact_mut(words)) {
        stored.copy_from_slice(vector.words());
    }
}

/// The permutations bring the last vector above the first, and the first below the last.
#[inline(always)]
fn step<V: Vector, const VECTORS: usize>(rows: &mut [V; VECTORS], from_above: V, from_below: V) {
    let (first, last) = (across(rows[0]), across(rows[VECTORS - 1]));
    let (mut above, mut here) = (permuted(last, from_above), first);
    for_each_four::<VECTORS>(
        #[inline(always)]
        |top| {
            let (second, third) = (across(rows[top + 1]), across(rows[top + 2]));
            let (fourth, below) = match top + 4 < VECTORS {
                true => (across(rows[top + 3]), across(rows[top + 4])),
                false => (last, permuted(first, from_below)),
            };
            [rows[top], rows[top + 1]] = next_pair([rows[top], rows[top + 1]], [above, here, second, third]);
            [rows[top + 2], rows[top + 3]] =
                next_pair([rows[top + 2], rows[top + 3]], [second, third, fourth, below]);
            (above, here) = (fourth, below);
        },
    );
}

/// Advances the middle 32 of 64 rows by up to 16 generations, with a square in each word of a vector.
///
/// A generation needs one row fewer at each end than the one before.
#[inline(always)]
pub(crate) fn advance_inwards<V: Vector>(rows: &mut [V; 64], generations: usize) {
    for margin in (0..generations.min(16)).rev() {
        let rows = &mut rows[15 - margin..49 + margin];
        let (mut cells, mut above, mut here) = (rows[1], across(rows[0]), across(rows[1]));
        for pair in 0..16 + margin {
            let [upper, lower, below] = &mut rows[2 * pair + 1..][..3] else { unreachable!() };
            let (second, third) = (across(*lower), across(*below));
            [*upper, *lower] = next_pair([cells, *lower], [above, here, second, third]);
            (cells, above, here) = (*below, second, third);
        }
    }
}

/// Calls `work` with every fourth index as a constant.
#[inline(always)]
fn for_each_four<const VECTORS: usize>(mut work: impl FnMut(usize)) {
    seq!(FOUR in 0..8 {
        if const { FOUR < VECTORS / 4 } {
            work(FOUR << 2);
        }
    });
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
