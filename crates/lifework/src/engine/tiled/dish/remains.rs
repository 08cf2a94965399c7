//! Reading a dish that is asleep.

use super::{CORE, Dish, RIM, SIDE, bits};
use crate::cells::{Bitmap, add_word};
use crate::kernel::{Isa, Square, Vector, ones};

/// The cells of a dish that is asleep, and every cell that is ever alive there, with a dead margin.
pub(crate) struct Remains {
    pub cells: Bitmap,
    pub envelope: Bitmap,
}

impl Remains {
    pub const MARGIN: usize = 32;
}

impl<I: Isa> Dish<I> {
    pub fn remains(&self) -> Remains {
        let [width, height] = self.span.clone().map(|tiles| tiles.len() * CORE + 2 * Remains::MARGIN);
        let mut remains = Remains { cells: Bitmap::new(width, height), envelope: Bitmap::new(width, height) };
        self.isa.run(
            #[inline(always)]
            || {
                if !self.trace::<0>(2, &mut remains) {
                    self.trace::<0>(RIM, &mut remains);
                    self.trace::<1>(RIM, &mut remains);
                }
            },
        );
        remains
    }

    /// Draws the first `generations` from a phase, and tells whether the cells are then the same again.
    #[inline(always)]
    fn trace<const PHASE: usize>(&self, generations: usize, remains: &mut Remains) -> bool {
        let mut is_same = true;
        for place in self.places.iter().map(|&place| usize::from(place)) {
            let first = self.window::<PHASE>(place);
            if first.live_lines::<I>([u64::MAX; 2])[0] == 0 {
                continue;
            }
            let (mut window, mut envelope) = (first, first);
            for _ in 0..generations {
                window = window.advanced(self.isa, &self.schedule, 1);
                envelope.include(&window);
            }
            let start = |line: usize, axis: usize| {
                (line - self.span[axis].start) * CORE + Remains::MARGIN + RIM * (1 - PHASE)
            };
            let (x, top) = (start(place % SIDE, 0), start(place / SIDE, 1));
            let [_, live_rows] = envelope.live_lines::<I>([bits(RIM..RIM + CORE); 2]);
            let mut changes = Square::EMPTY;
            for index in 0..Square::vectors::<I>() {
                changes.set_vector(index, window.vector(self.isa, index).xor(first.vector(self.isa, index)));
            }
            is_same &= changes.live_lines::<I>([bits(RIM..RIM + CORE); 2])[0] == 0;
            for y in ones(live_rows >> RIM) {
                let middle = |square: &Square| square.row::<I>(RIM + y) >> RIM & bits(0..CORE);
                add_word(remains.envelope.row_mut(top + y), x, middle(&envelope));
                if PHASE == 0 {
                    add_word(remains.cells.row_mut(top + y), x, middle(&first));
                }
            }
        }
        is_same
    }
}
