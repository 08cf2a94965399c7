//! Reading a patch that is asleep.

use super::clusters::{Ash, for_each_cluster};
use super::runner::{SIDE, SoupRunner};
use crate::isa::{Isa, Vector, with_isa};
use crate::loops::Square;
use crate::tiles::{HALO, TILE_SIDE};
use crate::{Bitmap, add_word, bits, ones};

impl SoupRunner {
    /// Gives `visit` the rows of each cluster of a patch that is asleep, from the corner of its envelope.
    /// Fails at a very large one, or if `visit` does.
    pub fn for_each_cluster(&self, visit: &mut dyn FnMut(&[u64]) -> Option<()>) -> Option<()> {
        let [width, height] = self.span.clone().map(|tiles| tiles.len() * TILE_SIDE + 2 * Ash::MARGIN);
        let mut ash = Ash { cells: Bitmap::new(width, height), envelope: Bitmap::new(width, height) };
        with_isa!(self.set, |isa| {
            // Most ash has a period of 2, and then needs no longer trace.
            if !self.trace::<_, 0>(isa, 2, &mut ash) {
                self.trace::<_, 0>(isa, HALO, &mut ash);
                self.trace::<_, 1>(isa, HALO, &mut ash);
            }
            isa.run(
                #[inline(always)]
                || for_each_cluster(&mut ash, visit),
            )
        })
    }

    #[inline(never)]
    fn trace<I: Isa, const PHASE: usize>(&self, isa: I, generations: usize, ash: &mut Ash) -> bool {
        isa.run(
            #[inline(always)]
            || self.draw::<I, PHASE>(isa, generations, ash),
        )
    }

    /// Draws the first `generations` from a phase, and tells whether the cells are then the same again.
    #[inline(always)]
    fn draw<I: Isa, const PHASE: usize>(&self, isa: I, generations: usize, ash: &mut Ash) -> bool {
        let mut is_same = true;
        for place in self.places.iter().map(|&place| usize::from(place)) {
            let first = self.window::<I, PHASE>(isa, place);
            if first.live_lines_on(isa, [u64::MAX; 2])[0] == 0 {
                continue;
            }
            let (mut window, mut envelope) = (first, first);
            for _ in 0..generations {
                window = window.advanced(isa, &self.schedule, 1);
                envelope.include(&window);
            }
            let start = |line: usize, axis: usize| {
                (line - self.span[axis].start) * TILE_SIDE + Ash::MARGIN + HALO * (1 - PHASE)
            };
            let (x, top) = (start(place % SIDE, 0), start(place / SIDE, 1));
            let [_, live_rows] = envelope.live_lines_on(isa, [bits(HALO..HALO + TILE_SIDE); 2]);
            let mut changes = Square::EMPTY;
            for index in 0..Square::vectors::<I>() {
                changes.set_vector(index, window.vector(isa, index).xor(first.vector(isa, index)));
            }
            is_same &= changes.live_lines_on(isa, [bits(HALO..HALO + TILE_SIDE); 2])[0] == 0;
            for y in ones(live_rows >> HALO) {
                let middle = |square: &Square| square.row_on::<I>(HALO + y) >> HALO & bits(0..TILE_SIDE);
                add_word(ash.envelope.row_mut(top + y), x, middle(&envelope));
                if PHASE == 0 {
                    add_word(ash.cells.row_mut(top + y), x, middle(&first));
                }
            }
        }
        is_same
    }
}
