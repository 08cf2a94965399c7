//! The proof that a pattern has fallen into periodic parts which can never meet again.
//!
//! The pattern is cut into clusters, and each is run alone until it recurs. Its *course* is then a box in
//! steady motion. Clusters of one velocity are a *fleet*: those whose boxes are within reach are joined and
//! run again. What is left is to show that no two boxes of different fleets ever come within reach.

use std::collections::BTreeMap;
use std::ops::RangeInclusive;

use num_integer::Integer as _;

use super::{Course, Dynamics, Envelope, Motion, Orbit, Partition, Shape, clusters_by_mesh};
use crate::job::Reporter;
use crate::{Result, Rule, World};

/// Where each cluster needs an engine, a pattern with more cells or clusters than these is not taken apart.
const MOST_CELLS: u64 = 1 << 20;
const MOST_CLUSTERS: usize = 1 << 13;
/// The sides, in reaches, of the meshes by which such a pattern is cut. One object's parts may lie far apart.
const MESHES: [i64; 3] = [1, 3, 12];
/// Populations with a longer period than this are not listed.
const LONGEST_POPULATION_PERIOD: u64 = 1 << 20;

/// Clusters, each periodic alone, that stay out of each other's reach for ever.
#[derive(Debug)]
pub(crate) struct Ash {
    /// The clusters, a fleet at a time.
    pub orbits: Vec<Orbit>,
}

impl Ash {
    /// Tries to [prove](Self::prove) that a world on the plane is ash, in the places of its shape.
    pub fn of(world: &World, longest: u64, reporter: &mut Reporter) -> Result<Option<Self>> {
        let listed_generations = match world.rule() {
            rule if rule.is_two_state_3x3() => longest,
            rule if rule.has_birth_on_zero() || world.cells()?.population() > MOST_CELLS => return Ok(None),
            _ => 0,
        };
        let dynamics =
            Dynamics::new(world.rule(), world.rule().phase(world.generation()), &world.task().settings);
        let shape = Shape::of_world(world, listed_generations)?;
        let ash = shape.and_then(|shape| Self::prove(shape, &dynamics, longest, reporter));
        reporter.check().map(|()| ash)
    }

    /// Tries to prove that a shape is ash, with clusters whose periods are at most `longest`.
    ///
    /// Failure shows nothing: ships that will only just miss each other have first to pass.
    pub fn prove(shape: Shape, dynamics: &Dynamics, longest: u64, reporter: &mut Reporter) -> Option<Self> {
        if dynamics.steps_lists() {
            let envelope = Envelope::on_plane(shape, dynamics, longest, reporter)?;
            let clusters = envelope.clusters(dynamics.reach(), Some, reporter)?;
            return Self::of_clusters(clusters, dynamics, longest, reporter);
        }
        // An envelope would list an engine's every generation, and search the whole reach of each cell.
        MESHES.into_iter().find_map(|mesh| {
            let clusters = clusters_by_mesh(&shape, mesh * dynamics.reach(), reporter)?;
            (clusters.len() <= MOST_CLUSTERS)
                .then(|| Self::of_clusters(clusters, dynamics, longest, reporter))?
        })
    }

    /// The proof itself, which is sound however the clusters were cut.
    fn of_clusters(
        clusters: Vec<Shape>,
        dynamics: &Dynamics,
        longest: u64,
        reporter: &mut Reporter,
    ) -> Option<Self> {
        let mut find = |cluster| Orbit::find(cluster, dynamics, longest, reporter);
        let (mut fleets, mut ash) = (BTreeMap::<_, Vec<Orbit>>::new(), Self { orbits: Vec::new() });
        for cluster in clusters {
            let orbit = find(cluster)?;
            fleets.entry(orbit.course.velocity.map(f64::to_bits)).or_default().push(orbit);
        }
        for fleet in fleets.into_values() {
            ash.orbits.extend(join_neighbours(fleet, &mut find)?);
        }
        ash.for_each_passing(0.0..=f64::INFINITY, reporter, |_| None).map(|()| ash)
    }

