//! A grid in each lane of a vector.
//!
//! The vector at row y and column x holds cell (x, y) of every grid, so a step needs no shifts, and
//! any kind of edge is just a list of vectors to copy into the ring around the grids.

use std::cell::Cell;
use std::ops::Range;

use super::packer::Packer;
use super::slots::Slots;
use crate::Boundary;
use crate::backend::{Code, Program};
use crate::isa::{Isa, Vector, transpose};
use crate::loops::{Sum, step_two_rows};

/// A generation holds the grids with the ring, and then two spare rows for a step to write in.
pub(super) struct ByLane<I> {
    isa: I,
    program: Program,
    width: usize,
    height: usize,
    /// The kernel takes rows and columns in twos, so both are padded to even numbers.
    stride: usize,
    /// Where each cell of the ring is, and where the cell is that is seen there.
    ring: Vec<(u32, u32)>,
}

impl<I> ByLane<I> {
    pub fn new(isa: I, program: Program, (width, height): (usize, usize), boundary: Boundary) -> Self {
        let (stride, columns, rows) = (width.next_multiple_of(2) + 2, width as i64, height as i64);
        let place = |(x, y): (i64, i64)| ((y + 1) * stride as i64 + x + 1) as u32;
        let sides = (0..rows).flat_map(|y| [(-1, y), (columns, y)]);
        let ring = sides.chain((-1..=columns).flat_map(|x| [(x, -1), (x, rows)]));
        let ring = ring.filter_map(|(x, y)| Some((place((x, y)), place(boundary(x, y)?)))).collect();
        Self { isa, program, width, height, stride, ring }
    }

    #[inline(always)]
    fn row(&self, y: usize) -> Range<usize> {
        let start = (y + 1) * self.stride + 1;
        start..start + self.width
    }
}

impl<I: Isa> ByLane<I> {
    #[inline(always)]
    fn step_with(&self, code: Option<&Code>, now: &mut [I::Vector], next: &mut [I::Vector]) -> Slots {
        let (isa, stride) = (self.isa, self.stride);
        let now = Cell::from_mut(now).as_slice_of_cells();
        let (upper, lower) = now[now.len() - 2 * stride..].split_at(stride);
        for &(place, seen) in &self.ring {
            now[place as usize].set(now[seen as usize].get());
        }
        let mut changes = [isa.zero(); 2];
        for y in (0..self.height.div_ceil(2)).map(|pair| 2 * pair) {
            let row = |row: usize| &now[(y + row) * stride..][..stride];
            step_two_rows(isa, code, [row(0), row(1), row(2), row(3)], [upper, lower]);
            replace(&mut next[self.row(y)], &upper[1..], &mut changes);
            if y + 1 < self.height {
                replace(&mut next[self.row(y + 1)], &lower[1..], &mut changes);
            }
        }
        self.slots_of(changes[0].or(changes[1]))
    }
}

impl<I: Isa> Packer for ByLane<I> {
    type Isa = I;

    const SLOTS: usize = I::Vector::LANES;

    #[inline(always)]
    fn isa(&self) -> I {
        self.isa
    }

    fn size(&self) -> (usize, usize) {
        (self.width, self.height)
    }

    fn length(&self) -> usize {
        self.stride * (self.height.next_multiple_of(2) + 4)
    }

    #[inline(never)]
    fn step(&self, now: &mut [I::Vector], next: &mut [I::Vector]) -> Slots {
        // Each kind of rule has its own copy of the loop, since a call in it would empty the registers.
        match self.program.code(now.len()) {
            None => self.isa.run(
                #[inline(always)]
                || self.step_with(None, now, next),
            ),
            Some(code) => self.isa.run(
                #[inline(always)]
                || self.step_with(Some(code), now, next),
            ),
        }
    }

    fn load(&self, grids: &mut [I::Vector], slots: &[usize], words: impl Fn(usize, usize, usize) -> u64) {
        let isa = self.isa;
        let lanes = self.lanes_of(slots.iter().copied().collect());
        isa.run(
            #[inline(always)]
            || {
                for y in 0..self.height {
                    for (column, cells) in grids[self.row(y)].chunks_mut(64).enumerate() {
                        let mut tile = [isa.zero(); 64];
                        for (index, lane) in slots.iter().enumerate() {
                            tile[lane % 64].words_mut()[lane / 64] = words(index, column, y);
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

    fn unload(&self, grids: &[I::Vector], lane: usize, visit: impl FnMut(u64)) {
        let word = |cells: &[I::Vector]| {
            cells.iter().rev().fold(0, |word, cell| word << 1 | u64::from(cell.lane(lane)))
        };
        (0..self.height).flat_map(|y| grids[self.row(y)].chunks(64).map(word)).for_each(visit);
    }

    /// Adds the cells two at a time to a running digit, and then their carries likewise.
    fn populations(&self, grids: &[I::Vector]) -> Box<dyn Fn(usize) -> u64> {
        let mut terms = Vec::with_capacity(self.width * self.height + 1);
        (0..self.height).for_each(|y| terms.extend_from_slice(&grids[self.row(y)]));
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
        Box::new(move |lane| digits.iter().rev().fold(0, |sum, digit| 2 * sum + u64::from(digit.lane(lane))))
    }

    #[inline(always)]
    fn spans(&self) -> impl Iterator<Item = Range<usize>> {
        (0..self.height).map(|y| self.row(y))
    }

    #[inline(always)]
    fn slots_of(&self, lanes: I::Vector) -> Slots {
        let mut slots = Slots::default();
        slots.0[..I::Vector::WORDS].copy_from_slice(lanes.words());
        slots
    }

    #[inline(always)]
    fn lanes_of(&self, slots: Slots) -> I::Vector {
        self.isa.vector_of_words(|word| slots.0[word])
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
