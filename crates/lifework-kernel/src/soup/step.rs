//! Advancing a patch.

use super::patch::{Patch, SIDE, SLOTS};
use super::runner::SoupRunner;
use super::tile::{HALO, Pair, Tile, apart, side_by_side};
use crate::backend::Code;
use crate::isa::{Isa, Vector, with_isa};
use crate::loops::{Square, advance_life};

/// The most pairs of windows that are in hand at once.
const PAIRS: usize = 32;

pub(super) struct Batch {
    windows: [Pair; PAIRS],
    /// The place and the slot of each window's tile.
    visits: [[(usize, usize); 2]; PAIRS],
}

impl Batch {
    pub fn new() -> Box<Self> {
        Box::new(Self { windows: [Square([0; _]); _], visits: [[(0, 0); 2]; _] })
    }
}

impl SoupRunner {
    /// Advances by a cycle. Fails, and spoils the cells, if they outgrow the patch.
    pub fn cycle(&mut self) -> Option<()> {
        with_isa!(self.set, |isa| self.step::<_, 0>(isa).and_then(|()| self.step::<_, 1>(isa)))
    }

    #[inline(never)]
    pub(super) fn step<I: Isa, const PHASE: usize>(&mut self, isa: I) -> Option<()> {
        let Self { patch, program, batch, .. } = self;
        patch.changed_count = 0;
        while !patch.awake[PHASE].is_empty() {
            // A visit is one long chain of dependent instructions. So each part is done for a whole batch
            // before the next, and the processor works on several windows at once.
            let pairs = isa.run(
                #[inline(always)]
                || patch.gather::<I, PHASE>(isa, batch),
            )?;
            let windows = &mut batch.windows[..pairs];
            match program.code(pairs * HALO * 32 / I::Vector::WORDS) {
                None => advance_life_pairs(isa, windows),
                Some(code) => windows.chunks_mut(1).for_each(|pair| code.advance(isa, pair, HALO as u32)),
            }
            isa.run(
                #[inline(always)]
                || patch.keep::<I, PHASE>(isa, batch, pairs),
            );
        }
        Some(())
    }
}

#[inline(never)]
fn advance_life_pairs(isa: impl Isa, pairs: &mut [Pair]) {
    isa.run(
        #[inline(always)]
        || {
            let mut index = 0;
            for _ in 0..HALO * pairs.len() {
                advance_life(isa, &mut pairs[index].0, 1);
                index = std::hint::select_unpredictable(index + 1 == pairs.len(), 0, index + 1);
            }
        },
    );
}

impl Patch {
    /// Takes tiles that are awake, and returns how many pairs. One that is left over is paired with itself.
    #[inline(always)]
    fn gather<I: Isa, const PHASE: usize>(&mut self, isa: I, batch: &mut Batch) -> Option<usize> {
        let mut pairs = 0;
        while pairs < PAIRS
            && let Some(first) = self.awake[PHASE].pop()
        {
            let places = [first, self.awake[PHASE].pop().unwrap_or(first)];
            batch.visits[pairs] = [(places[0], self.slot(places[0])?), (places[1], self.slot(places[1])?)];
            let windows = [self.window::<I, PHASE>(isa, places[0]), self.window::<I, PHASE>(isa, places[1])];
            (batch.windows[pairs], pairs) = (side_by_side(isa, &windows), pairs + 1);
        }
        Some(pairs)
    }

    /// Keeps the middles of the windows, and wakes what their changes reach.
    #[inline(always)]
    fn keep<I: Isa, const PHASE: usize>(&mut self, isa: I, batch: &Batch, pairs: usize) {
        let Self { tiles, awake, changed, changed_count, .. } = self;
        let (tiles, mut count) = (&mut **tiles, *changed_count);
        for (pair, visits) in batch.windows[..pairs].iter().zip(&batch.visits) {
            let windows = apart(isa, pair);
            for side in [0, 1] {
                let (place, slot) = visits[side];
                let [beside, beyond, diagonal, own] =
                    tiles[slot % SLOTS][1 - PHASE].keep_middle::<I, PHASE>(isa, &windows[side]);
                let (column, row) = (place % SIDE, place / SIDE);
                let (left, next_row) = if PHASE == 0 { (column, row + 1) } else { (column - 1, row - 1) };
                let columns = |own: bool, next: bool| {
                    (u64::from(own) << PHASE | u64::from(next) << (1 - PHASE)) << (left % SIDE)
                };
                awake[1 - PHASE].insert(row % SIDE, columns(own, beside));
                awake[1 - PHASE].insert(next_row % SIDE, columns(beyond, diagonal));
                if PHASE == 1 {
                    (changed[count % SLOTS], count) = (place as u16, count + usize::from(own));
                }
            }
        }
        *changed_count = count;
    }

    #[inline(always)]
    pub(super) fn window<I: Isa, const PHASE: usize>(&self, isa: I, place: usize) -> Tile {
        let first = if PHASE == 0 { place } else { place - SIDE - 1 };
        let tile = |step: usize| self.tile(first % (SIDE * SIDE) + step, PHASE);
        Tile::gather::<I, PHASE>(isa, [tile(0), tile(1), tile(SIDE), tile(SIDE + 1)])
    }
}

/// Without `code`, the rule is B3/S23.
#[inline(always)]
pub(super) fn advanced(isa: impl Isa, code: Option<&Code>, mut pair: Pair, generations: u32) -> Pair {
    match code {
        Some(code) => code.advance(isa, std::slice::from_mut(&mut pair), generations),
        None => advance_life(isa, &mut pair.0, generations),
    }
    pair
}
