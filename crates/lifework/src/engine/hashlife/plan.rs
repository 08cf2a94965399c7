//! The terms of one step.

/// What all workers on a step are told.
#[derive(Default, Clone, Copy)]
pub(super) struct Plan {
    /// The step is 2 to this power.
    pub exponent: u32,
    /// The schedule's turn. A step is only ever cut into even parts, so all start at this one.
    pub turn: u16,
    /// The level of a node whose quarters are leaves.
    pub lowest_level: u32,
    pub batch_size: usize,
    /// The least work that is handed over, in nodes of the lowest level.
    pub smallest_job: usize,
    /// Whether a collection is near enough for the uses of results to be worth counting.
    pub counts_uses: bool,
}

impl Plan {
    /// The tag of the results that are wanted at a level.
    #[inline(always)]
    pub fn tag(&self, level: u32) -> u16 {
        1 + 2 * self.exponent.min(level - 2) as u16 + self.turn
    }

    /// The generations by which four leaves are advanced.
    pub fn leaf_generations(&self) -> u32 {
        1 << self.exponent.min(self.lowest_level - 2)
    }
}
