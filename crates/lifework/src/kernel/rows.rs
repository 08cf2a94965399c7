//! The step over rows of vectors, in which a lane's neighbours are that lane of the vectors around.

use std::cell::Cell;

use super::Vector;
use super::circuit::{Circuit, Pair, Sum};

/// Shared and mutable, because a step writes over the rows that it reads.
pub(crate) type Row<'a, V> = &'a [Cell<V>];

/// A compiled rule, at work on rows.
pub(crate) trait RowStep: Copy {
    /// Writes the next generation of the middle two `input` rows, less their ends, to `output`.
    ///
    /// All rows have one even length. An output row may be one of the input rows.
    fn step_two_rows<V: Vector>(self, input: [Row<V>; 4], output: [Row<V>; 2]);
}

impl<C: Circuit> RowStep for C {
    #[inline(always)]
    fn step_two_rows<V: Vector>(self, input: [Row<V>; 4], output: [Row<V>; 2]) {
        step_by_sums(self, input, output);
    }
}

/// The two middle cells of a column of four, each with the sum of the three around it.
#[derive(Clone, Copy)]
struct Column<V> {
    cells: [V; 2],
    sums: [Sum<V>; 2],
}

impl<V: Vector> Column<V> {
    #[inline(always)]
    fn read([a, b, c, d]: [&[Cell<V>; 2]; 4], x: usize) -> Self {
        let (a, b, c, d) = (a[x].get(), b[x].get(), c[x].get(), d[x].get());
        Self { cells: [b, c], sums: [Sum::of(a, b, c), Sum::of(d, b, c)] }
    }

    #[inline(always)]
    fn pair([a, b, c, d]: [Self; 4], y: usize) -> Pair<V> {
        Pair { cells: [b.cells[y], c.cells[y]], sums: [a.sums[y], b.sums[y], c.sums[y], d.sums[y]] }
    }
}

/// Walks along the rows two columns at a time, with the sums of the last two kept in registers.
#[inline(always)]
fn step_by_sums<V: Vector, C: Circuit>(circuit: C, input: [Row<V>; 4], output: [Row<V>; 2]) {
    let length = input[0].len() / 2;
    let [a, b, c, d] =
        [twos(input[0], length), twos(input[1], length), twos(input[2], length), twos(input[3], length)];
    let [upper, lower] = [twos(&output[0][1..], length - 1), twos(&output[1][1..], length - 1)];
    let first = [&a[0], &b[0], &c[0], &d[0]];
    let mut behind = [Column::read(first, 0), Column::read(first, 1)];
    macro_rules! step {
        ($x:expr) => {
            let here = [&a[$x], &b[$x], &c[$x], &d[$x]];
            behind = step_block(circuit, behind, here, [&upper[$x - 1], &lower[$x - 1]]);
        };
    }
    let mut x = 1;
    // Two blocks a turn spare the moves that would bring the sums back to the same registers.
    while C::IS_SHORT && x + 1 < length {
        step!(x);
        step!(x + 1);
        x += 2;
    }
    while x < length {
        step!(x);
        x += 1;
    }
}

/// Finishes the last column `behind` and the first of the two `here`, and returns those two.
#[inline(always)]
fn step_block<V: Vector>(
    circuit: impl Circuit,
    behind: [Column<V>; 2],
    here: [&[Cell<V>; 2]; 4],
    output: [&[Cell<V>; 2]; 2],
) -> [Column<V>; 2] {
    let ahead = [Column::read(here, 0), Column::read(here, 1)];
    let columns = [behind[0], behind[1], ahead[0], ahead[1]];
    let next = circuit.next([Column::pair(columns, 0), Column::pair(columns, 1)]);
    for y in [0, 1] {
        output[y][0].set(next[y][0]);
        output[y][1].set(next[y][1]);
    }
    ahead
}

#[inline(always)]
fn twos<V>(row: Row<'_, V>, length: usize) -> &[[Cell<V>; 2]] {
    &row.as_chunks().0[..length]
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::Rule;
    use crate::kernel::{Isa, Program, Simd, with_circuit, with_isa};
    use crate::testing::{any_rule, seeded};

    /// Puts each neighbourhood around each of the four cells of a 4x4 patch's middle.
    fn check_every_neighbourhood<I: Isa>(isa: I, rule: &Rule) {
        let (program, lanes) = (Program::new(rule), I::Vector::LANES);
        for (left, top, first) in
            (0..4).flat_map(|at| (0..512).step_by(lanes).map(move |n| (at % 2, at / 2, n)))
        {
            let patch = vec![Cell::new(isa.splat(0x9e37_79b9_7f4a_7c15)); 16];
            for place in 0..9 {
                let cells = isa.mask(|lane| (first + lane) >> (8 - place) & 1 == 1);
                patch[4 * (top + place / 3) + left + place % 3].set(cells);
            }
            let rows = [0, 4, 8, 12].map(|start| &patch[start..start + 4]);
            with_circuit!(&program, |circuit| circuit.step_two_rows(rows, [rows[0], rows[1]]));
            let expected = isa.mask(|lane| rule.next(first + lane));
            assert_eq!(rows[top][left + 1].get().words(), expected.words());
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
