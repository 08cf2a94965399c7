//! The lifespan of ash: the first generation from which every cell is in a part that goes on as if alone.
//!
//! The parts are run backwards by arithmetic and compared with the world's true past, from where its
//! population became theirs. Once the two agree they can differ again only where parts of different
//! velocities pass within reach, so after that only those parts are looked at.

use rustc_hash::FxHashSet;

use super::Search;
use crate::Result;
use crate::job::Reporter;
use crate::objects::{Ash, Orbit, Point, origin_of};

/// Dates the `ash` of the search's last age, where `cycle` is one period of its populations from there.
pub(super) fn of_ash(search: &Search, ash: &Ash, cycle: &[u64], reporter: &mut Reporter) -> Result<u64> {
    let earlier = search.populations[..search.age as usize].iter().rev();
    let steady = earlier.zip(cycle.iter().rev().cycle()).take_while(|(then, own)| then == own).count() as u64;
    let ((left, top), mut passing) = (origin_of(&search.world)?, Vec::new());
    ash.for_each_passing(-(steady as f64)..=0.0, reporter, |part| {
        passing.push(part);
        Some(())
    });
    reporter.check()?;
    let mut world = search.detector.world_at(search.age - steady, reporter)?;
    let (mut lifespan, mut last_missed) = (None, 0);
    for back in (1..=steady).rev() {
        // The populations are equal, so if no part lacks a cell or shares one, there is no other cell.
        let is_in_world = |(Point { x, y }, state)| world.state(&left + x, &top + y) == state;
        let is_there = |part: &Orbit| part.cells_at(-(back as i64)).all(is_in_world);
        let mut agrees = passing.iter().copied().all(is_there) && are_disjoint(&passing, back);
        if agrees && lifespan.is_none() {
            // The part that was missing a generation ago is likely to be missing still.
            let mut order = (last_missed..ash.orbits.len()).chain(0..last_missed);
            let missed = order.find(|&part| !is_there(&ash.orbits[part]));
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

fn are_disjoint(parts: &[&Orbit], back: u64) -> bool {
    let mut seen = FxHashSet::default();
    parts.iter().flat_map(|part| part.cells_at(-(back as i64))).all(|(cell, _)| seen.insert(cell))
}
