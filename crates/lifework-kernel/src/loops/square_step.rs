//! The step over 64 rows that stay in registers for many generations.
//!
//! Here a word is a row, so left and right neighbours take a shift. Rows are interleaved over the
//! vectors, so that the rows above and below are simply the vectors before and after.

use seq_macro::seq;

use crate::circuit::{Circuit, Network, Pair, Sum};
use crate::isa::{Isa, Vector};

/// The length of an array cannot depend on a type, so each width has its own call.
#[inline(always)]
pub(super) fn advance_rows<I: Isa>(
    isa: I,
    circuit: impl SquareStep,
    square: &mut [u64; 64],
    generations: u32,
) {
    if const { I::Vector::WORDS == 8 } {
        advance::<I, 8>(isa, circuit, square, generations);
    } else if const { I::Vector::WORDS == 4 } {
        advance::<I, 16>(isa, circuit, square, generations);
    } else {
        advance::<I, 32>(isa, circuit, square, generations);
    }
}

#[inline(always)]
fn advance<I: Isa, const VECTORS: usize>(
    isa: I,
    circuit: impl SquareStep,
    square: &mut [u64; 64],
    generations: u32,
) {
    let words = I::Vector::WORDS;
    let from_above = isa.permutation(|word| (word + words - 1) % words);
    let from_below = isa.permutation(|word| (word + 1) % words);
    let mut rows = [isa.zero(); VECTORS];
    for (vector, stored) in rows.iter_mut().zip(square.chunks_exact(words)) {
        vector.words_mut().copy_from_slice(stored);
    }
    for _ in 0..generations {
        circuit.step(&mut rows, from_above, from_below);
    }
    for (vector, stored) in rows.iter().zip(square.chunks_exact_mut(words)) {
        stored.copy_from_slice(vector.words());
    }
}

/// A compiled rule, at work on a square.
pub(super) trait SquareStep: Copy {
    /// The permutations bring the last vector above the first, and the first below the last.
    fn step<V: Vector, const VECTORS: usize>(self, rows: &mut [V; VECTORS], from_above: V, from_below: V);
}

impl<C: Circuit> SquareStep for C {
    #[inline(always)]
    fn step<V: Vector, const VECTORS: usize>(self, rows: &mut [V; VECTORS], from_above: V, from_below: V) {
        let (first, last) = (across(rows[0]), across(rows[VECTORS - 1]));
        let (mut above, mut here) = (permuted(last, from_above), first);
        for_each_four::<C, VECTORS>(
            #[inline(always)]
            |top| {
                let (second, third) = (across(rows[top + 1]), across(rows[top + 2]));
                let (fourth, below) = match top + 4 < VECTORS {
                    true => (across(rows[top + 3]), across(rows[top + 4])),
                    false => (last, permuted(first, from_below)),
                };
                let next = self.next([
                    Pair { cells: [rows[top], rows[top + 1]], sums: [above, here, second, third] },
                    Pair { cells: [rows[top + 2], rows[top + 3]], sums: [second, third, fourth, below] },
                ]);
                [[rows[top], rows[top + 1]], [rows[top + 2], rows[top + 3]]] = next;
                (above, here) = (fourth, below);
            },
        );
    }
}

/// Calls `work` with every fourth index, unrolled if the circuit is short.
#[inline(always)]
fn for_each_four<C: Circuit, const VECTORS: usize>(mut work: impl FnMut(usize)) {
    if const { C::IS_SHORT } {
        seq!(FOUR in 0..8 {
            if const { FOUR < VECTORS / 4 } {
                work(FOUR << 2);
            }
        });
    } else {
        for four in 0..VECTORS / 4 {
            work(4 * four);
        }
    }
}

impl SquareStep for &Network {
    #[inline(always)]
    fn step<V: Vector, const VECTORS: usize>(self, rows: &mut [V; VECTORS], from_above: V, from_below: V) {
        let (mut above, under_last) = (rows[VECTORS - 1].permute(from_above), rows[0].permute(from_below));
        for top in (0..VECTORS / 4).map(|four| 4 * four) {
            let (a, b, c, d) = (rows[top], rows[top + 1], rows[top + 2], rows[top + 3]);
            let below = if top + 4 < VECTORS { rows[top + 4] } else { under_last };
            let next =
                self.next(&[around(above, a, b), around(a, b, c), around(b, c, d), around(c, d, below)]);
            rows[top..top + 4].copy_from_slice(&next);
            above = d;
        }
    }
}

/// The neighbourhoods of the cells of the middle rows.
#[inline(always)]
#[rustfmt::skip]
fn around<V: Vector>(above: V, middle: V, below: V) -> [V; 9] {
    [
        above.shift_up(1), above, above.shift_down(1),
        middle.shift_up(1), middle, middle.shift_down(1),
        below.shift_up(1), below, below.shift_down(1),
    ]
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
