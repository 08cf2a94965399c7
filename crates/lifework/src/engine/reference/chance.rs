//! What chance does to one cell, as the manual words it.

use rand_xoshiro::SplitMix64;
use rand_xoshiro::rand_core::{Rng, SeedableRng};

use super::life::Cell;
use crate::Chance;
use crate::engine::Task;
use crate::random::threshold;

const GOLDEN: u64 = 0x9e37_79b9_7f4a_7c15;

/// The state after the task's generation of a cell that is in `now`, and that the rule would put in `next`.
pub(super) fn next_state(chance: &Chance, task: &Task, (x, y): &Cell, now: u8, next: u8) -> u8 {
    let Task { grid, generation, .. } = task;
    let (whole, width) = grid.extent().zip(grid.width()).expect("chance needs a finite grid");
    let (x, y) = (x - whole.x()).to_u64().zip((y - whole.y()).to_u64()).expect("the cell is on the grid");
    let key = draw(draw(chance.seed(), 2) ^ generation, 1);
    let happens = |first_draw: u64, chance: f64| {
        let place = (y * width.div_ceil(64) + x / 64).wrapping_mul(GOLDEN);
        let outputs = sfc64([0, 1, 2].map(|part| draw(key, first_draw + part).wrapping_add(place)));
        let number = outputs.skip(12).take(64).fold(0, |number, output| number << 1 | output >> (x % 64) & 1);
        u128::from(number) < threshold(chance)
    };
    (if happens(1, chance.synchrony()) { next } else { now }) ^ u8::from(happens(4, chance.noise()))
}

/// The `count`th output of SplitMix64.
fn draw(state: u64, count: u64) -> u64 {
    SplitMix64::seed_from_u64(state.wrapping_add((count - 1).wrapping_mul(GOLDEN))).next_u64()
}

fn sfc64([mut a, mut b, mut c]: [u64; 3]) -> impl Iterator<Item = u64> {
    (1..).map(move |counter| {
        let output = a.wrapping_add(b).wrapping_add(counter);
        (a, b, c) = (b ^ b >> 11, c.wrapping_mul(9), c.rotate_left(24).wrapping_add(output));
        output
    })
}
