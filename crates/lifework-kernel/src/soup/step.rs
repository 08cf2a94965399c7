//! Advancing a patch.

use super::activity::ActivitySample;
use super::runner::{SIDE, SoupRunner};
use crate::isa::{Isa, with_isa};
use crate::loops::Square;
use crate::tiles::HALO;
use crate::tiles::window::{gather, keep_middle};

impl SoupRunner {
    /// Advances by a cycle. Fails, and spoils the cells, if they outgrow the patch.
    pub fn cycle(&mut self, sample: Option<&mut ActivitySample>) -> Option<()> {
        with_isa!(self.set, |isa| isa.run(
            #[inline(always)]
            || {
                self.step::<_, 0>(isa, None)?;
                self.step::<_, 1>(isa, sample)
            }
        ))
    }

    #[inline(always)]
    fn step<I: Isa, const PHASE: usize>(
        &mut self,
        isa: I,
        mut sample: Option<&mut ActivitySample>,
    ) -> Option<()> {
        while let Some(place) = self.awake[PHASE].pop() {
            let slot = self.slot(place)?;
            let window = self.window::<I, PHASE>(isa, place).advanced(isa, &self.schedule, HALO as u32);
            let square = &mut self.squares[slot][1 - PHASE];
            if let Some(sample) = &mut sample {
                sample.note(isa, place, square, window);
            }
            let changes = keep_middle::<I, PHASE>(
                isa,
                square,
                #[inline(always)]
                |index| window.vector(isa, index),
            );
            let ([beside, beyond, diagonal, own], column, row) =
                (changes.map(u64::from), place % SIDE, place / SIDE);
            let (next_column, next_row) =
                if PHASE == 0 { (column + 1, row + 1) } else { (column - 1, row - 1) };
            self.awake[1 - PHASE].insert(row % SIDE, own << column | beside << (next_column % SIDE));
            self.awake[1 - PHASE]
                .insert(next_row % SIDE, beyond << column | diagonal << (next_column % SIDE));
        }
        Some(())
    }

    #[inline(always)]
    pub(super) fn window<I: Isa, const PHASE: usize>(&self, isa: I, place: usize) -> Square {
        let first = if PHASE == 0 { place } else { place - SIDE - 1 };
        let square =
            |step: usize| &self.squares[usize::from(self.slots[(first + step) % (SIDE * SIDE)])][PHASE];
        let (quarters, mut window) = ([square(0), square(1), square(SIDE), square(SIDE + 1)], Square::EMPTY);
        Square::for_each_index::<I>(
            #[inline(always)]
            |index| window.set_vector(index, gather::<I, PHASE>(isa, quarters, index)),
        );
        window
    }
}
