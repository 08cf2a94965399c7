//! The generations over which a run is averaged, and how its cycle stands in for the late ones.

use serde::{Deserialize, Serialize};

use super::{Run, Sweep};
use crate::{Error, Result};

/// With totals up to this, the squares of the totals of 2^24 runs still add up within 128 bits.
const LARGEST_TOTAL: u128 = 1 << 52;

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub(super) struct Window {
    first: u64,
    last: u64,
    cells: u64,
}

impl Window {
    pub fn of(sweep: &Sweep) -> Option<Self> {
        sweep.average_from.map(|first| Self { first, last: sweep.limit, cells: sweep.cells() })
    }

    pub fn check(sweep: &Sweep) -> Result<()> {
        let Some(Self { first, last, cells }) = Self::of(sweep) else { return Ok(()) };
        let cause = match last.checked_sub(first) {
            None => "it would end before it starts; give a later end",
            Some(span) if (u128::from(span) + 1) * u128::from(cells) > LARGEST_TOTAL => {
                "its sums would be too large; give an earlier end"
            }
            Some(_) => return Ok(()),
        };
        Err(Error::argument(format!("there is no average from generation {first} to {last}: {cause}"))
            .hinting(crate::Hint::Generations))
    }

    /// What the totals of populations and of changes are divided by. Generation 0 has no changes.
    pub fn units(&self) -> [Option<f64>; 2] {
        let unit = |first: u64| Some((self.last.checked_sub(first)? + 1) as f64 * self.cells as f64);
        [unit(self.first), unit(self.first.max(1))]
    }

    /// Where a replay has to start counting: the changes into the next generation may matter.
    pub fn first_needed(&self, run: &Run) -> u64 {
        self.first.saturating_sub(1).min(run.lifespan().unwrap_or(u64::MAX))
    }

    pub fn last_needed(&self, run: &Run) -> u64 {
        run.cycle.map_or(self.last, |(lifespan, period)| lifespan + period)
    }

    /// For how many generations of the window one generation stands: with its population, and with its changes.
    pub fn weights(&self, run: &Run, generation: u64) -> [u64; 2] {
        // The changes into a cycle's first generation differ from those into its later returns.
        [0, 1].map(|lag| match run.cycle {
            _ if generation < lag || generation > self.last => 0,
            Some((lifespan, period)) if generation - lag >= lifespan + period => 0,
            Some((lifespan, period)) if generation - lag >= lifespan => {
                let before = self.first.saturating_sub(generation).div_ceil(period);
                ((self.last - generation) / period + 1).saturating_sub(before)
            }
            _ => u64::from(generation >= self.first),
        })
    }

    /// Adds a generation's population and changes to a run's totals.
    pub fn add(&self, totals: &mut [u64; 2], run: &Run, generation: u64, counts: [u64; 2]) {
        let weights = self.weights(run, generation);
        (0..2).for_each(|which| totals[which] += weights[which] * counts[which]);
    }
}
