//! What a world becomes, and when.

mod identity;
mod inventory;
mod json;
mod parts;
mod recurrence;
mod search;
mod trend;

#[cfg(test)]
mod tests;

pub use identity::{Fate, Identity};
pub(super) use inventory::{clusters, shape_of};
pub(super) use search::{End, Limits, Search};

use super::objects::Catalogue;
use crate::platform::Reporter;
use crate::{Result, World};

/// The default limits: generations, and on an infinite grid live cells summed over them.
const USUAL_LIMITS: Limits = Limits { generations: 1_000_000, work: 10_000_000_000, stops_at_sawtooth: true };

impl World {
    /// Finds out what this world becomes, and when. The world itself stays as it is.
    ///
    /// The answer is [`Fate::Unknown`] after a million generations or, on an infinite grid, once the
    /// populations of all generations add up to 10^10, or rise and fall like a replicator's.
    ///
    /// ```
    /// use lifework::{Fate, World};
    ///
    /// let identity = World::load("r-pentomino")?.identify()?;
    /// assert_eq!(identity.fate(), Fate::Ash);
    /// assert_eq!((identity.lifespan(), identity.population()), (Some(1103), Some(116)));
    /// # Ok::<(), lifework::Error>(())
    /// ```
    pub fn identify(&self) -> Result<Identity> {
        self.identify_with(None, |_| true)
    }

    /// Like [`identify`](Self::identify), but a `limit` of generations replaces all of its limits.
    ///
    /// `report` is told the generations examined, several times a second, and can stop it with `false`.
    pub fn identify_with(&self, limit: Option<u64>, mut report: impl FnMut(u64) -> bool) -> Result<Identity> {
        let limits = limit.map_or(USUAL_LIMITS, Limits::of_generations);
        let mut reporter = Reporter::new(&mut report);
        let mut search = Search::new(self, limits)?;
        let end = search.run(&mut reporter)?;
        Identity::new(end, &search, Catalogue::new(self.rule()).ok(), &mut reporter)
    }

    /// Like [`identify_with`](Self::identify_with), but finds no apgcode and no objects, which can take
    /// longer than all the rest.
    pub fn identify_fate(&self, limit: u64, mut report: impl FnMut(u64) -> bool) -> Result<Identity> {
        let (mut search, mut reporter) =
            (Search::new(self, Limits::of_generations(limit))?, Reporter::new(&mut report));
        Identity::new(search.run(&mut reporter)?, &search, None, &mut reporter)
    }
}

/// The period and displacement of a world that already recurs, if that shows within the [`Limits`].
pub(crate) fn own_motion(
    world: &World,
    generations: u64,
    work: u64,
    report: &mut dyn FnMut(u64) -> bool,
) -> Result<Option<(u64, (i64, i64))>> {
    let (mut search, reporter) = (
        Search::new(world, Limits { work, ..Limits::of_generations(generations) })?,
        &mut Reporter::new(report),
    );
    let End::Recurs { motion, age, .. } = search.run(reporter)? else { return Ok(None) };
    let (lifespan, _) = search.first_recurring(motion, age, reporter)?;
    Ok((lifespan == 0).then_some((motion.period, (motion.displacement.x, motion.displacement.y))))
}