    /// Visits each cluster that is within reach of another fleet's `during` some generations, which may be
    /// past ones. Gives `None` as soon as `visit` does.
    pub fn for_each_passing<'a>(
        &'a self,
        during: RangeInclusive<f64>,
        reporter: &mut Reporter,
        mut visit: impl FnMut(&'a Orbit) -> Option<()>,
    ) -> Option<()> {
        let meets = |one: &Course, other: &Orbit| one.may_meet_during(&other.course, during.clone());
        let fleets = self.orbits.chunk_by(|one, other| one.course.velocity == other.course.velocity);
        let whole = |fleet: &[Orbit]| fleet.iter().map(|orbit| orbit.course).reduce(Course::union);
        let fleets = Vec::from_iter(fleets.filter_map(|fleet| Some((whole(fleet)?, fleet))));
        for (ours, fleet) in &fleets {
            // Most clusters are clear of another fleet as a whole, which spares trying every pair.
            let others = fleets.iter().filter(|(theirs, _)| theirs.velocity != ours.velocity);
            let near = |other: &'a [Orbit]| Vec::from_iter(other.iter().filter(|orbit| meets(ours, orbit)));
            let others = Vec::from_iter(others.map(|(theirs, other)| (theirs, near(other))));
            for orbit in *fleet {
                let near = others.iter().filter(|(theirs, _)| meets(theirs, orbit)).map(|(_, near)| near);
                reporter.spend(1 + near.clone().map(Vec::len).sum::<usize>() as u64)?;
                if near.flatten().any(|other| meets(&orbit.course, other)) {
                    visit(orbit)?;
                }
            }
        }
        Some(())
    }

    /// Whether all parts have one velocity, so that the whole recurs.
    pub fn moves_as_one(&self) -> bool {
        self.orbits.windows(2).all(|pair| pair[0].course.velocity == pair[1].course.velocity)
    }

    /// The motion of ash that moves as one, unless its period is longer than `longest`.
    pub fn motion(&self, longest: u64) -> Option<Motion> {
        let period = common_period(self.orbits.iter().map(Orbit::period), longest)?;
        let first = self.orbits.first()?;
        Some(Motion { period, displacement: first.displacement.times((period / first.period()) as i64) })
    }

    /// One least period of the population, from the first phase, unless that is too long.
    pub fn populations(&self, rule: &Rule) -> Option<Vec<u64>> {
        let alive = |phase: &Shape| phase.cells().filter(|&(_, state)| rule.is_alive(state)).count() as u64;
        let mut by_period = BTreeMap::<usize, Vec<u64>>::new();
        for orbit in &self.orbits {
            let populations = least_period(orbit.phases.iter().map(alive).collect());
            let sums = by_period.entry(populations.len()).or_insert_with(|| vec![0; populations.len()]);
            sums.iter_mut().zip(populations).for_each(|(sum, population)| *sum += population);
        }
        let period = common_period(by_period.keys().map(|&period| period as u64), LONGEST_POPULATION_PERIOD)?;
        let total = |generation| by_period.values().map(|sums| sums[generation % sums.len()]).sum();
        Some(least_period((0..period as usize).map(total).collect()))
    }
}

/// Makes one cluster of any whose boxes are within reach, in a fleet that has one velocity.
fn join_neighbours(
    mut fleet: Vec<Orbit>,
    find: &mut impl FnMut(Shape) -> Option<Orbit>,
) -> Option<Vec<Orbit>> {
    loop {
        // Boxes within reach share a band, and there each need be tried only with the next few across.
        let courses = Vec::from_iter(fleet.iter().map(|orbit| orbit.course));
        let in_bands = |(member, course): (usize, &Course)| course.bands().map(move |band| (band, member));
        let mut entries = Vec::from_iter(courses.iter().enumerate().flat_map(in_bands));
        entries.sort_by(|a, b| a.0.cmp(&b.0).then(courses[a.1].low[0].total_cmp(&courses[b.1].low[0])));
        let mut joined = Partition::new(fleet.len());
        for (place, &(band, one)) in entries.iter().enumerate() {
            let is_near =
                |next: &&(i64, usize)| next.0 == band && !courses[one].ends_before(&courses[next.1]);
            for &(_, other) in entries[place + 1..].iter().take_while(is_near) {
                if courses[one].may_meet(&courses[other], 0) {
                    joined.join(one, other);
                }
            }
        }
        let (count, groups) = (fleet.len(), joined.group(fleet));
        let as_one = |mut group: Vec<Orbit>| {
            if group.len() == 1 {
                return group.pop();
            }
            let cells = group.iter().flat_map(|orbit| orbit.cells_at(0));
            find(cells.collect()).filter(|orbit| orbit.course.velocity == group[0].course.velocity)
        };
        fleet = groups.into_iter().map(as_one).collect::<Option<_>>()?;
        if fleet.len() == count {
            return Some(fleet);
        }
    }
}

fn common_period(mut periods: impl Iterator<Item = u64>, longest: u64) -> Option<u64> {
    periods.try_fold(1u64, |common, period| {
        common.checked_mul(period / common.gcd(&period)).filter(|&common| common <= longest)
    })
}

/// Cuts a cycle down to the shortest that repeats to make it.
fn least_period(mut cycle: Vec<u64>) -> Vec<u64> {
    let length = cycle.len();
    let repeats =
        |&period: &usize| length.is_multiple_of(period) && cycle[period..] == cycle[..length - period];
    cycle.truncate((1..length).find(repeats).unwrap_or(length));
    cycle
}
