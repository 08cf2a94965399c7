//! The step over rows of vectors, in which a lane's neighbours are that lane of the vectors around.

use std::cell::Cell;

use crate::circuit::{Circuit, Network, Pair, Sum};
use crate::isa::Vector;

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

impl RowStep for &Network {
    #[inline(always)]
    fn step_two_rows<V: Vector>(self, input: [Row<V>; 4], output: [Row<V>; 2]) {
        let column = |x: usize| [input[0][x].get(), input[1][x].get(), input[2][x].get(), input[3][x].get()];
        let mut behind = [column(0), column(1)];
        for x in (1..input[0].len() / 2).map(|block| 2 * block) {
            let columns = [behind[0], behind[1], column(x), column(x + 1)];
            let next = self.next(&[
                around(&columns, 0, 0),
                around(&columns, 1, 0),
                around(&columns, 0, 1),
                around(&columns, 1, 1),
            ]);
            for (place, next) in next.into_iter().enumerate() {
                output[place / 2][x - 1 + place % 2].set(next);
            }
            behind = [columns[2], columns[3]];
        }
    }
}

/// The neighbourhood whose top left cell is at `x` and `y` of four columns.
#[inline(always)]
fn around<V: Vector>(columns: &[[V; 4]; 4], x: usize, y: usize) -> [V; 9] {
    let [a, b, c] = [columns[x], columns[x + 1], columns[x + 2]];
    [a[y], b[y], c[y], a[y + 1], b[y + 1], c[y + 1], a[y + 2], b[y + 2], c[y + 2]]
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
    if const { C::IS_SHORT } {
        while x + 1 < length {
            step!(x);
            step!(x + 1);
            x += 2;
        }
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
