//! The proof that a pattern has fallen into periodic parts which can never meet again.

use std::collections::BTreeMap;

use num_integer::Integer as _;

use super::partition::Partition;
use super::{Course, Dynamics, Envelope, Motion, Orbit, Shape};
use crate::job::Reporter;

/// Populations with a longer period than this are not listed.
const LONGEST_POPULATION_PERIOD: u64 = 1 << 20;

/// Clusters, each periodic alone, that stay out of each other's reach for ever.
#[derive(Debug)]
pub(crate) struct Ash {
    pub orbits: Vec<Orbit>,
}

impl Ash {
    /// Tries to prove it, with clusters whose periods are at most `longest`.
    ///
    /// Failure shows nothing: ships that will only just miss each other have first to pass.
    pub fn prove(shape: Shape, dynamics: &Dynamics, longest: u64, reporter: &mut Reporter) -> Option<Self> {
        let clusters = Envelope::on_plane(shape, dynamics, longest, reporter)?.clusters(Some, reporter)?;
        let mut find = |cluster| Orbit::find(cluster, dynamics, longest, reporter);
        let mut fleets = BTreeMap::<[u64; 2], Vec<(Course, Orbit)>>::new();
        for cluster in clusters {
            let orbit = find(cluster)?;
            let course = Course::of(&orbit);
            fleets.entry(course.fleet()).or_default().push((course, orbit));
        }
        let fleets = fleets.into_values().map(|fleet| join_neighbours(fleet, &mut find));
        let fleets: Vec<_> = fleets.collect::<Option<_>>()?;
        let mut pairs = (0..fleets.len()).flat_map(|one| (0..one).map(move |other| (one, other)));
        let is_proved = !pairs.any(|(one, other)| may_meet(&fleets[one], &fleets[other], reporter));
        is_proved.then(|| Self { orbits: fleets.into_iter().flatten().map(|(_, orbit)| orbit).collect() })
    }

    /// Whether all parts have one velocity, so that the whole recurs.
    pub fn moves_as_one(&self) -> bool {
        self.orbits.windows(2).all(|pair| pair[0].motion().velocity() == pair[1].motion().velocity())
    }

    /// The motion of ash that moves as one, unless its period is longer than `longest`.
    pub fn motion(&self, longest: u64) -> Option<Motion> {
        let period = common_period(self.orbits.iter().map(Orbit::period), longest)?;
        let first = self.orbits.first()?;
        Some(Motion { period, displacement: first.displacement.times((period / first.period()) as i64) })
    }

    /// One least period of the population, from the first phase.
    pub fn populations(&self) -> Option<Vec<u64>> {
        total_populations(
            self.orbits.iter().map(|orbit| orbit.phases.iter().map(Shape::population).collect()),
        )
    }
}

/// One least period of the sum of some cycles of populations, unless that is too long.
pub(crate) fn total_populations(cycles: impl Iterator<Item = Vec<u64>>) -> Option<Vec<u64>> {
    let mut by_period = BTreeMap::<usize, Vec<u64>>::new();
    for populations in cycles.map(least_period) {
        let sums = by_period.entry(populations.len()).or_insert_with(|| vec![0; populations.len()]);
        sums.iter_mut().zip(populations).for_each(|(sum, population)| *sum += population);
    }
    let period = common_period(by_period.keys().map(|&period| period as u64), LONGEST_POPULATION_PERIOD)?;
    let total = |generation| by_period.values().map(|sums| sums[generation % sums.len()]).sum();
    Some(least_period((0..period as usize).map(total).collect()))
}

/// Makes one cluster of any whose boxes are within reach, in a fleet that has one velocity.
fn join_neighbours(
    mut fleet: Vec<(Course, Orbit)>,
    find: &mut impl FnMut(Shape) -> Option<Orbit>,
) -> Option<Vec<(Course, Orbit)>> {
    loop {
        // Boxes within reach share a band, and there each need be tried only with the next few across.
        let courses = Vec::from_iter(fleet.iter().map(|&(course, _)| course));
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
        let as_one = |mut group: Vec<(Course, Orbit)>| {
            if group.len() == 1 {
                return group.pop();
            }
            let orbit = find(group.iter().flat_map(|(_, orbit)| orbit.cells_at(0)).collect())?;
            (orbit.motion().velocity() == group[0].0.velocity).then(|| (Course::of(&orbit), orbit))
        };
        fleet = groups.into_iter().map(as_one).collect::<Option<_>>()?;
        if fleet.len() == count {
            return Some(fleet);
        }
    }
}

/// They may, for all that is known, once the work has been stopped.
fn may_meet(one: &[(Course, Orbit)], other: &[(Course, Orbit)], reporter: &mut Reporter) -> bool {
    if reporter.spend((one.len() + other.len()) as u64).is_none() {
        return true;
    }
    // Most members are clear of the other fleet as a whole, which spares trying every pair.
    let at_risk = |fleet: &[(Course, Orbit)], other: &[(Course, Orbit)]| {
        let whole = other.iter().map(|&(course, _)| course).reduce(Course::union);
        let courses = fleet.iter().map(|&(course, _)| course);
        Vec::from_iter(courses.filter(|course| whole.is_some_and(|whole| course.may_meet(&whole, 0))))
    };
    let (ours, theirs) = (at_risk(one, other), at_risk(other, one));
    ours.iter().any(|course| {
        reporter.spend(theirs.len() as u64).is_none() || theirs.iter().any(|other| course.may_meet(other, 0))
    })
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
