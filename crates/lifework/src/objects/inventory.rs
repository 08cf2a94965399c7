//! The objects in a world that recurs as a whole.

use super::{Ash, Dynamics, Envelope, Orbit, Point, Shape};
use crate::job::Reporter;
use crate::{Edges, Result, World};

/// The clusters of a world that recurs with this `period`, unless they are too much work to find.
pub(crate) fn orbits_of(
    world: &World,
    period: u64,
    dynamics: &Dynamics,
    reporter: &mut Reporter,
) -> Result<Option<Vec<Orbit>>> {
    let Some(shape) = Shape::of_world(world, period)? else { return Ok(None) };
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
        let Some(shape) = Shape::of_world(&later, period)? else { return Ok(None) };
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
    let envelope = Envelope::of(history.iter().take(span).cloned(), reporter)?;
    let clusters = envelope.clusters(dynamics.reach(), locate, reporter)?;
    let longest = span.clamp(4, history.len().max(4)) as u64;
    let orbits: Vec<Orbit> = clusters
        .into_iter()
        .map(|cluster| Orbit::find(cluster, dynamics, longest, reporter))
        .collect::<Option<_>>()?;
    let makes = |(generation, shape): (i64, &Shape)| {
        let cells = orbits.iter().flat_map(|orbit| orbit.cells_at(generation));
        let wrapped: Option<Shape> = cells.map(|(place, state)| Some((locate(place)?, state))).collect();
        reporter.spend(shape.population()).is_some() && wrapped.as_ref() == Some(shape)
    };
    (0..).zip(history).all(makes).then_some(orbits)
}
