//! The median lifespan, where it is certain.
//!
//! A run that did not settle need not be long-lived: an early glider on a large torus has a short lifespan, and a
//! period that passes the limit. So its lifespan counts as unknown, and there is a median only if it is the same
//! whatever the unknown ones are. To that end the runs can be *followed*: done again, with a later limit.

use serde::{Deserialize, Serialize};

use super::{Ensemble, Runner, Sweep, USUAL_LIMIT};
use crate::Result;

/// Runs are followed for this many times the limit, and at least for as long as a soup of Life lasts.
const FOLLOWING_FACTOR: u64 = 16;
const SHORTEST_FOLLOWING: u64 = 20_000;

/// The lifespans that are known of the runs at one density.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub(super) struct Lifespans {
    /// Each lifespan, in rising order, with its number of runs. It takes k^2 / 2 generations to make k entries.
    counts: Vec<(u64, u64)>,
    /// How many runs have been followed. Once any has, the counts are of those alone.
    followed: u64,
}

impl Lifespans {
    pub fn add(&mut self, lifespan: u64, runs: u64) {
        match self.counts.binary_search_by_key(&lifespan, |&(known, _)| known) {
            Ok(place) => self.counts[place].1 += runs,
            Err(place) => self.counts.insert(place, (lifespan, runs)),
        }
    }

    pub fn merge(&mut self, other: &Self) {
        other.counts.iter().for_each(|&(lifespan, runs)| self.add(lifespan, runs));
        self.followed += other.followed;
    }

    fn known(&self) -> u64 {
        self.counts.iter().fold(0, |known, &(_, runs)| known.saturating_add(runs))
    }

    /// The lifespan at a place, from 0, among the known ones in rising order.
    fn at(&self, mut place: u64) -> Option<u64> {
        let is_there =
            |&&(_, runs): &&(u64, u64)| place.checked_sub(runs).map(|later| place = later).is_none();
        self.counts.iter().find(is_there).map(|&(lifespan, _)| lifespan)
    }

    /// The median of so many runs, if it is the same with the unknown lifespans all 0 and all endless.
    pub fn median(&self, runs: u64) -> Option<f64> {
        let unknown = runs.checked_sub(self.known())?;
        let certain = |place: u64| {
            let least = place.checked_sub(unknown).map_or(Some(0), |place| self.at(place));
            self.at(place).filter(|&most| least == Some(most)).map(|lifespan| lifespan as f64)
        };
        Some(certain(runs.checked_sub(1)? / 2)?.midpoint(certain(runs / 2)?))
    }
}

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
