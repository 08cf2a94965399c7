//! A grid in each word of a vector.
//!
//! A word is 64 cells of a row. Each column of words is kept whole, between a copy of the row that is
//! seen above it and of that seen below. Cells must stay in their rows and columns across the edges.

use std::ops::Range;

use super::packed_rows::PackedRows;
use super::packer::Packer;
use super::slots::Slots;
use crate::backend::Program;
use crate::isa::{Isa, Vector};
use crate::loops::step_lines;

pub(super) struct ByWord<I> {
    isa: I,
    program: Program,
    width: usize,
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

/// The kernel takes rows in twos.
pub(super) fn stride(height: usize) -> usize {
    height.next_multiple_of(2) + 2
}

impl<I> ByWord<I> {
    pub fn new(isa: I, program: Program, (width, height): (usize, usize), wraps: bool) -> Self {
        let count = width.div_ceil(64);
        let around = count + usize::from(!wraps);
        let width_of = |column: usize| width.saturating_sub(64 * column).clamp(1, 64) as u32;
        let columns = (0..count).map(|column| {
            let (west, east) = ((column + around - 1) % around, (column + 1) % around);
            Column { width: width_of(column), west, west_width: width_of(west), east }
        });
        Self { isa, program, width, height, wraps, columns: columns.collect() }
    }

    #[inline(always)]
    fn column(&self, column: usize) -> Range<usize> {
        let start = column * stride(self.height) + 1;
        start..start + self.height
    }
}

impl<I: Isa> Packer for ByWord<I> {
    type Isa = I;

    const SLOTS: usize = I::Vector::WORDS;

    #[inline(always)]
    fn isa(&self) -> I {
        self.isa
    }

    fn size(&self) -> (usize, usize) {
        (self.width, self.height)
    }

    fn length(&self) -> usize {
        (self.columns.len() + usize::from(!self.wraps)) * stride(self.height)
    }

    #[inline(never)]
    fn step(&self, now: &mut [I::Vector], next: &mut [I::Vector]) -> Slots {
        let (isa, height, stride) = (self.isa, self.height, stride(self.height));
        isa.run(
            #[inline(always)]
            || {
                if self.wraps {
                    for column in now.chunks_exact_mut(stride) {
                        (column[0], column[height + 1]) = (column[height], column[1]);
                    }
                }
                let mut changes = isa.zero();
                for (index, column) in self.columns.iter().enumerate() {
                    let strip = |column: usize| &now[column * stride..][..stride];
                    let (west, own, east) = (strip(column.west), strip(index), strip(column.east));
                    let (rows, mask) = (&mut next[self.column(index)], isa.splat(column.mask()));
                    step_lines(
                        isa,
                        &self.program,
                        stride - 2,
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
            },
        )
    }

    fn load(&self, grids: &mut [I::Vector], slots: &[usize], words: impl Fn(usize, usize, usize) -> u64) {
        for (index, column) in self.columns.iter().enumerate() {
            let (rows, mask) = (&mut grids[self.column(index)], column.mask());
            for (grid, &slot) in slots.iter().enumerate() {
                for (y, cells) in rows.iter_mut().enumerate() {
                    cells.words_mut()[slot % Self::SLOTS] = words(grid, index, y) & mask;
                }
            }
        }
    }

    #[inline(always)]
    fn unload(&self, grids: &[I::Vector], slot: usize, mut visit: impl FnMut(u64)) {
        for y in 0..self.height {
            for column in self.spans() {
                visit(grids[column.start + y].words()[slot % Self::SLOTS]);
            }
        }
    }

    #[inline(always)]
    fn unload_rows(&self, grids: &[I::Vector], slot: usize, rows: &mut PackedRows) {
        // The loop over columns would take longer than a narrow grid's step.
        match self.columns.len() {
            1 => rows.extend(&grids[self.column(0)], |cells| cells.words()[slot % Self::SLOTS]),
            _ => self.unload(grids, slot, |word| rows.push(word)),
        }
    }

    fn populations(&self, grids: &[I::Vector]) -> Box<dyn Fn(usize) -> u64> {
        let mut counts = self.isa.zero();
        self.isa.run(
            #[inline(always)]
            || {
                for cells in self.spans().flat_map(|column| &grids[column]) {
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
    fn slots_of(&self, lanes: I::Vector) -> Slots {
        let slots = lanes.words().iter().rev().fold(0, |slots, &word| slots << 1 | u64::from(word != 0));
        Slots([slots, 0, 0, 0, 0, 0, 0, 0])
    }

    #[inline(always)]
    fn lanes_of(&self, slots: Slots) -> I::Vector {
        self.isa.vector_of_words(|word| if slots.contains(word) { u64::MAX } else { 0 })
    }
}
