//! What a world becomes, and when.

mod identity;
mod inventory;
mod recurrence;
mod search;
mod trend;

#[cfg(test)]
mod tests;

pub use identity::{Fate, Identity};
pub(super) use inventory::{clusters, shape_of};
pub(super) use search::{End, Limits, Search};

use super::objects::Catalogue;
use crate::world::Pulse;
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
        let mut pulse = Pulse::new(&mut report);
        let mut search = Search::new(self, limits)?;
        let end = search.run(&mut pulse)?;
        Identity::new(end, &search, Catalogue::new(self.rule()).ok(), &mut pulse)
    }

    /// The same without an apgcode or objects, which can cost more than the rest.
    #[doc(hidden)]
    pub fn identify_fate(&self, limit: u64, mut report: impl FnMut(u64) -> bool) -> Result<Identity> {
        let (mut search, mut pulse) =
            (Search::new(self, Limits::of_generations(limit))?, Pulse::new(&mut report));
        Identity::new(search.run(&mut pulse)?, &search, None, &mut pulse)
    }
}

/// The period and displacement of a world that already recurs, if that shows within the [`Limits`].
pub(crate) fn own_motion(
    world: &World,
    generations: u64,
    work: u64,
    report: &mut dyn FnMut(u64) -> bool,
) -> Result<Option<(u64, (i64, i64))>> {
    let (mut search, pulse) = (
        Search::new(world, Limits { work, ..Limits::of_generations(generations) })?,
        &mut Pulse::new(report),
    );
    let End::Recurs { motion, age, .. } = search.run(pulse)? else { return Ok(None) };
    let (lifespan, _) = search.first_recurring(motion, age, pulse)?;
    Ok((lifespan == 0).then_some((motion.period, (motion.displacement.x, motion.displacement.y))))
}
