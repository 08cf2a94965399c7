//! How long a step to take.
//!
//! A long step is never more work than two short ones, but it has no generation in between to show
//! or to save. So steps grow while they are quick, or while being short is a real part of their cost.

use std::time::Duration;

use crate::Integer;
use crate::cells::BLOCK_LEVEL;

const QUICK: Duration = Duration::from_millis(500);
const SLOW: Duration = Duration::from_secs(4);

pub(super) struct StepSize {
    /// The longest step wanted is 2 to this power.
    exponent: u32,
}

impl StepSize {
    /// Any step visits every node of the pattern, so one that is short for most of them saves nothing.
    pub fn new(busiest_level: u32) -> Self {
        Self { exponent: busiest_level - 2 }
    }

    /// The next step is 2 to this power. Odd generations are left for last.
    pub fn exponent(&self, remaining: &Integer) -> u32 {
        self.exponent.min(remaining.bit_length() as u32 - 1)
    }

    /// Learns from a step, given its work on nodes that took their longest step and on the others.
    pub fn record(&mut self, exponent: u32, time: Duration, [full, short]: [u64; 2], remaining: &Integer) {
        if exponent < self.exponent {
            return;
        }
        // Steps double only when whole doubled ones remain. Otherwise short steps would be left for last,
        // when the world is at its widest, and each of them costs a node at every level.
        let is_aligned = !remaining.bit(exponent);
        if is_aligned && (time < QUICK || short > full / 50) {
            self.exponent += 1;
        } else if time > SLOW && short < full / 200 {
            self.exponent = (exponent - 1).max(BLOCK_LEVEL - 2);
        }
    }
}
