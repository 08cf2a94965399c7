//! The objects in a world that recurs as a whole.

use crate::job::Reporter;
use crate::objects::{Ash, Dynamics, Envelope, MOST_WORK, Orbit, Point, Shape};
use crate::{Edges, Result, World};

/// Positions this far apart are still exact, with room to spare, as floating-point numbers.
const WIDEST: u64 = 1 << 40;
/// What a cell costs in each generation that is kept: in a phase, an envelope and a partition.
const BYTES_A_CELL: u128 = 64;
/// Its share of its cluster's own lists costs as much as this many more generations.
const OVERHEAD: u64 = 3;

/// The live cells, unless they are too many to follow one by one for some `generations`.
///
/// On the plane they are counted from the corner of their box.
pub(crate) fn shape_of(world: &World, generations: u64) -> Result<Option<Shape>> {
    let Some(bounds) = world.bounds() else { return Ok(Some(Shape::default())) };
    let population = world.population();
    let Some(work) = (&population * generations).to_u64().filter(|&work| work <= MOST_WORK) else {
        return Ok(None);
    };
    if *bounds.width().max(bounds.height()) > WIDEST {
        return Ok(None);
    }
    world.memory().check(
        u128::from(work + work / generations * OVERHEAD) * BYTES_A_CELL,
        format_args!("telling {population} cells apart"),
    )?;
    let cells = match world.grid().edges() {
        Edges::None => world.cells()?.translated(&-bounds.x(), &-bounds.y()),
        _ => world.cells()?.clone(),
    };
    Ok(cells.to_list().map(|list| list.into_iter().map(|(x, y)| Point::new(x, y)).collect()))
}

/// The clusters of a world that recurs with this `period`, unless they are too much work to find.
pub(crate) fn clusters(
    world: &World,
    period: u64,
    dynamics: &Dynamics,
    reporter: &mut Reporter,
) -> Result<Option<Vec<Orbit>>> {
    let Some(shape) = shape_of(world, period)? else { return Ok(None) };
    if shape.population() == 0 {
        return Ok(Some(Vec::new()));
    }
    if world.grid().edges() == Edges::None {
        let ash = Ash::prove(shape.clone(), dynamics, period, reporter).map(|ash| ash.orbits);
        let orbits = ash.or_else(|| Some(vec![Orbit::find(shape, dynamics, period, reporter)?]));
        return reporter.check().map(|()| orbits);
    }
    let (mut history, mut later) = (vec![shape], world.try_clone()?);
    for _ in 0..period {
        reporter.advance(&mut later, 1)?;
        let Some(shape) = shape_of(&later, period)? else { return Ok(None) };
        history.push(shape);
    }
    // A ship's whole track runs into other objects, but a slow oscillator needs its whole envelope.
    let orbits = [4, 64, history.len()]
        .into_iter()
        .find_map(|span| clusters_on_grid(world, &history, span, dynamics, reporter));
    reporter.check().map(|()| orbits)
}

/// Objects of the plane that together, wrapped on to the grid, make exactly this history.
fn clusters_on_grid(
    world: &World,
    history: &[Shape],
    span: usize,
    dynamics: &Dynamics,
    reporter: &mut Reporter,
) -> Option<Vec<Orbit>> {
    let locate = |place: Point| {
        let (x, y) = world.grid().locate(&place.x.into(), &place.y.into())?;
        Some(Point::new(x.to_i64()?, y.to_i64()?))
    };
    let clusters = Envelope::of(history.iter().take(span).cloned(), reporter)?.clusters(locate, reporter)?;
    let longest = span.clamp(4, history.len().max(4)) as u64;
    let orbits: Vec<Orbit> = clusters
        .into_iter()
        .map(|cluster| Orbit::find(cluster, dynamics, longest, reporter))
        .collect::<Option<_>>()?;
    let makes = |(generation, shape): (u64, &Shape)| {
        let cells = orbits.iter().flat_map(|orbit| orbit.cells_at(generation));
        reporter.spend(shape.population()).is_some()
            && cells.map(locate).collect::<Option<Shape>>().as_ref() == Some(shape)
    };
    (0..).zip(history).all(makes).then_some(orbits)
}
