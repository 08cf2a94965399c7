//! The step over a square of 64x64 cells that stays in registers for many generations.
//!
//! Here a word is a row, so left and right neighbours take a shift. Rows are dealt out to the
//! vectors like cards, so that the rows above and below are simply the vectors before and after.

use seq_macro::seq;

use super::circuit::{Circuit, Pair, Sum};
use super::network::Network;
use super::{Isa, Program, Schedule, Vector, with_circuit};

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

    /// Calls `work` with each vector's index as a constant. The compiler would unroll only eight.
    #[inline(always)]
    pub fn for_each_index<I: Isa>(mut work: impl FnMut(usize)) {
        seq!(INDEX in 0..32 {
            if const { INDEX < Self::vectors::<I>() } {
                work(INDEX);
            }
        });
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
    pub fn row_mut<I: Isa>(&mut self, row: usize) -> &mut u64 {
        &mut self.0[place_of_row::<I::Vector>(row)]
    }

    /// Of some columns and rows, each given as a set of bits, those that have a live cell in the others.
    #[inline(always)]
    pub fn live_lines<I: Isa>(&self, [columns, rows]: [u64; 2]) -> [u64; 2] {
        let row_bits = const {
            let (mut bits, mut row) = ([0; 64], 0);
            while row < 64 {
                (bits[place_of_row::<I::Vector>(row)], row) = (1u64 << row, row + 1);
            }
            bits
        };
        let (mut live_columns, mut live_rows) = (0, 0);
        for (&cells, bit) in self.0.iter().zip(&row_bits) {
            let cells = if rows & bit == 0 { 0 } else { cells & columns };
            live_columns |= cells;
            live_rows |= if cells == 0 { 0 } else { *bit };
        }
        [live_columns, live_rows]
    }

    /// Brings to life the cells that are alive in `other`.
    #[inline(always)]
    pub fn include(&mut self, other: &Self) {
        self.0.iter_mut().zip(&other.0).for_each(|(row, other)| *row |= other);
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
    pub fn advance<I: Isa>(&mut self, isa: I, schedule: &Schedule, generations: u32) {
        Self::advance_some(std::slice::from_mut(self), 1, isa, schedule, generations);
    }

    /// Like [`advance`](Self::advance), but under B3/S23 the cells need not leave the caller's registers.
    /// The caller is inside [`Isa::run`].
    #[inline(always)]
    pub fn advanced<I: Isa>(self, isa: I, schedule: &Schedule, generations: u32) -> Self {
        if let (&Program::Life(life), false) = (schedule.program(0), schedule.alternates()) {
            let mut held = self;
            advance_by_width(isa, life, &mut held, generations);
            return held;
        }
        let mut stored = self;
        stored.advance(isa, schedule, generations);
        stored
    }

    /// Advances the cells, and after each generation kills those that are not `inside`.
    pub fn advance_inside<I: Isa>(&mut self, inside: &Self, isa: I, schedule: &Schedule, generations: u32) {
        for generation in 0..generations {
            run(std::slice::from_mut(self), 1, isa, schedule.program(generation), 1);
            self.intersect(inside);
        }
    }

    /// Advances the squares whose bits are set in `chosen`, which is faster than one at a time.
    #[inline]
    pub fn advance_some<I: Isa>(
        squares: &mut [Self],
        chosen: u64,
        isa: I,
        schedule: &Schedule,
        generations: u32,
    ) {
        match schedule.alternates() {
            false => run(squares, chosen, isa, schedule.program(0), generations),
            true => (0..generations)
                .for_each(|generation| run(squares, chosen, isa, schedule.program(generation), 1)),
        }
    }
}

#[inline(never)]
fn run<I: Isa>(squares: &mut [Square], mut chosen: u64, isa: I, program: &Program, generations: u32) {
    with_circuit!(program, |circuit| isa.run(
        #[inline(always)]
        move || while chosen != 0 {
            let square = &mut squares[chosen.trailing_zeros() as usize];
            chosen &= chosen - 1;
            advance_by_width(isa, circuit, square, generations);
        }
    ));
}

/// The length of an array cannot depend on a type, so each width has its own call.
#[inline(always)]
fn advance_by_width<I: Isa>(isa: I, circuit: impl SquareStep, square: &mut Square, generations: u32) {
    match I::Vector::WORDS {
        8 => advance::<I, 8>(isa, circuit, square, generations),
        4 => advance::<I, 16>(isa, circuit, square, generations),
        _ => advance::<I, 32>(isa, circuit, square, generations),
    }
}

#[inline(always)]
fn advance<I: Isa, const VECTORS: usize>(
    isa: I,
    circuit: impl SquareStep,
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
        circuit.step(&mut rows, from_above, from_below);
    }
    for (vector, stored) in rows.iter().zip(square.0.chunks_exact_mut(words)) {
        stored.copy_from_slice(vector.words());
    }
}

/// A compiled rule, at work on a square.
trait SquareStep: Copy {
    /// The permutations bring the last vector above the first, and the first below the last.
    fn step<V: Vector, const VECTORS: usize>(self, rows: &mut [V; VECTORS], from_above: V, from_below: V);
}

impl<C: Circuit> SquareStep for C {
    #[inline(always)]
    fn step<V: Vector, const VECTORS: usize>(self, rows: &mut [V; VECTORS], from_above: V, from_below: V) {
        let (first, last) = (across(rows[0]), across(rows[VECTORS - 1]));
        let (mut above, mut here) = (permuted(last, from_above), first);
        for_each_four::<VECTORS>(
            C::IS_SHORT,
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

/// Calls `work` with every fourth index.
#[inline(always)]
fn for_each_four<const VECTORS: usize>(unrolled: bool, mut work: impl FnMut(usize)) {
    if unrolled {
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

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::Rule;
    use crate::kernel::{Simd, with_isa};
    use crate::testing::{any_rule, seeded};

    /// Puts each neighbourhood on each of the four rows that a circuit takes together.
    fn check_every_neighbourhood<I: Isa>(isa: I, rule: &Rule) {
        let schedule = Schedule::new([rule.clone(), rule.clone()]);
        for (top, half) in (0..4).flat_map(|top| [(top, 0..256), (top, 256..512)]) {
            let corner = |cells: usize| (cells % 16 * 3, top + cells % 256 / 16 * 3);
            let mut square = Square::EMPTY;
            for (cells, place) in half.clone().flat_map(|cells| (0..9).map(move |place| (cells, place))) {
                let (x, y) = corner(cells);
                square.0[place_of_row::<I::Vector>(y + place / 3)] |=
                    (cells as u64 >> (8 - place) & 1) << (x + place % 3);
            }
            square.advance(isa, &schedule, 1);
            for (cells, (x, y)) in half.map(|cells| (cells, corner(cells))) {
                assert_eq!(square.row::<I>(y + 1) >> (x + 1) & 1 == 1, rule.next(cells), "{cells:o}");
            }
        }
    }

    proptest! {
        #![proptest_config(seeded(200))]

        #[test]
        fn the_gates_equal_the_rule_for_every_neighbourhood(rule in any_rule()) {
            for simd in Simd::available() {
                with_isa!(simd, |isa| check_every_neighbourhood(isa, &rule)).unwrap();
            }
        }
    }
}
