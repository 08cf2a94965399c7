//! Visits: gather a tile's window, advance that, keep the middle, and tell what changed.

use std::ops::Range;

use super::arena::{Flags, PAGE, Page, Tile};
use super::axis::{Axis, bits};
use super::tray::{Tray, WINDOWS};
use super::work_list::{Job, ones};
use super::{CORE, RIM};
use crate::kernel::{Isa, Schedule, Square, Vector, place_of_row, prefetch};

/// The lines of a square that hold a tile.
const MIDDLE: Range<usize> = RIM..RIM + CORE;

/// All that the visits of one step read.
pub(super) struct Visitor<'a, I> {
    pub isa: I,
    pub schedule: &'a Schedule,
    pub generations: u32,
    pub phase: usize,
    /// Whether so many tiles are awake that they have left the cache.
    pub prefetches: bool,
    pub axes: [Axis; 2],
    pub tiles: &'a [Tile],
    pub flags: &'a [Flags],
    pub from: &'a [Box<Page>],
}

impl<I: Isa> Visitor<'_, I> {
    /// `to` is the job's page of the other phase.
    pub fn run(&self, tray: &mut Tray, job: &mut Job, to: &mut Page) {
        let on_border = job.slots & self.flags[job.page].on_border;
        let mut waiting = job.slots ^ on_border;
        self.isa.run(
            #[inline(always)]
            || {
                while waiting != 0 {
                    waiting = match self.phase {
                        0 => self.visit_trayful::<0>(waiting, tray, job, to),
                        _ => self.visit_trayful::<1>(waiting, tray, job, to),
                    };
                }
            },
        );
        ones(on_border).for_each(|slot| self.visit_border(job, slot, &mut to[slot]));
    }

    /// Visits the first of the `waiting` tiles, and returns the others.
    #[inline(always)]
    fn visit_trayful<const PHASE: usize>(
        &self,
        mut waiting: u64,
        tray: &mut Tray,
        job: &mut Job,
        to: &mut Page,
    ) -> u64 {
        let (isa, mut slots, mut count, mut busy) = (self.isa, [0u8; WINDOWS], 0, 0);
        while waiting != 0 && count < WINDOWS {
            let slot = waiting.trailing_zeros() as usize % PAGE;
            if self.prefetches {
                self.prefetch(job.page, slot, to);
            }
            let quarters = self.quarters(job.page, slot, PHASE);
            let is_blank = tray.fill(
                isa,
                count,
                #[inline(always)]
                |index| gather::<I, PHASE>(isa, quarters, index),
            );
            job.blank |= u64::from(is_blank) << slot;
            busy |= u64::from(!is_blank) << count;
            (slots[count], count, waiting) = (slot as u8, count + 1, waiting & (waiting - 1));
        }
        let moved = tray.advance(isa, busy, self.schedule, self.generations);
        let with_slot = |window: usize| (window % WINDOWS, usize::from(slots[window % WINDOWS]) % PAGE);
        for (window, slot) in ones(moved).map(with_slot) {
            job.note(
                slot,
                keep_middle::<I, PHASE>(
                    isa,
                    &mut to[slot],
                    #[inline(always)]
                    |index| tray.moved_rows(isa, window, index),
                ),
            );
        }
        for (window, slot) in ones(bits(0..count) ^ moved).map(with_slot) {
            job.note(
                slot,
                keep_middle::<I, PHASE>(
                    isa,
                    &mut to[slot],
                    #[inline(always)]
                    |index| tray.rows(isa, window, index),
                ),
            );
        }
        waiting
    }

    /// Asks for the square that a visit will write, and one that is likely to be read soon.
    #[inline(always)]
    fn prefetch(&self, page: usize, slot: usize, to: &Page) {
        let ahead = &self.from[(page + 2).min(self.from.len() - 1)][slot];
        for line in (0..64).step_by(8) {
            prefetch(&to[slot].0[line]);
            prefetch(&ahead.0[line]);
        }
    }

    /// The four squares under a tile's window, in reading order.
    #[inline(always)]
    pub fn quarters(&self, page: usize, slot: usize, phase: usize) -> [&Square; 4] {
        let (own, links) = (&self.from[page][slot], &self.tiles[page * PAGE + slot].links[phase]);
        let linked = |link: usize| &self.from[links[link] as usize / PAGE][links[link] as usize % PAGE];
        match phase {
            0 => [own, linked(0), linked(1), linked(2)],
            _ => [linked(2), linked(1), linked(0), own],
        }
    }
}

/// One vector of the window over four squares.
#[inline(always)]
fn gather<I: Isa, const PHASE: usize>(isa: I, [a, b, c, d]: [&Square; 4], index: usize) -> I::Vector {
    let is_upper = const { &rectangle::<I::Vector>(0..split(PHASE), 0..64) };
    // Line n of the window is line n + back of the first square, or line n - on of the second.
    let (back, on) = (MIDDLE.end - split(PHASE), split(PHASE) - MIDDLE.start);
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

/// Replaces `square` with the middle of a window from `PHASE`; returns what [`Job::note`] takes.
#[inline(always)]
pub(super) fn keep_middle<I: Isa, const PHASE: usize>(
    isa: I,
    square: &mut Square,
    window: impl Fn(usize) -> I::Vector,
) -> [bool; 4] {
    let middle = const { &rectangle::<I::Vector>(MIDDLE, MIDDLE) };
    let facing_rows = const { &rectangle::<I::Vector>(facing(PHASE), 0..64) };
    let (mut changes, mut changes_in_rows) = (isa.zero(), isa.zero());
    for index in 0..Square::vectors::<I>() {
        let rows = window(index).and(middle.vector(isa, index));
        let changed = rows.xor(square.vector(isa, index));
        changes = changes.or(changed);
        changes_in_rows = changes_in_rows.or(changed.and(facing_rows.vector(isa, index)));
        square.set_vector(index, rows);
    }
    let facing_columns = isa.splat(bits(facing(PHASE)));
    [
        !changes.and(facing_columns).is_zero(),
        !changes_in_rows.is_zero(),
        !changes_in_rows.and(facing_columns).is_zero(),
        !changes.is_zero(),
    ]
}

/// How many lines of a window lie on the first of two tiles.
const fn split(phase: usize) -> usize {
    if phase == 0 { CORE } else { 2 * RIM }
}

/// The lines of a square, just written from `phase`, that its neighbours' next windows hold.
const fn facing(phase: usize) -> Range<usize> {
    if phase == 0 { MIDDLE.end - 2 * RIM..MIDDLE.end } else { MIDDLE.start..MIDDLE.start + 2 * RIM }
}

const fn rectangle<V: Vector>(mut rows: Range<usize>, columns: Range<usize>) -> Square {
    let (mut square, word) = (Square::EMPTY, bits(columns));
    while rows.start < rows.end {
        square.0[place_of_row::<V>(rows.start)] = word;
        rows.start += 1;
    }
    square
}
