//! One tile's step: gather its window, advance that, keep the middle, and tell what changed.

use std::ops::Range;

use super::arena::{PAGE, Page, Tile};
use super::axis::{Axis, bits};
use super::work_list::{Job, ones};
use super::{CORE, RIM};
use crate::kernel::{Isa, Program, Square, Vector, place_of_row};

/// The lines of a square that hold a tile.
const MIDDLE: Range<usize> = RIM..RIM + CORE;

/// What a visit found: a bit for each link whose window it changed, and the two flags.
#[derive(Clone, Copy, Default)]
pub(super) struct Outcome(u8);

impl Outcome {
    const CHANGED: u8 = 8;
    const BLANK: u8 = 16;

    /// A change that may have reached every neighbour, or none at all.
    pub fn coarse(has_changed: bool) -> Self {
        Self(if has_changed { Self::CHANGED | 7 } else { 0 })
    }

    pub fn reaches(self, link: usize) -> bool {
        self.0 >> link & 1 == 1
    }

    pub fn has_changed(self) -> bool {
        self.0 & Self::CHANGED != 0
    }

    pub fn was_blank(self) -> bool {
        self.0 & Self::BLANK != 0
    }

    pub fn blank_if(self, was_blank: bool) -> Self {
        Self(self.0 | (u8::from(was_blank) * Self::BLANK))
    }
}

/// All that the visits of one step read.
pub(super) struct Visitor<'a, I> {
    pub isa: I,
    pub program: &'a Program,
    pub generations: u32,
    pub phase: usize,
    pub axes: [Axis; 2],
    pub tiles: &'a [Tile],
    pub from: &'a [Box<Page>],
}

impl<I: Isa> Visitor<'_, I> {
    /// `to` is the job's page of the other phase.
    pub fn run(&self, job: &mut Job, to: &mut Page) {
        self.isa.run(
            #[inline(always)]
            || match self.phase {
                0 => self.run_from::<0>(job, to),
                _ => self.run_from::<1>(job, to),
            },
        );
    }

    #[inline(always)]
    fn run_from<const PHASE: usize>(&self, job: &mut Job, to: &mut Page) {
        let mut window = Square::EMPTY;
        for slot in ones(job.slots) {
            let (tile, own) = (&self.tiles[job.page * PAGE + slot], &self.from[job.page][slot]);
            let linked = |link: usize| {
                let neighbour = tile.links[PHASE][link] as usize;
                &self.from[neighbour / PAGE][neighbour % PAGE]
            };
            let quarters = match PHASE {
                0 => [own, linked(0), linked(1), linked(2)],
                _ => [linked(2), linked(1), linked(0), own],
            };
            if !tile.is_plain {
                job.outcomes[slot] = self.visit_border(tile.place, quarters, &mut to[slot]);
                continue;
            }
            let is_blank = gather::<I, PHASE>(self.isa, quarters, &mut window);
            if !is_blank {
                window.advance(self.isa, self.program, self.generations);
            }
            job.outcomes[slot] = keep_middle::<I, PHASE>(self.isa, &window, &mut to[slot]).blank_if(is_blank);
        }
    }
}

/// Fills a window from the four tiles under it, in reading order, and tells whether it is empty.
#[inline(always)]
fn gather<I: Isa, const PHASE: usize>(isa: I, quarters: [&Square; 4], window: &mut Square) -> bool {
    let split = if PHASE == 0 { CORE } else { 2 * RIM };
    let is_upper = const { &rectangle::<I::Vector>(0..[CORE, 2 * RIM][PHASE], 0..64) };
    // Line n of the window is line n + back of the first square, or line n - on of the second.
    let (back, on) = (MIDDLE.end - split, split - MIDDLE.start);
    let mut live = isa.zero();
    for index in 0..Square::vectors::<I>() {
        let upper = joined(isa, [quarters[0], quarters[1]], index + back, (back, on));
        let lower = joined(isa, [quarters[2], quarters[3]], index + 64 - on, (back, on));
        let rows = is_upper.vector(isa, index).select(upper, lower);
        window.set_vector(index, rows);
        live = live.or(rows);
    }
    live.is_zero()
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

/// Replaces `square` with the middle of a window from `PHASE`.
#[inline(always)]
pub(super) fn keep_middle<I: Isa, const PHASE: usize>(
    isa: I,
    window: &Square,
    square: &mut Square,
) -> Outcome {
    let middle = const { &rectangle::<I::Vector>(MIDDLE, MIDDLE) };
    let facing_rows = const { &rectangle::<I::Vector>(facing(PHASE), 0..64) };
    let (mut changes, mut changes_in_rows) = (isa.zero(), isa.zero());
    for index in 0..Square::vectors::<I>() {
        let rows = window.vector(isa, index).and(middle.vector(isa, index));
        let changed = rows.xor(square.vector(isa, index));
        changes = changes.or(changed);
        changes_in_rows = changes_in_rows.or(changed.and(facing_rows.vector(isa, index)));
        square.set_vector(index, rows);
    }
    let facing_columns = isa.splat(bits(facing(PHASE)));
    Outcome(
        u8::from(!changes.and(facing_columns).is_zero())
            | u8::from(!changes_in_rows.is_zero()) << 1
            | u8::from(!changes_in_rows.and(facing_columns).is_zero()) << 2
            | (u8::from(!changes.is_zero()) * Outcome::CHANGED),
    )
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
