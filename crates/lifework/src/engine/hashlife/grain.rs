//! Whether 8x8 [leaves](super::leaves) still pay.
//!
//! The nodes from 64x64 up are the same with leaves of either size. Small leaves find each of their results from
//! smaller nodes, and large ones from the rule's circuit. That is dearer than a look-up, but cheaper than many new
//! nodes, and in a chaos nearly all small nodes are new. Large leaves then also take a third of the memory.

use crate::cells::BLOCK_LEVEL;

/// How many nodes have been advanced that are smaller than 64x64, and how many others.
#[derive(Debug, Clone, Copy, Default)]
pub(super) struct Sizes {
    small: u64,
    large: u64,
}

impl Sizes {
    #[inline(always)]
    pub fn count(&mut self, level: u32, nodes: usize) {
        *if level < BLOCK_LEVEL { &mut self.small } else { &mut self.large } += nodes as u64;
    }

    pub fn plus(self, other: Self) -> Self {
        Self { small: self.small + other.small, large: self.large + other.large }
    }

    fn all(self) -> u64 {
        self.small + self.large
    }
}

/// Judges the later half of the work, each time that it has doubled. The earlier half went on learning.
pub(super) struct Grain {
    /// The work at the last judgement.
    before: Option<Sizes>,
    /// How many nodes there will have been at the next.
    due: u64,
}

impl Grain {
    /// The first judgement comes after `fewest` nodes.
    pub fn new(fewest: u64) -> Self {
        Self { before: None, due: fewest / 2 }
    }

    /// Whether large leaves would be quicker, under a rule that takes `cost` times as long as B3/S23.
    pub fn is_too_fine(&mut self, work: Sizes, cost: usize) -> bool {
        /// Besides its circuit, a square of large leaves costs as much as so many small nodes.
        const OVERHEAD: f64 = 3.5;
        if work.all() <= self.due {
            return false;
        }
        self.due = 2 * work.all();
        self.before.replace(work).is_some_and(|before| {
            // The counts fall when workers are dismissed for want of memory.
            let [small, large] =
                [work.small.saturating_sub(before.small), work.large.saturating_sub(before.large)];
            small as f64 > (OVERHEAD + cost as f64) * large as f64
        })
    }
}
