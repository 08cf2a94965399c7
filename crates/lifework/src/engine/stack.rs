//! Many small grids at once, one in each lane of a vector.
//!
//! The vector at row y and column x holds cell (x, y) of every grid, so a step needs no shifts, and
//! any kind of edge is just a list of vectors to copy into the ring around the grids.

use std::cell::Cell;
use std::ops::Range;

use super::Task;
use crate::kernel::{Isa, Program, RowStep, Sum, Vector, transpose, with_circuit};
use crate::topology::first_line;

/// One generation of every grid, with the ring, and then two spare rows for a step to write in.
#[derive(Clone)]
pub(crate) struct Stack<V>(Vec<V>);

/// What the stacks of one finite grid and rule share.
pub(crate) struct Stacker<I> {
    pub isa: I,
    program: Program,
    width: usize,
    height: usize,
    /// The kernel takes rows and columns in twos, so both are padded to even numbers.
    stride: usize,
    /// Where each cell of the ring is, and where the cell is that is seen there.
    ring: Vec<(u32, u32)>,
}

/// The population of each lane, with a vector for each binary digit.
pub(crate) struct Populations<V>(Vec<V>);

impl<V: Vector> Populations<V> {
    pub fn of(&self, lane: usize) -> u64 {
        self.0.iter().rev().fold(0, |population, digit| 2 * population + u64::from(digit.lane(lane)))
    }
}

impl<I: Isa> Stacker<I> {
    pub fn new(isa: I, task: &Task, (width, height): (usize, usize)) -> Self {
        let (stride, left, top) =
            (width.next_multiple_of(2) + 2, first_line(width as u64), first_line(height as u64));
        let place = |x: i64, y: i64| ((y + 1) * stride as i64 + x + 1) as u32;
        let (columns, rows) = (width as i64, height as i64);
        let sides = (0..rows).flat_map(|y| [(-1, y), (columns, y)]);
        let ring = sides.chain((-1..=columns).flat_map(|x| [(x, -1), (x, rows)])).filter_map(|(x, y)| {
            let (seen_x, seen_y) = task.grid.locate(&(left + x).into(), &(top + y).into())?;
            Some((place(x, y), place(seen_x.to_i64()? - left, seen_y.to_i64()? - top)))
        });
        Self { isa, program: Program::new(&task.rule), width, height, stride, ring: ring.collect() }
    }

    /// The size of a stack, which is known before there is a stacker.
    pub fn bytes((width, height): (usize, usize)) -> u128 {
        (width as u128 + 3) * (height as u128 + 5) * size_of::<I::Vector>() as u128
    }

    pub fn empty(&self) -> Stack<I::Vector> {
        Stack(vec![self.isa.zero(); self.stride * (self.height.next_multiple_of(2) + 4)])
    }

    #[inline(always)]
    fn row(&self, y: usize) -> Range<usize> {
        let start = (y + 1) * self.stride + 1;
        start..start + self.width
    }

    /// Writes the generation after `now` over `next`, and returns the lanes in which that changed `next`.
    #[inline(never)]
    pub fn step(&self, now: &mut Stack<I::Vector>, next: &mut Stack<I::Vector>) -> I::Vector {
        let (isa, stride) = (self.isa, self.stride);
        let now = Cell::from_mut(&mut now.0[..]).as_slice_of_cells();
        let (upper, lower) = now[now.len() - 2 * stride..].split_at(stride);
        with_circuit!(&self.program, |circuit| isa.run(
            #[inline(always)]
            || {
                for &(place, seen) in &self.ring {
                    now[place as usize].set(now[seen as usize].get());
                }
                let mut changes = [isa.zero(); 2];
                for y in (0..self.height.div_ceil(2)).map(|pair| 2 * pair) {
                    let row = |row: usize| &now[(y + row) * stride..][..stride];
                    circuit.step_two_rows([row(0), row(1), row(2), row(3)], [upper, lower]);
                    replace(&mut next.0[self.row(y)], &upper[1..], &mut changes);
                    if y + 1 < self.height {
                        replace(&mut next.0[self.row(y + 1)], &lower[1..], &mut changes);
                    }
                }
                changes[0].or(changes[1])
            }
        ))
    }

    /// The lanes in which two stacks differ.
    pub fn differences(&self, one: &Stack<I::Vector>, other: &Stack<I::Vector>) -> I::Vector {
        self.isa.run(
            #[inline(always)]
            || {
                let mut changes = self.isa.zero();
                for y in 0..self.height {
                    for (one, other) in one.0[self.row(y)].iter().zip(&other.0[self.row(y)]) {
                        changes = changes.or(one.xor(*other));
                    }
                }
                changes
            },
        )
    }

    /// The lanes that differ from their partners in the other half of the vector.
    pub fn differences_between_halves(&self, stack: &Stack<I::Vector>) -> I::Vector {
        self.isa.run(
            #[inline(always)]
            || {
                let (words, mut changes) = (I::Vector::WORDS, self.isa.zero());
                let swapped = self.isa.permutation(|word| (word + words / 2) % words);
                for y in 0..self.height {
                    for cells in &stack.0[self.row(y)] {
                        changes = changes.or(cells.xor(cells.permute(swapped)));
                    }
                }
                changes
            },
        )
    }

    pub fn copy_lanes(&self, lanes: I::Vector, from: &Stack<I::Vector>, to: &mut Stack<I::Vector>) {
        self.isa.run(
            #[inline(always)]
            || {
                for (from, to) in from.0.iter().zip(&mut to.0) {
                    *to = lanes.select(*from, *to);
                }
            },
        );
    }

