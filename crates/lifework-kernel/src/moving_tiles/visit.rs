//! Visits: gather a tile's window, advance that, keep the middle, and tell what changed.

use std::cell::RefCell;

use super::page::{Job, PAGE, Page};
use super::small;
use super::step::Step;
use super::window::{gather, keep_middle};
use super::window_batch::{WINDOWS, WindowBatch};
use crate::isa::{Isa, prefetch, with_isa};
use crate::{bits, ones};

thread_local! {
    /// Each thread keeps its batch, which takes longer to make than a job takes to run.
    static WINDOW_BATCH: RefCell<Box<WindowBatch>> = RefCell::new(WindowBatch::new());
}

impl Step<'_> {
    /// Visits a job's tiles. `to` is its page of the other phase, and `on_border` has a bit for each
    /// tile of that page whose windows are not [plain](super::Axis::is_plain).
    pub fn visit(&self, job: &mut Job, on_border: u64, to: &mut Page) {
        WINDOW_BATCH.with_borrow_mut(|windows| {
            with_isa!(self.set, |isa| self.visit_on(isa, windows, job, on_border, to))
        });
    }

    fn visit_on<I: Isa>(
        &self,
        isa: I,
        windows: &mut WindowBatch,
        job: &mut Job,
        on_border: u64,
        to: &mut Page,
    ) {
        let mut waiting = job.slots & !on_border;
        isa.run(
            #[inline(always)]
            || {
                while waiting != 0 {
                    waiting = match self.phase {
                        0 => self.visit_some::<I, 0>(isa, waiting, windows, job, to),
                        _ => self.visit_some::<I, 1>(isa, waiting, windows, job, to),
                    };
                }
            },
        );
        ones(job.slots & on_border).for_each(|slot| self.visit_border(isa, job, slot, to.square_mut(slot)));
    }

    /// Visits the first of the `waiting` tiles, and returns the others.
    #[inline(always)]
    fn visit_some<I: Isa, const PHASE: usize>(
        &self,
        isa: I,
        mut waiting: u64,
        windows: &mut WindowBatch,
        job: &mut Job,
        to: &mut Page,
    ) -> u64 {
        let (mut slots, mut count, mut busy) = ([0u8; WINDOWS], 0, 0);
        while waiting != 0 && count < WINDOWS {
            let slot = waiting.trailing_zeros() as usize % PAGE;
            waiting &= waiting - 1;
            // Out of the cache, a look at four more lines would cost every visit more than it saves on some.
            if self.prefetches {
                self.prefetch(job.page, slot, to);
            } else if self.visit_small::<I, PHASE>(isa, job, slot, to) {
                continue;
            }
            let quarters = self.quarters(job.page, slot, PHASE);
            let is_blank = windows.fill(
                isa,
                count,
                #[inline(always)]
                |index| gather::<I, PHASE>(isa, quarters, index),
            );
            job.blank |= u64::from(is_blank) << slot;
            busy |= u64::from(!is_blank) << count;
            (slots[count], count) = (slot as u8, count + 1);
        }
        let moved = windows.advance(isa, busy, self.schedule, self.generations);
        let with_slot = |window: usize| (window % WINDOWS, usize::from(slots[window % WINDOWS]) % PAGE);
        for (window, slot) in ones(moved).map(with_slot) {
            job.note(
                slot,
                keep_middle::<I, PHASE>(isa, to.square_mut(slot), windows.moved_rows(isa, window)),
            );
            // Finding the live rows is worth its time only where the next window may be a small one.
            if windows.live_width(window) <= small::SIDE && !self.prefetches {
                to.live_rows[slot] = to.squares[slot].live_rows::<I>();
            }
        }
        for (window, slot) in ones(bits(0..count) ^ moved).map(with_slot) {
            job.note(
                slot,
                keep_middle::<I, PHASE>(
                    isa,
                    to.square_mut(slot),
                    #[inline(always)]
                    |index| windows.rows(isa, window, index),
                ),
            );
            to.live_rows[slot] &= (busy >> window & 1).wrapping_neg();
        }
        waiting
    }

    /// Asks for the square that a visit will write, and one that is likely to be read soon.
    #[inline(always)]
    fn prefetch(&self, page: usize, slot: usize, to: &Page) {
        let ahead = self.from[(page + 2).min(self.from.len() - 1)].square(slot);
        for line in (0..64).step_by(8) {
            prefetch(&to.square(slot).0[line]);
            prefetch(&ahead.0[line]);
        }
    }
}
