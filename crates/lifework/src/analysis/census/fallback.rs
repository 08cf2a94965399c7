//! The few soups that a runner cannot finish, which get the search that `identify` does.

use super::replicator::replicates;
use super::soup::Soup;
use super::tally::Tally;
use crate::analysis::identify::{End, Limits, Search, clusters, shape_of};
use crate::analysis::objects::{Catalogue, Envelope, MOST_WORK, Orbit, Shape};
use crate::platform::Reporter;
use crate::{Result, World};

const LIMITS: Limits = Limits { generations: 120_000, work: 1 << 28, stops_at_sawtooth: false };
/// A soup that grows is counted at this generation, which is about where apgsearch leaves it.
const GROWTH_COUNTED_AT: u64 = 36_000;
/// How many times its population is checked on the way there.
const SIZE_CHECKS: u64 = 72;
/// A growing soup's objects count if they have a short period, and are still there this much later.
const LONGEST_PERIOD: u64 = 30;
const OUTLASTED: u64 = 240;

/// How a soup leaves the runner.
pub(super) struct Handover {
    /// The search goes on from here.
    pub generation: u64,
    /// Whether it grew too large.
    pub has_spread: bool,
}

/// Adds a soup to `tally`, which after an error is as it was.
pub(super) fn examine(
    (soup, start): (&Soup, &World),
    Handover { generation, has_spread }: Handover,
    catalogue: &mut Catalogue,
    tally: &mut Tally,
    reporter: &mut Reporter,
) -> Result<()> {
    let mut world = start.try_clone()?;
    reporter.advance(&mut world, generation)?;
    if has_spread && replicates(&world, start.task(), LIMITS.generations, reporter)? {
        tally.unsettled.insert(soup.clone());
        return Ok(());
    }
    let mut search = Search::new(&world, LIMITS)?;
    let end = search.run(reporter)?;
    let is_growing = matches!(end, End::Grows { .. });
    let orbits = match end {
        End::Ash { ash, .. } | End::Recurs { ash: ash @ Some(_), .. } => ash.map(|ash| ash.orbits),
        End::Recurs { motion, .. } => clusters(&search.world, motion.period, catalogue.dynamics(), reporter)?,
        End::Grows { .. } => {
            Some(finished_objects(start.try_clone()?, catalogue, reporter)?.unwrap_or_default())
        }
        End::GrowsQuadratically { .. } | End::Unknown => None,
    };
    let kinds = catalogue.count(orbits.iter().flatten(), reporter)?;
    if is_growing {
        tally.growing.insert(soup.clone());
    }
    if orbits.is_none() {
        tally.unsettled.insert(soup.clone());
    }
    for kind in kinds {
        tally.add(kind.apgcode(), kind.count(), soup);
    }
    Ok(())
}

/// The objects that a growing soup has made so far, unless it is too large to tell.
fn finished_objects(
    mut world: World,
    catalogue: &Catalogue,
    reporter: &mut Reporter,
) -> Result<Option<Vec<Orbit>>> {
    // Steady growth can end in an explosion, so the size is looked at on the way.
    for _ in 0..SIZE_CHECKS {
        reporter.advance(&mut world, GROWTH_COUNTED_AT / SIZE_CHECKS)?;
        if world.population() > MOST_WORK / LONGEST_PERIOD {
            return Ok(None);
        }
    }
    let (dynamics, Some(bounds)) = (catalogue.dynamics(), world.bounds()) else { return Ok(None) };
    let shape = shape_of(&world, LONGEST_PERIOD)?;
    let envelope = shape.and_then(|shape| Envelope::on_plane(shape, dynamics, LONGEST_PERIOD, reporter));
    let clusters = envelope.and_then(|envelope| envelope.clusters(Some, reporter));
    reporter.advance(&mut world, OUTLASTED)?;
    let lasting = |cluster: Shape| {
        let orbit = Orbit::find(cluster, dynamics, LONGEST_PERIOD, reporter)?;
        let lasts = orbit.cells_at(OUTLASTED).all(|cell| world.get(bounds.x() + cell.x, bounds.y() + cell.y));
        lasts.then_some(orbit)
    };
    let orbits = clusters.map(|clusters| clusters.into_iter().filter_map(lasting).collect());
    reporter.check().map(|()| orbits)
}