    /// Fills some lanes. `word(item, column, y)` is the 64 cells from (64 * column, y) of that item's grid.
    pub fn load<T>(
        &self,
        stack: &mut Stack<I::Vector>,
        grids: &[(usize, T)],
        word: impl Fn(&T, usize, usize) -> u64,
    ) {
        let isa = self.isa;
        let lanes = isa.lanes(grids.iter().map(|&(lane, _)| lane));
        isa.run(
            #[inline(always)]
            || {
                for y in 0..self.height {
                    for (column, cells) in stack.0[self.row(y)].chunks_mut(64).enumerate() {
                        let mut tile = [isa.zero(); 64];
                        for (lane, item) in grids {
                            tile[lane % 64].words_mut()[lane / 64] = word(item, column, y);
                        }
                        transpose(isa, &mut tile);
                        for (cell, loaded) in cells.iter_mut().zip(&tile) {
                            *cell = lanes.select(*loaded, *cell);
                        }
                    }
                }
            },
        );
    }

    /// One lane's grid: for each row, the words that [`load`](Self::load) takes.
    pub fn unload(&self, stack: &Stack<I::Vector>, lane: usize) -> Vec<u64> {
        let word = |cells: &[I::Vector]| {
            cells.iter().rev().fold(0, |word, cell| word << 1 | u64::from(cell.lane(lane)))
        };
        (0..self.height).flat_map(|y| stack.0[self.row(y)].chunks(64).map(word)).collect()
    }

    /// Adds the cells two at a time to a running digit, and then their carries likewise.
    pub fn populations(&self, stack: &Stack<I::Vector>) -> Populations<I::Vector> {
        let mut terms = Vec::with_capacity(self.width * self.height + 1);
        (0..self.height).for_each(|y| terms.extend_from_slice(&stack.0[self.row(y)]));
        let mut digits = vec![self.isa.zero(); terms.len().ilog2() as usize + 1];
        self.isa.run(
            #[inline(always)]
            || {
                for digit in &mut digits {
                    let (pairs, mut ones) = (terms.len().div_ceil(2), self.isa.zero());
                    terms.resize(2 * pairs, ones);
                    for pair in 0..pairs {
                        Sum { ones, twos: terms[pair] } = Sum::of(ones, terms[2 * pair], terms[2 * pair + 1]);
                    }
                    terms.truncate(pairs);
                    *digit = ones;
                }
            },
        );
        Populations(digits)
    }
}

/// Notes the changes in two vectors by turns, so that no gate waits for the one before.
#[inline(always)]
fn replace<V: Vector>(row: &mut [V], fresh: &[Cell<V>], changes: &mut [V; 2]) {
    let ((fresh_pairs, fresh_last), (pairs, last)) =
        (fresh[..row.len()].as_chunks::<2>(), row.as_chunks_mut::<2>());
    for ([one, other], fresh) in pairs.iter_mut().zip(fresh_pairs) {
        changes[0] = changes[0].or(swap(one, &fresh[0]));
        changes[1] = changes[1].or(swap(other, &fresh[1]));
    }
    if let ([cell], [fresh]) = (last, fresh_last) {
        changes[0] = changes[0].or(swap(cell, fresh));
    }
}

/// Returns the lanes that changed.
#[inline(always)]
fn swap<V: Vector>(cell: &mut V, fresh: &Cell<V>) -> V {
    let fresh = fresh.get();
    fresh.xor(std::mem::replace(cell, fresh))
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::cells::Cells;
    use crate::engine::tests::{by_reference, soup};
    use crate::kernel::{Simd, with_isa};
    use crate::random::Noise;
    use crate::testing::{any_finite_grid, any_rule, seeded};

    fn check<I: Isa>(isa: I, task: &Task, seed: u64) {
        let (width, height) = task.grid.size().unwrap();
        let stacker = Stacker::new(isa, task, (width as usize, height as usize));
        let grids = [0, 63, 64, I::Vector::LANES - 1].map(|lane| (lane, seed ^ lane as u64));
        let (mut even, mut odd) = (stacker.empty(), stacker.empty());
        stacker
            .load(&mut even, &grids, |&seed, x, y| Noise::new(0.4, seed).unwrap().word(x as u64, y as u64));
        stacker.step(&mut even, &mut odd);
        stacker.step(&mut odd, &mut even);
        for (lane, seed) in grids {
            let (words, expected) =
                (stacker.unload(&even, lane), by_reference(&soup(width, height, 0.4, seed), task, 2));
            let cells = Cells::from_words(width as usize, height as usize, |x, y| {
                words[y * width.div_ceil(64) as usize + x]
            });
            assert_eq!(
                cells.translated(&first_line(width).into(), &first_line(height).into()).to_list(),
                expected.to_list()
            );
            assert_eq!(expected.population(), stacker.populations(&even).of(lane));
        }
    }

    proptest! {
        #![proptest_config(seeded(40))]

        #[test]
        fn each_lane_equals_the_reference(rule in any_rule(), grid in prop_oneof![any_finite_grid(6), any_finite_grid(70)], seed: u64) {
            let task = Task { rule, grid, ..Task::default() };
            for simd in Simd::available() {
                with_isa!(simd, |isa| check(isa, &task, seed)).unwrap();
            }
        }
    }
}
