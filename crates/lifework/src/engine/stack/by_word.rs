//! A grid in each word of a vector: slower for each grid than a lane is, but filled by a few.
//!
//! A word is 64 cells of a row. Each column of words is kept whole, between a copy of the row that is
//! seen above it and of that seen below. Cells must stay in their rows and columns across the edges.

use std::ops::Range;

use super::{Stack, Stacker};
use crate::Edges;
use crate::engine::Task;
use crate::kernel::{Isa, LineStep, Program, Vector, with_circuit};

pub(crate) struct ByWord<I> {
    isa: I,
    program: Program,
    height: usize,
    wraps: bool,
    columns: Vec<Column>,
}

/// A column of words. Past a dead edge, its neighbour is an empty one that follows the last.
struct Column {
    width: u32,
    west: usize,
    west_width: u32,
    east: usize,
}

impl Column {
    fn mask(&self) -> u64 {
        u64::MAX >> (64 - self.width)
    }
}

/// The kernel takes rows in fours.
fn stride(height: usize) -> usize {
    height.next_multiple_of(4) + 2
}

impl<I> ByWord<I> {
    #[inline(always)]
    fn column(&self, column: usize) -> Range<usize> {
        let start = column * stride(self.height) + 1;
        start..start + self.height
    }
}

impl<I: Isa> Stacker<I> for ByWord<I> {
    const SLOTS: usize = I::Vector::WORDS;

    fn new(isa: I, task: &Task, (width, height): (usize, usize)) -> Self {
        assert!(task.grid.is_straight());
        let (count, wraps) = (width.div_ceil(64), task.grid.edges() == Edges::Wrap);
        let around = count + usize::from(!wraps);
        let width_of = |column: usize| width.saturating_sub(64 * column).clamp(1, 64) as u32;
        let columns = (0..count).map(|column| {
            let (west, east) = ((column + around - 1) % around, (column + 1) % around);
            Column { width: width_of(column), west, west_width: width_of(west), east }
        });
        Self { isa, program: Program::new(&task.rule), height, wraps, columns: columns.collect() }
    }

    fn vectors((width, height): (usize, usize)) -> u128 {
        (width.div_ceil(64) as u128 + 1) * stride(height) as u128
    }

    fn step_nanoseconds((width, height): (usize, usize)) -> u128 {
        30 + 2 * width.div_ceil(64) as u128 * stride(height) as u128
    }

    #[inline(always)]
    fn isa(&self) -> I {
        self.isa
    }

    fn empty(&self) -> Stack<I::Vector> {
        Stack(vec![self.isa.zero(); (self.columns.len() + usize::from(!self.wraps)) * stride(self.height)])
    }

    #[inline(never)]
    fn step(&self, now: &mut Stack<I::Vector>, next: &mut Stack<I::Vector>) -> I::Vector {
        let (isa, height, stride) = (self.isa, self.height, stride(self.height));
        with_circuit!(&self.program, |circuit| isa.run(
            #[inline(always)]
            || {
                if self.wraps {
                    for column in now.0.chunks_exact_mut(stride) {
                        (column[0], column[height + 1]) = (column[height], column[1]);
                    }
                }
                let mut changes = isa.zero();
                for (index, column) in self.columns.iter().enumerate() {
                    let strip = |column: usize| &now.0[column * stride..][..stride];
                    let (west, own, east) = (strip(column.west), strip(index), strip(column.east));
                    let (rows, mask) = (&mut next.0[self.column(index)], isa.splat(column.mask()));
                    circuit.step_lines(
                        height.div_ceil(4),
                        #[inline(always)]
                        |y| {
                            let left = own[y].shift_up(1).or(west[y].shift_down(column.west_width - 1));
                            [left, own[y], own[y].shift_down(1).or(east[y].shift_up(column.width - 1))]
                        },
                        #[inline(always)]
                        |y, cells| {
                            if let Some(row) = rows.get_mut(y) {
                                changes = changes.or(row.xor(cells.and(mask)));
                                *row = cells.and(mask);
                            }
                        },
                    );
                }
                self.slots_of(changes)
            }
        ))
    }

    fn load<T>(
        &self,
        stack: &mut Stack<I::Vector>,
        grids: &[(usize, T)],
        word: impl Fn(&T, usize, usize) -> u64,
    ) {
        for (index, column) in self.columns.iter().enumerate() {
            for (y, cells) in stack.0[self.column(index)].iter_mut().enumerate() {
                for (slot, item) in grids {
                    cells.words_mut()[*slot] = word(item, index, y) & column.mask();
                }
            }
        }
    }

    fn unload(&self, stack: &Stack<I::Vector>, slot: usize) -> Vec<u64> {
        let row = |y: usize| self.spans().map(move |column| stack.0[column.start + y].words()[slot]);
        (0..self.height).flat_map(row).collect()
    }

    fn populations(&self, stack: &Stack<I::Vector>) -> Box<dyn Fn(usize) -> u64> {
        let mut counts = self.isa.zero();
        self.isa.run(
            #[inline(always)]
            || {
                for cells in self.spans().flat_map(|column| &stack.0[column]) {
                    for (count, word) in counts.words_mut().iter_mut().zip(cells.words()) {
                        *count += u64::from(word.count_ones());
                    }
                }
            },
        );
        Box::new(move |slot| counts.words()[slot])
    }

    #[inline(always)]
    fn spans(&self) -> impl Iterator<Item = Range<usize>> {
        (0..self.columns.len()).map(|column| self.column(column))
    }

    #[inline(always)]
    fn slots_of(&self, lanes: I::Vector) -> I::Vector {
        let slots = lanes.words().iter().rev().fold(0, |slots, &word| slots << 1 | u64::from(word != 0));
        self.isa.vector_of_words(|word| if word == 0 { slots } else { 0 })
    }

    #[inline(always)]
    fn lanes_of(&self, slots: I::Vector) -> I::Vector {
        self.isa.vector_of_words(|word| if slots.lane(word) { u64::MAX } else { 0 })
    }
}
