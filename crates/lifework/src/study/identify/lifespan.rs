//! The lifespan of ash: the first generation from which every cell belongs to a part that goes on as it would alone.
//!
//! The parts are run backwards by arithmetic and compared with the world's true past, from where its population
//! became theirs. Once the two agree they can differ again only where parts of different velocities pass within
//! reach, so after that only those parts are looked at.

use std::collections::BTreeMap;

use rustc_hash::FxHashSet;

use super::Search;
use super::parts::{Part, Parts};
use crate::job::Reporter;
use crate::objects::Course;
use crate::{Result, World};

/// The `parts` are those of the search's last age, and `cycle` is one period of their populations from there.
pub(super) fn of_ash(search: &Search, parts: &Parts, cycle: &[u64], reporter: &mut Reporter) -> Result<u64> {
    let earlier = search.populations[..search.age as usize].iter().rev();
    let steady = earlier.zip(cycle.iter().rev().cycle()).take_while(|(then, own)| then == own).count() as u64;
    let passing = passing(&parts.list, steady, reporter)?;
    let mut world = search.world_at(search.age - steady, reporter)?;
    let (mut lifespan, mut last_missed) = (None, 0);
    for back in (1..=steady).rev() {
        // The populations are equal, so if no part lacks a cell or shares one, there is no other cell either.
        let is_there = |part: &Part| is_in(&world, parts, part, back);
        let mut agrees = passing.iter().copied().all(is_there) && are_disjoint(&passing, back);
        if agrees && lifespan.is_none() {
            // The part that was missing a generation ago is likely to be missing still.
            let mut order = (last_missed..parts.list.len()).chain(0..last_missed);
            let missed = order.find(|&part| !is_there(&parts.list[part]));
            (agrees, last_missed) = (missed.is_none(), missed.unwrap_or(0));
        }
        lifespan = lifespan.or(Some(search.age - back)).filter(|_| agrees);
        if agrees && passing.is_empty() {
            break;
        }
        reporter.advance(&mut world, 1)?;
    }
    Ok(lifespan.unwrap_or(search.age))
}

fn is_in(world: &World, parts: &Parts, part: &Part, back: u64) -> bool {
    let (left, top) = &parts.origin;
    part.cells_before(back).all(|(cell, state)| world.state(left + cell.x, top + cell.y) == state)
}

fn are_disjoint(parts: &[&Part], back: u64) -> bool {
    let mut seen = FxHashSet::default();
    parts.iter().flat_map(|part| part.cells_before(back)).all(|(cell, _)| seen.insert(cell))
}

/// The parts that have been within reach of one with another velocity in the last so many `generations`.
fn passing<'a>(parts: &'a [Part], generations: u64, reporter: &mut Reporter) -> Result<Vec<&'a Part>> {
    let mut fleets = BTreeMap::<[u64; 2], (Course, Vec<&Part>)>::new();
    for part in parts {
        let (whole, members) = fleets.entry(part.course.fleet()).or_insert((part.course, Vec::new()));
        *whole = whole.union(part.course);
        members.push(part);
    }
    let have_met = |one: &Course, other: &Course| one.may_meet_during(other, -(generations as f64)..=0.0);
    let mut passing = Vec::new();
    for part in parts {
        // Most parts are clear of each other fleet as a whole, which spares trying every pair.
        let near = fleets
            .values()
            .filter(|(whole, _)| whole.velocity != part.course.velocity && have_met(whole, &part.course));
        if near.flat_map(|(_, members)| members).any(|other| have_met(&other.course, &part.course)) {
            passing.push(part);
        }
        reporter.tick()?;
    }
    Ok(passing)
}
