//! Catagolue's code for a periodic pattern: the shortest spelling among its phases and orientations.

use super::{Dynamics, MOST_WORK, Motion, Point, Shape};
use crate::Result;
use crate::format::spell_apgcode;
use crate::job::Reporter;

/// Past these, a code gives the kind of object and no shape.
#[derive(Clone, Copy)]
pub(super) struct Room {
    /// Of the box, with a margin of one cell.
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
        Some((spelling, cells)) => (format!("x{kind}_{spelling}"), Some(Shape::from_iter(cells))),
        None => (format!("ov_{kind}"), None),
    })
}

/// The code of a pattern that is known to recur, which may be far too large to list.
///
/// There is none if the pattern is small enough to spell but has too many phases to go through.
pub(crate) fn apgcode_of_whole(
    population: u64,
    cells: impl FnOnce() -> Result<Option<Shape>>,
    dynamics: &Dynamics,
    motion: Motion,
    reporter: &mut Reporter,
) -> Result<Option<String>> {
    let oversized = format!("ov_{}", kind(motion, population));
    let Some(shape) = (population <= BY_ITSELF.letters as u64).then(cells).transpose()?.flatten() else {
        return Ok(Some(oversized));
    };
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
        shape.cells().iter().map(place).collect()
    };
    (0..8).map(oriented)
}
