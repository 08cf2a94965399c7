//! Hints, taken in passing, of where ships may be and whether a soup is repeating itself.

use super::runner::SIDE;
use crate::bits;
use crate::isa::{Isa, Vector};
use crate::loops::Square;
use crate::tiles::{HALO, TILE_SIDE};

/// A tile is *quiet* if its newly live cells lie in no more columns, and no more rows, than this.
const QUIET: u32 = 12;

/// What a cycle shows of the tiles that changed in it.
#[derive(Default)]
pub struct ActivitySample {
    /// Some newly live cells, from tiles that are quiet.
    pub births: Vec<[i64; 2]>,
    /// A hash of the changed tiles, which is the same on any instruction set.
    pub fingerprint: u64,
    /// Whether any tile was not quiet.
    pub is_busy: bool,
}

impl ActivitySample {
    /// Forgets all that was seen.
    pub fn clear(&mut self) {
        self.births.clear();
        (self.fingerprint, self.is_busy) = (0, false);
    }

    /// `window` holds what is about to replace the tile `before`.
    #[inline(always)]
    pub(super) fn note<I: Isa>(&mut self, isa: I, place: usize, before: &Square, window: Square) {
        let (mut born, mut sum) = (Square::EMPTY, 0u64);
        for index in 0..Square::vectors::<I>() {
            born.set_vector(index, window.vector(isa, index).and_not(before.vector(isa, index)));
        }
        let [columns, rows] = born.live_lines_on(isa, [bits(HALO..HALO + TILE_SIDE); 2]);
        if columns == 0 {
            return;
        }
        before.0.iter().for_each(|&row| sum = sum.wrapping_add(row));
        self.fingerprint = self.fingerprint.wrapping_add((sum ^ rows).wrapping_mul(2 * place as u64 + 1));
        if columns.count_ones().max(rows.count_ones()) > QUIET {
            self.is_busy = true;
            return;
        }
        let (top, bottom) = (rows.trailing_zeros() as usize, rows.ilog2() as usize);
        for y in [top, bottom].into_iter().take(1 + usize::from(bottom > top + HALO)) {
            let x = (born.row_on::<I>(y) & columns).trailing_zeros() as usize;
            let cell = [place % SIDE * TILE_SIDE + x - HALO, place / SIDE * TILE_SIDE + y - HALO];
            self.births.push(cell.map(|line| line as i64));
        }
    }
}
