//! A batch with a workgroup for each run, for grids that are too large for lanes. A word holds 32 cells of a row.

use lifework_kernel::Netlist;

use super::{LOGGED_SLOTS, MOST_SLOTS, Order, Outcome, Packing, Plan, grid_words};
use crate::{Design, Device, Fill, shader};

/// The words of the shader's `Order` and `State`.
const ORDER_WORDS: u64 = 7;
const STATE_WORDS: u64 = 6;
/// Mesa's software driver ends any thread's loops after 65,535 turns in all, so a launch stays far below.
const MOST_WORDS_A_THREAD: u64 = 2048;
/// About the words that one launch steps in all its slots, and in one thread.
const WORDS_A_LAUNCH: u64 = 1 << 28;
const WORDS_A_THREAD: u64 = 4096;

/// The plan for up to `wanted` slots, unless a grid is too large for one workgroup to step.
pub(super) fn plan(
    device: &Device,
    design: &Design,
    netlist: &Netlist,
    wanted: u64,
    logs: bool,
) -> Option<Plan> {
    let grid = grid_words(design);
    let threads = (grid / design.states.planes() as u64).div_ceil(2).next_power_of_two().clamp(32, 256);
    let fitting = device.most_buffer_bytes / (16 * grid);
    if grid > MOST_WORDS_A_THREAD * threads || fitting == 0 {
        return None;
    }
    let most_slots = wanted.min(fitting).min(if logs { LOGGED_SLOTS } else { MOST_SLOTS });
    let most_steps = (WORDS_A_THREAD / grid.div_ceil(threads))
        .min(WORDS_A_LAUNCH / (most_slots * grid))
        .clamp(1, 256) as u32;
    // A workgroup that took all of the shared memory would have a core to itself.
    let near_words = if 16 * grid <= (device.shared_bytes / 2).into() { 4 * grid as u32 } else { 1 };
    let shader = shader::words(design, netlist, threads as u32, near_words, most_steps);
    let slot_words = [ORDER_WORDS, STATE_WORDS, 4 * grid];
    Some(Plan { packing: Packing::Words, shader, slot_words, most_slots, most_steps })
}

/// The shader's orders, and how many workgroups they need.
pub(super) fn program(orders: &[Order], most_steps: u32) -> (Vec<u32>, usize) {
    let words = orders.iter().flat_map(|order| {
        order.fill.map_or([0; 5], Fill::words).into_iter().chain([order.flags(), order.steps.min(most_steps)])
    });
    (words.collect(), orders.len())
}

pub(super) fn outcome(state: &[u32]) -> Outcome {
    Outcome::new(state[0], state[1], state[2])
}
