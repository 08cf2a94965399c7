//! Catagolue's code for a periodic pattern: the shortest spelling among its phases and orientations.

use super::{Dynamics, MOST_WORK, Motion, Orbit, Point, Shape};
use crate::format::spell_apgcode;
use crate::job::Reporter;
use crate::{Edges, Result, World};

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
    motion: Motion,
    room: Room,
    reporter: &mut Reporter,
) -> Option<(String, Option<Shape>)> {
    let (mut population, mut best) = (0, None::<(String, Vec<Point>)>);
    for phase in phases {
        let area = area(&phase);
        population = phase.population();
        for cells in (area <= room.area).then(|| orientations(&phase)).into_iter().flatten() {
            reporter.spend(population)?;
            let spelling = spell_apgcode(cells.iter().map(|cell| (cell.x as usize, cell.y as usize)));
            let is_better = |(best, _): &(String, _)| (spelling.len(), &spelling) < (best.len(), best);
            if spelling.len() <= room.letters && best.as_ref().is_none_or(is_better) {
                best = Some((spelling, cells));
            }
        }
    }
    let kind = kind(motion, population);
    Some(match best {
        Some((spelling, cells)) => {
            (format!("x{kind}_{spelling}"), Some(cells.into_iter().map(|cell| (cell, 1)).collect()))
        }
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
    Ok(canonical(dynamics.history(shape).take(motion.period as usize), motion, BY_ITSELF, reporter)
        .map(|(code, _)| code))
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

/// The cells in each rotation and reflection, counted from the corner of their box.
fn orientations(shape: &Shape) -> impl Iterator<Item = Vec<Point>> {
    let [first, last] = shape.corners();
    let oriented = move |orientation: u8| {
        let place = move |cell: &Point| {
            let x = if orientation & 1 == 0 { cell.x - first.x } else { last.x - cell.x };
            let y = if orientation & 2 == 0 { cell.y - first.y } else { last.y - cell.y };
            if orientation & 4 == 0 { Point::new(x, y) } else { Point::new(y, x) }
        };
        shape.points().iter().map(place).collect()
    };
    (0..8).map(oriented)
}
