//! Following the runs that did not settle past the limit, where the median lifespan needs that.

use super::{Ensemble, Lifespans, Runner, Sweep, USUAL_LIMIT};
use crate::Result;

/// Runs are followed for this many times the limit, and at least for as long as a soup of Life lasts.
const FOLLOWING_FACTOR: u64 = 16;
const SHORTEST_FOLLOWING: u64 = 20_000;

impl Sweep {
    /// Whether runs that did not settle are followed past the limit, to make the
    /// [median lifespan](super::DensityRow::lifespan_median) certain.
    ///
    /// By default they are wherever this sweep's own median needs that. Give `true` to parts that are to be
    /// [merged](Ensemble::merge), since the whole may need it where a part does not; or `false` to save the time.
    pub fn follow_unsettled(self, follows: bool) -> Self {
        Self { follows: Some(follows), ..self }
    }

    /// The limit of runs that are followed. They cost no more than those of a sweep with the usual limit.
    fn horizon(&self) -> u64 {
        self.limit.saturating_mul(FOLLOWING_FACTOR).clamp(SHORTEST_FOLLOWING, USUAL_LIMIT).max(self.limit)
    }

    /// Follows about `most` more runs for each thread at one density, and says whether there were any to follow.
    /// This also finds the lifespans that a checkpoint lacks, if it holds only their sums.
    pub(super) fn follow_some(
        &self,
        ensemble: &mut Ensemble,
        row: usize,
        most: u64,
        report: &mut dyn FnMut(u64) -> bool,
    ) -> Result<bool> {
        let (lifespans, settled) = (&mut ensemble.0.known[row], ensemble.0.lifespans[row].count);
        let within_reach = if self.horizon() > self.limit { self.runs } else { settled };
        let can_gain =
            self.task.chance.is_none() && lifespans.followed < self.runs && lifespans.known() < within_reach;
        let is_needed = || settled > self.runs / 2 && lifespans.median(self.runs).is_none();
        if !(can_gain && self.follows.unwrap_or_else(is_needed)) {
            return Ok(false);
        }
        let (densities, limit) = (vec![self.densities[row]], self.horizon());
        let longer = Self { densities, limit, series: None, average_from: None, ..self.clone() };
        let runner = Runner::new(&longer)?;
        let (first, mut found) = (lifespans.followed, runner.empty_ensemble());
        let length = runner.longest_slice(first).min(most.saturating_mul(runner.threads as u64));
        runner.run(&(first..first + length), &mut found, &mut Vec::new(), report)?;
        if first == 0 {
            lifespans.counts.clear();
        }
        lifespans.merge(&Lifespans { followed: length, ..found.0.known.remove(0) });
        Ok(true)
    }
}
