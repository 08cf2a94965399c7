//! A batch with a bit for each run: a word holds one cell of 32 grids, so one pass of the circuit steps them all.
//!
//! - **No shifts.** A cell's neighbours are whole words, and no bit is wasted at the end of a row.
//! - **On the chip.** The card's memory could not feed the gates. So a workgroup takes its 32 grids into its
//!   registers and its own memory, and does hundreds of generations there.
//! - **Teams.** Between launches each slot has its cells in rows, apart from all others. So every launch forms new
//!   *teams* of 32 slots with like orders, and a run that has ended leaves no idle lane behind.

use std::collections::BTreeMap;

use lifework_kernel::Netlist;

use super::{LOGGED_SLOTS, MOST_SLOTS, Order, Outcome, Packing, Plan, grid_words};
use crate::shader::{self, Stage, Tile};
use crate::{Design, Device};

const LANES: u64 = 32;
/// The words of a team and of a member in the shader's program, and of a fill.
const TEAM_WORDS: usize = 4;
const MEMBER_WORDS: usize = 2;
const FILL_WORDS: usize = 5;
/// A launch of so many operations on words takes a large card a millisecond, and the smallest a tenth of a second.
const OPERATIONS_A_LAUNCH: u64 = 1 << 34;
/// Longer launches would idle the lanes of runs that end, and shorter ones would be mostly loading and storing.
const MOST_STEPS: u64 = 256;
const FEWEST_STEPS: u64 = 128;
/// Mesa's software driver ends any thread's loops after 65,535 turns in all, and a step that is counted takes up
/// to 255 for each plane, and as many for its changes.
const COUNTED_PLANES: u64 = 64;

/// The plan for lanes, if a workgroup can hold a word for each cell.
pub(super) fn plan(device: &Device, design: &Design, netlist: &Netlist, logs: bool) -> Option<Plan> {
    let stage = Stage::new(netlist);
    let tile = Tile::choose(&stage, design.size, device.most_threads, device.shared_bytes)?;
    let team_steps = OPERATIONS_A_LAUNCH / tile.operations(&stage);
    let most_slots = (team_steps / FEWEST_STEPS * LANES).min(if logs { LOGGED_SLOTS } else { MOST_SLOTS });
    let most_steps = match logs {
        true => COUNTED_PLANES / (stage.planes() as u64 + 1),
        false => (team_steps / most_slots.div_ceil(LANES)).min(MOST_STEPS),
    };
    Some(Plan {
        packing: Packing::Lanes,
        shader: shader::lanes(design, &stage, tile, most_steps as u32, logs),
        slot_words: [(TEAM_WORDS + MEMBER_WORDS + FILL_WORDS) as u64, 1, 3 * grid_words(design)],
        most_slots,
        most_steps: most_steps as u32,
    })
}

/// The shader's program for some orders, and how many teams it has.
pub(super) fn program(orders: &[Order], most_steps: u32) -> (Vec<u32>, usize) {
    const OWN_FLAGS: u32 = 3;
    let mut alike = BTreeMap::<_, Vec<usize>>::new();
    for (slot, order) in orders.iter().enumerate().filter(|(_, order)| order.steps > 0 || order.flags() != 0)
    {
        alike.entry([order.steps.min(most_steps), order.flags() & !OWN_FLAGS]).or_default().push(slot);
    }
    // The longest teams start first, so that the card is not left waiting for one.
    let teams = Vec::from_iter(alike.iter().rev().flat_map(|(kind, slots)| {
        let members = LANES as usize >> u32::from(orders[slots[0]].moves_mark);
        slots.chunks(members).map(move |slots| (kind, slots))
    }));
    let first_member = TEAM_WORDS * teams.len();
    let first_fill = first_member + MEMBER_WORDS * alike.values().map(Vec::len).sum::<usize>();
    let (mut heads, mut members, mut fills) = (Vec::new(), Vec::new(), Vec::new());
    for &(&[steps, flags], slots) in &teams {
        heads.extend([(first_member + members.len()) as u32, slots.len() as u32, steps, flags]);
        for &slot in slots {
            let order = &orders[slot];
            members
                .extend([(slot as u32) << 2 | order.flags() & OWN_FLAGS, (first_fill + fills.len()) as u32]);
            if let Some(fill) = order.fill {
                fills.extend(fill.words());
            }
        }
    }
    ([heads, members, fills].concat(), teams.len())
}

pub(super) fn outcome(words: &[u32]) -> Outcome {
    Outcome::new((words[0] & 0xffff) >> 3, words[0] & 7, words[0] >> 16)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn gpu_lanes_are_kept_full_however_the_busy_slots_are_scattered() {
        let order = |slot: u32| match slot % 10 {
            0 => Order { steps: 1000 + slot, stops: true, marks: slot < 99, ..Order::default() },
            1 => Order { steps: 100, moves_mark: true, ..Order::default() },
            _ => Order::default(),
        };
        let (words, teams) = program(&Vec::from_iter((0..650).map(order)), 256);
        let sizes = Vec::from_iter(words.chunks(TEAM_WORDS).take(teams).map(|team| team[1]));
        assert_eq!(sizes, [32, 32, 1, 16, 16, 16, 16, 1]);
    }
}
