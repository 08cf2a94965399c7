//! How long a step to take.
//!
//! A long step is never more work than two short ones, but it has no generation in between to show
//! or to save. So steps grow while they are quick, or while being short is a real part of their cost.

use std::time::Duration;

use crate::Integer;

const QUICK: Duration = Duration::from_millis(500);
const SLOW: Duration = Duration::from_secs(4);
/// The kernel does this many doublings in one go, so a shorter first step would save nothing.
const FIRST_EXPONENT: u32 = 4;

pub(super) struct Stride {
    /// The longest step wanted is 2 to this power.
    exponent: u32,
    done: Integer,
}

impl Stride {
    pub fn new() -> Self {
        Self { exponent: FIRST_EXPONENT, done: Integer::ZERO }
    }

    /// The next step is 2 to this power. Odd generations are left for last.
    pub fn exponent(&self, remaining: &Integer) -> u32 {
        self.exponent.min(remaining.bit_length() as u32 - 1)
    }

    /// Learns from a step, given its work on nodes that took their longest step and on the others.
    pub fn record(&mut self, exponent: u32, time: Duration, [full, short]: [u64; 2]) {
        self.done += Integer::power_of_two(exponent);
        if exponent < self.exponent {
            return;
        }
        // A periodic pattern meets its old states again only if steps keep to multiples of their length.
        let is_aligned = !self.done.bit(exponent);
        if is_aligned && (time < QUICK || short > full / 50) {
            self.exponent += 1;
        } else if time > SLOW && short < full / 200 {
            self.exponent = (exponent - 1).max(FIRST_EXPONENT);
        }
    }
}
