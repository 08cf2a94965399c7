//! A step of some patches.

use super::patch::{Patch, SIDE, SLOTS};
use super::tile::{HALO, Pair, Tile, apart, side_by_side};
use crate::backend::{Code, Program};
use crate::isa::{Isa, Vector};
use crate::loops::{Square, advance_life};

/// The most pairs of windows that are in hand at once.
const PAIRS: usize = 32;

#[derive(Clone, Copy)]
struct Visit {
    patch: u16,
    place: u16,
}

/// The windows of the tiles that are awake, from all patches alike.
pub(super) struct WindowBatch {
    pub program: Program,
    visits: Vec<Visit>,
    pairs: Vec<Pair>,
}

impl WindowBatch {
    pub fn new(program: Program, patches: usize) -> Self {
        let visits = vec![Visit { patch: 0, place: 0 }; patches * SIDE * SIDE + 1];
        Self { program, visits, pairs: vec![Square([0; _]); PAIRS] }
    }

    /// A visit is one long chain of dependent instructions. So each part is done for many before the
    /// next, and the processor works on several windows at once.
    #[inline(never)]
    pub fn step<I: Isa, const PHASE: usize>(&mut self, isa: I, patches: &mut [Patch]) {
        let Self { program, visits, pairs } = self;
        let count = isa.run(
            #[inline(always)]
            || list_visits(patches, PHASE, visits),
        );
        for visits in visits[..count].as_chunks::<2>().0.chunks(PAIRS) {
            let pairs = &mut pairs[..visits.len()];
            gather::<I, PHASE>(isa, patches, visits, pairs);
            match program.code(pairs.len() * HALO * 32 / I::Vector::WORDS) {
                None => advance_life_pairs(isa, pairs),
                Some(code) => pairs.chunks_mut(1).for_each(|pair| code.advance(isa, pair, HALO as u32)),
            }
            keep::<I, PHASE>(isa, patches, visits, pairs);
        }
    }
}

/// Takes the tiles that are awake, and returns their number. If that is odd, the last is visited twice.
#[inline(always)]
fn list_visits(patches: &mut [Patch], phase: usize, visits: &mut [Visit]) -> usize {
    let mut count = 0;
    for (index, patch) in (0..).zip(patches) {
        patch.changed_count = 0;
        patch.awake[phase].drain(
            #[inline(always)]
            |place| (visits[count], count) = (Visit { patch: index, place: place as u16 }, count + 1),
        );
    }
    visits[count] = visits[count.saturating_sub(1)];
    count.next_multiple_of(2)
}

#[inline(always)]
fn gather<I: Isa, const PHASE: usize>(isa: I, patches: &[Patch], visits: &[[Visit; 2]], pairs: &mut [Pair]) {
    isa.run(
        #[inline(always)]
        move || {
            for (pair, [a, b]) in pairs.iter_mut().zip(visits) {
                let left = patches[usize::from(a.patch)].window::<I, PHASE>(isa, a.place.into());
                let right = patches[usize::from(b.patch)].window::<I, PHASE>(isa, b.place.into());
                *pair = side_by_side(isa, &[left, right]);
            }
        },
    );
}

/// A generation of one pair does not wait for that of the pair before.
#[inline(never)]
fn advance_life_pairs(isa: impl Isa, pairs: &mut [Pair]) {
    isa.run(
        #[inline(always)]
        move || {
            for _ in 0..HALO {
                for pair in &mut *pairs {
                    advance_life(isa, &mut pair.0, 1);
                }
            }
        },
    );
}

#[inline(always)]
fn keep<I: Isa, const PHASE: usize>(isa: I, patches: &mut [Patch], visits: &[[Visit; 2]], pairs: &[Pair]) {
    isa.run(
        #[inline(always)]
        move || {
            for (pair, [a, b]) in pairs.iter().zip(visits) {
                let [left, right] = apart(isa, pair);
                patches[usize::from(a.patch)].keep::<I, PHASE>(isa, a.place.into(), &left);
                patches[usize::from(b.patch)].keep::<I, PHASE>(isa, b.place.into(), &right);
            }
        },
    );
}

impl Patch {
    /// Keeps the middle of a window, and wakes what its changes reach.
    #[inline(always)]
    fn keep<I: Isa, const PHASE: usize>(&mut self, isa: I, place: usize, window: &Tile) {
        let Some(slot) = self.slot(place % (SIDE * SIDE)) else { return };
        let mut slot = self.tile_mut(slot);
        let mut tile = slot.get(1 - PHASE);
        let [beside, beyond, diagonal, own] = tile.keep_middle::<I, PHASE>(isa, window);
        slot.set(1 - PHASE, tile);
        let (column, row) = (place % SIDE, place / SIDE);
        let (left, next_row) = if PHASE == 0 { (column, row + 1) } else { (column - 1, row - 1) };
        let columns = |own: bool, next: bool| {
            (u64::from(own) << PHASE | u64::from(next) << (1 - PHASE)) << (left % SIDE)
        };
        self.awake[1 - PHASE].insert(row % SIDE, columns(own, beside));
        self.awake[1 - PHASE].insert(next_row % SIDE, columns(beyond, diagonal));
        if PHASE == 1 {
            self.changed[self.changed_count % SLOTS] = place as u16;
            self.changed_count += usize::from(own);
        }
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
