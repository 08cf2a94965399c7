//! Hints of where ships may be, and of whether a soup is repeating itself.

use super::cells::{Corners, box_of};
use super::patch::Patch;
use crate::isa::{Isa, with_isa};

impl Patch {
    /// Lists the box of the live cells in each tile that the last cycle changed, and returns a hash of
    /// those tiles which is the same on any instruction set.
    pub fn activity(&self, boxes: &mut Vec<Corners>) -> u32 {
        boxes.clear();
        with_isa!(self.set, |isa| isa.run(
            #[inline(always)]
            || {
                let mut hash = 0u64;
                for place in self.changed[..self.changed_count].iter().map(|&place| usize::from(place)) {
                    let tile = self.tile(place).get(0);
                    let lines = tile.live_lines(isa, [u32::MAX; 2]);
                    boxes.extend(box_of(place, lines));
                    let summary = u64::from(tile.sum()) << 32 | u64::from(lines[1]);
                    let mixed = (summary ^ (place as u64) << 13).wrapping_mul(0x9e37_79b9_7f4a_7c15);
                    // The tiles can come in any order.
                    hash = hash.wrapping_add((mixed ^ mixed >> 29).wrapping_mul(0xbf58_476d_1ce4_e5b9));
                }
                (hash >> 32 ^ hash) as u32
            }
        ))
    }
}
