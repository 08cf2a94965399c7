//! The median lifespan, where it is certain.
//!
//! A run that did not settle need not be long-lived: an early glider on a large torus has a short lifespan, and a
//! period that passes the limit. So its lifespan counts as unknown, and there is a median only if it is the same
//! whatever the unknown ones are. To that end the runs can be *followed*: done again, with a later limit.

use serde::{Deserialize, Serialize};

/// The lifespans that are known of the runs at one density.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub(super) struct Lifespans {
    /// Each lifespan, in rising order, with its number of runs. It takes k^2 / 2 generations to make k entries.
    pub counts: Vec<(u64, u64)>,
    /// How many runs have been followed. Once any has, the counts are of those alone.
    pub followed: u64,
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

    pub fn known(&self) -> u64 {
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
