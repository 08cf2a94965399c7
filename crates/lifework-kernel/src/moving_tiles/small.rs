//! Looking up windows whose live cells fit in 5x5, as most do once a soup has sent out its gliders.

use std::hint::select_unpredictable;
use std::sync::atomic::Ordering::Relaxed;

use super::page::{Job, MIDDLE, PAGE, Page};
use super::step::{ENTRIES, Step};
use super::window::{facing, offsets, split};
use crate::isa::Isa;
use crate::square::{Square, place_of_row};
use crate::{bits, ones};

pub(super) const SIDE: usize = 5;
/// An entry has its key in the low bits: the cells, the generations and the schedule's turn.
const KEY_BITS: usize = SIDE * SIDE + 4;
/// A result's corner is counted from this far above and to the left of the pattern's.
const REACH: usize = 6;
/// Stands for a result that does not fit.
const TOO_LARGE: u64 = u64::MAX >> KEY_BITS;

/// Some rows as 25 bits, with the column and row of their corner, if they fit.
#[inline(always)]
fn packed(rows: [u64; SIDE]) -> Option<(u64, usize, usize)> {
    let columns = rows.iter().fold(0, |all, row| all | row);
    let left = columns.trailing_zeros() as usize % 64;
    let cells = rows.iter().rev().fold(0, |cells, row| cells << SIDE | row >> left);
    let top = cells.trailing_zeros() as usize % 64 / SIDE;
    (columns >> left >> SIDE == 0).then_some((cells >> (top * SIDE), left, top))
}

#[inline(always)]
fn row_of(cells: u64, row: usize) -> u64 {
    cells >> (row.min(SIDE) * SIDE) & bits(0..SIDE)
}

impl Step<'_> {
    /// Visits a tile if its window is small enough, and says whether it was.
    #[inline(always)]
    pub(super) fn visit_small<I: Isa, const PHASE: usize>(
        &self,
        isa: I,
        job: &mut Job,
        slot: usize,
        to: &mut Page,
    ) -> bool {
        let ((back, on), tiles) = (offsets(PHASE), self.tiles_under(job.page, slot, PHASE));
        let rows_of = |tile: usize| self.from[tiles[tile] / PAGE].live_rows[tiles[tile] % PAGE];
        let live_rows = (rows_of(0) | rows_of(1)) >> back | (rows_of(2) | rows_of(3)) << on;
        let first = live_rows.trailing_zeros() as usize % 64;
        if live_rows >> first >> SIDE != 0 {
            return false;
        }
        let mut rows = [0; SIDE];
        if live_rows != 0 {
            let squares = self.quarters(job.page, slot, PHASE);
            for (line, row) in (first..).zip(&mut rows) {
                let (upper, lower) = ((0, line + back), (2, line.wrapping_sub(on)));
                let (west, source) = select_unpredictable(line < split(PHASE), upper, lower);
                let [west, east] =
                    [squares[west].row_on::<I>(source % 64), squares[west + 1].row_on::<I>(source % 64)];
                *row = (west >> back | east << on) & u64::from(line < 64).wrapping_neg();
            }
        }
        let Some((cells, left, top)) = packed(rows) else { return false };
        let result = if cells == 0 { 0 } else { self.small_result(isa, cells) };
        if result == TOO_LARGE {
            return false;
        }
        job.blank |= u64::from(cells == 0) << slot;
        // Whatever is rotated past one side lands in the other's halo, since it has gone no further.
        let left = (left + (result as usize & 15)).wrapping_sub(REACH) as u32;
        let top = (first + top + (result as usize >> 4 & 15)).wrapping_sub(REACH);
        let (cells, square) = (result >> 8, &mut to.squares[slot]);
        let height = (64 - cells.leading_zeros()).div_ceil(SIDE as u32);
        let lines = ((1u64 << height) - 1).rotate_left(top as u32) & bits(MIDDLE);
        let (mut changes, mut changes_in_rows, mut live_rows) = (0, 0, 0);
        for line in ones(to.live_rows[slot] | lines) {
            let row = row_of(cells, line.wrapping_sub(top)).rotate_left(left) & bits(MIDDLE);
            let changed = row ^ std::mem::replace(&mut square.0[place_of_row::<I::Vector>(line)], row);
            changes |= changed;
            changes_in_rows |= if facing(PHASE).contains(&line) { changed } else { 0 };
            live_rows |= u64::from(row != 0) << line;
        }
        to.live_rows[slot] = live_rows;
        let columns = bits(facing(PHASE));
        job.note(
            slot,
            [changes & columns != 0, changes_in_rows != 0, changes_in_rows & columns != 0, changes != 0],
        );
        true
    }

    /// The column and row of the result's corner in four bits each, and then its cells.
    #[inline(always)]
    fn small_result<I: Isa>(&self, isa: I, cells: u64) -> u64 {
        let key = cells << 4 | u64::from(self.generations) << 1 | self.schedule.turn() as u64;
        let entry =
            &self.small.0[(key.wrapping_mul(0x9e37_79b9_7f4a_7c15) >> (64 - ENTRIES.ilog2())) as usize];
        let mut known = entry.load(Relaxed);
        if known & bits(0..KEY_BITS) != key {
            known = self.advance_small(isa, cells) << KEY_BITS | key;
            entry.store(known, Relaxed);
        }
        known >> KEY_BITS
    }

    #[cold]
    fn advance_small<I: Isa>(&self, isa: I, cells: u64) -> u64 {
        const CORNER: usize = 24;
        let mut square = Square::EMPTY;
        (0..SIDE)
            .for_each(|row| square.0[place_of_row::<I::Vector>(CORNER + row)] = row_of(cells, row) << CORNER);
        square.advance_on(isa, self.schedule, self.generations);
        let live_rows = square.live_rows::<I>();
        let Some(top) = ones(live_rows).next() else { return 0 };
        match packed(std::array::from_fn(|row| square.row_on::<I>(top + row))) {
            Some((cells, left, _))
                if live_rows >> top >> SIDE == 0 && top.max(left) + REACH - CORNER < 16 =>
            {
                cells << 8 | ((top + REACH - CORNER) << 4 | (left + REACH - CORNER)) as u64
            }
            _ => TOO_LARGE,
        }
    }
}
