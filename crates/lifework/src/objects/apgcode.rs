//! Catagolue's code for a periodic pattern: the shortest spelling among its phases and orientations.

use super::shape::Cell;
use super::{Dynamics, MOST_WORK, Motion, Orbit, Point, Shape};
use crate::format::spell_apgcode;
use crate::job::Reporter;
use crate::{Edges, Result, RuleSymmetry, World};

/// The limits past which a code gives the kind of object and no shape.
#[derive(Clone, Copy)]
pub(super) struct Room {
    /// The area of the box, with a margin of one cell.
    area: i64,
    letters: usize,
}

/// What apgsearch allows an object, and what a pattern that is asked about by itself gets.
pub(super) const IN_A_CENSUS: Room = Room { area: 40_000, letters: 1280 };
const BY_ITSELF: Room = Room { area: 1 << 26, letters: 1 << 20 };

/// The code of the pattern with these phases, and the cells that it spells, unless it is oversized.
pub(super) fn canonical(
    phases: impl Iterator<Item = Shape>,
    (motion, dynamics): (Motion, &Dynamics),
    room: Room,
    reporter: &mut Reporter,
) -> Option<(String, Option<Shape>)> {
    let (symmetry, states) = (dynamics.symmetry(), dynamics.rule().states());
    let (mut population, mut best) = (0, None::<(String, Vec<Cell>)>);
    for phase in phases {
        let area = area(&phase);
        population = phase.population();
        for cells in (area <= room.area).then(|| orientations(&phase, symmetry)).into_iter().flatten() {
            reporter.spend(population)?;
            let spelling =
                spell_apgcode(cells.iter().map(|&(at, state)| (at.x as usize, at.y as usize, state)), states);
            let is_better = |(best, _): &(String, _)| (spelling.len(), &spelling) < (best.len(), best);
            if spelling.len() <= room.letters && best.as_ref().is_none_or(is_better) {
                best = Some((spelling, cells));
            }
        }
    }
    let kind = kind(motion, population);
    Some(match best {
        Some((spelling, cells)) => (format!("x{kind}_{spelling}"), Some(Shape::from_iter(cells))),
        None => (format!("ov_{kind}"), None),
    })
}

/// The code of a world that is known to recur, which may be far too large to list.
///
/// There is no code if the cells need the grid's edges, or can be spelled but have too many phases.
pub(crate) fn apgcode_of_whole(
    world: &World,
    dynamics: &Dynamics,
    motion: Motion,
    reporter: &mut Reporter,
) -> Result<Option<String>> {
    if world.grid().edges() != Edges::None {
        let shape = Shape::of_world(world, motion.period)?;
        let on_plane = shape.and_then(|shape| Orbit::find(shape, dynamics, motion.period, reporter));
        if on_plane.is_none_or(|orbit| orbit.motion() != motion) {
            return Ok(None);
        }
    }
    let population = world.population().to_u64().unwrap_or(u64::MAX);
    let oversized = format!("ov_{}", kind(motion, population));
    let shape = (population <= BY_ITSELF.letters as u64).then(|| Shape::of_world(world, 1));
    let Some(shape) = shape.transpose()?.flatten() else { return Ok(Some(oversized)) };
    // Spelling a phase takes about as long as following one cell for each 256 of its box.
    if (population + area(&shape) as u64 / 256).saturating_mul(motion.period) > MOST_WORK / 4 {
        return Ok((area(&shape) > IN_A_CENSUS.area).then_some(oversized));
    }
    let phases = dynamics.history(shape).take(motion.period as usize);
    Ok(canonical(phases, (motion, dynamics), BY_ITSELF, reporter).map(|(code, _)| code))
}

/// The code of a pattern whose phases are listed, taken as one object.
#[cfg(not(target_family = "wasm"))]
pub(crate) fn apgcode_of_orbit(orbit: Orbit, dynamics: &Dynamics, reporter: &mut Reporter) -> Option<String> {
    let motion = orbit.motion();
    canonical(orbit.phases.into_iter(), (motion, dynamics), BY_ITSELF, reporter).map(|(code, _)| code)
}

fn kind(motion: Motion, population: u64) -> String {
    match motion.period {
        period if motion.is_moving() => format!("q{period}"),
        1 => format!("s{population}"),
        period => format!("p{period}"),
    }
}

fn area(shape: &Shape) -> i64 {
    let [first, last] = shape.corners();
    (last.x - first.x + 3).saturating_mul(last.y - first.y + 3)
}

/// The cells in each rotation and reflection of a grid, counted from the corner of their box.
pub(crate) fn orientations(shape: &Shape, symmetry: RuleSymmetry) -> impl Iterator<Item = Vec<Cell>> {
    let is_hexagonal = symmetry == RuleSymmetry::Hexagonal;
    let mut cells = Vec::from_iter(shape.cells());
    let turns = if is_hexagonal { 6 } else { 4 };
    (0..2 * turns).map(move |orientation| {
        for (at, _) in &mut cells {
            *at = match () {
                _ if orientation == turns => Point::new(at.y, at.x),
                _ if is_hexagonal => Point::new(at.x - at.y, at.x),
                _ => Point::new(-at.y, at.x),
            };
        }
        let least = |line: fn(&Cell) -> i64| cells.iter().map(line).min().unwrap_or(0);
        let corner = Point::new(least(|(at, _)| at.x), least(|(at, _)| at.y));
        cells.iter().map(|&(at, state)| (at - corner, state)).collect()
    })
}
