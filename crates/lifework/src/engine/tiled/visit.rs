//! Visits: gather a tile's window, advance that, keep the middle, and tell what changed.

use super::arena::{Flags, PAGE, Page, Tile};
use super::axis::{Axis, bits};
use super::tray::{Tray, WINDOWS};
use super::window::{gather, keep_middle};
use super::work_list::Job;
use crate::kernel::{Isa, Schedule, Square, ones, prefetch};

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
            job.note(slot, keep_middle::<I, PHASE>(isa, &mut to[slot], tray.moved_rows(isa, window)));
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
