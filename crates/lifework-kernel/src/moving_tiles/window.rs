//! The window around a tile: gathering it from four squares, and keeping its middle.

use std::ops::Range;

use super::page::{HALO, MIDDLE, TILE_SIDE};
use crate::bits;
use crate::isa::{InstructionSet, Isa, Vector, with_isa};
use crate::square::{Square, place_of_row};

/// One vector of the window over four squares.
#[inline(always)]
pub(super) fn gather<I: Isa, const PHASE: usize>(
    isa: I,
    [a, b, c, d]: [&Square; 4],
    index: usize,
) -> I::Vector {
    let is_upper = const { &rectangle::<I::Vector>(0..split(PHASE), 0..64) };
    let (back, on) = offsets(PHASE);
    let upper = joined(isa, [a, b], index + back, (back, on));
    is_upper.vector(isa, index).select(upper, joined(isa, [c, d], index + 64 - on, (back, on)))
}

/// The rows of two squares side by side, in a vector whose first word is row `first` modulo 64.
#[inline(always)]
fn joined<I: Isa>(
    isa: I,
    [left, right]: [&Square; 2],
    first: usize,
    (back, on): (usize, usize),
) -> I::Vector {
    let (index, turn) = (first % Square::vectors::<I>(), first / Square::vectors::<I>());
    let rows =
        left.vector(isa, index).shift_down(back as u32).or(right.vector(isa, index).shift_up(on as u32));
    rows.permute(isa.permutation(|word| (word + turn) % I::Vector::WORDS))
}

/// Replaces `square` with the middle of a window from `PHASE`; tells whether
/// it changed in the next window of each neighbour (beside, above or below, diagonal), and at all.
#[inline(always)]
pub(super) fn keep_middle<I: Isa, const PHASE: usize>(
    isa: I,
    square: &mut Square,
    window: impl Fn(usize) -> I::Vector,
) -> [bool; 4] {
    let middle = const { &rectangle::<I::Vector>(MIDDLE, MIDDLE) };
    let facing_rows = const { &rectangle::<I::Vector>(facing(PHASE), 0..64) };
    let (mut changes, mut changes_in_rows) = (isa.zero(), isa.zero());
    Square::for_each_index::<I>(
        #[inline(always)]
        |index| {
            let rows = window(index).and(middle.vector(isa, index));
            let changed = rows.xor(square.vector(isa, index));
            changes = changes.or(changed);
            changes_in_rows = changes_in_rows.or(changed.and(facing_rows.vector(isa, index)));
            square.set_vector(index, rows);
        },
    );
    let facing_columns = isa.splat(bits(facing(PHASE)));
    [
        !changes.and(facing_columns).is_zero(),
        !changes_in_rows.is_zero(),
        !changes_in_rows.and(facing_columns).is_zero(),
        !changes.is_zero(),
    ]
}

/// What [`Job::note`](super::Job::note) takes, for a tile that a step from phase 1 has brought to life.
pub fn reached_from(set: InstructionSet, square: &Square) -> [bool; 4] {
    #[inline(always)]
    fn reached<I: Isa>(isa: I, square: &Square) -> [bool; 4] {
        keep_middle::<I, 1>(
            isa,
            &mut { Square::EMPTY },
            #[inline(always)]
            |index| square.vector(isa, index),
        )
    }
    with_isa!(set, |isa| isa.run(
        #[inline(always)]
        || reached(isa, square)
    ))
}

/// How many lines of a window lie on the first of two tiles.
pub(super) const fn split(phase: usize) -> usize {
    if phase == 0 { TILE_SIDE } else { 2 * HALO }
}

/// Line n of a window is line n + back of the first square, or line n - on of the second.
pub(super) const fn offsets(phase: usize) -> (usize, usize) {
    (MIDDLE.end - split(phase), split(phase) - MIDDLE.start)
}

/// The lines of a square, just written from `phase`, that its neighbours' next windows hold.
pub(super) const fn facing(phase: usize) -> Range<usize> {
    if phase == 0 { MIDDLE.end - 2 * HALO..MIDDLE.end } else { MIDDLE.start..MIDDLE.start + 2 * HALO }
}

const fn rectangle<V: Vector>(mut rows: Range<usize>, columns: Range<usize>) -> Square {
    let (mut square, word) = (Square::EMPTY, bits(columns));
    while rows.start < rows.end {
        square.0[place_of_row::<V>(rows.start)] = word;
        rows.start += 1;
    }
    square
}
