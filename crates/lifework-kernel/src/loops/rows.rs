//! The step over rows of vectors, in which a lane's neighbours are that lane of the vectors around.

use std::cell::Cell;

use super::life::{Sum, next_pair};
use crate::backend::Code;
use crate::isa::{Isa, Row, Vector};

/// Writes the next generation of the middle two `input` rows, less their ends, to `output`. Without
/// `code`, the rule is B3/S23.
///
/// All rows have one even length. An output row may be one of the input rows.
#[inline(always)]
pub(crate) fn step_two_rows<I: Isa>(
    isa: I,
    code: Option<&Code>,
    input: [Row<I::Vector>; 4],
    output: [Row<I::Vector>; 2],
) {
    match code {
        Some(code) => code.step_two_rows(isa, input, output),
        None => step_life(input, output),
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
    fn next_pair([a, b, c, d]: [Self; 4], y: usize) -> [V; 2] {
        next_pair([b.cells[y], c.cells[y]], [a.sums[y], b.sums[y], c.sums[y], d.sums[y]])
    }
}

/// Walks along the rows two columns at a time, with the sums of the last two kept in registers.
#[inline(always)]
fn step_life<V: Vector>(input: [Row<V>; 4], output: [Row<V>; 2]) {
    let length = input[0].len() / 2;
    let [a, b, c, d] =
        [twos(input[0], length), twos(input[1], length), twos(input[2], length), twos(input[3], length)];
    let [upper, lower] = [twos(&output[0][1..], length - 1), twos(&output[1][1..], length - 1)];
    let first = [&a[0], &b[0], &c[0], &d[0]];
    let mut behind = [Column::read(first, 0), Column::read(first, 1)];
    macro_rules! step {
        ($x:expr) => {
            let here = [&a[$x], &b[$x], &c[$x], &d[$x]];
            behind = step_block(behind, here, [&upper[$x - 1], &lower[$x - 1]]);
        };
    }
    let mut x = 1;
    // Two blocks a turn spare the moves that would bring the sums back to the same registers.
    while x + 1 < length {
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
    behind: [Column<V>; 2],
    here: [&[Cell<V>; 2]; 4],
    output: [&[Cell<V>; 2]; 2],
) -> [Column<V>; 2] {
    let ahead = [Column::read(here, 0), Column::read(here, 1)];
    let columns = [behind[0], behind[1], ahead[0], ahead[1]];
    let next = [Column::next_pair(columns, 0), Column::next_pair(columns, 1)];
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
