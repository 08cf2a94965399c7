//! Parting a growing world into its *finished objects*, which are periodic alone and still on their course well
//! after, and the rest, which is the *machine* with the debris that it is still making.

use super::shape_of;
use crate::cells::{Cells, CellsBuilder};
use crate::job::Reporter;
use crate::objects::{Dynamics, Envelope, Orbit, Point, Shape};
use crate::{Integer, Result, World};

/// One way to cut cells into groups: by gaps of `reach` cells in their envelope over some `generations`.
///
/// A slow oscillator needs its whole envelope, and a tight stream of ships parts only in a short one. So what
/// each cut of a list leaves goes on to the next.
#[derive(Clone, Copy)]
pub(crate) struct Cut {
    pub generations: u64,
    pub reach: i64,
}

impl Cut {
    pub const USUAL: Self = Self { generations: 32, reach: 2 };
    pub const SHORT: Self = Self { generations: 4, reach: 2 };
    pub const TOUCHING: Self = Self { generations: 0, reach: 1 };
}

/// One generation on the plane, parted.
pub(crate) struct Debris {
    /// The place from which the cells are counted.
    origin: (Integer, Integer),
    pub finished: Vec<Orbit>,
    pub machine: Shape,
}

impl Debris {
    /// A finished object is still on its course after the `wait`. Nothing, if the world is too large to take apart.
    pub fn of(
        world: &World,
        cuts: &[Cut],
        wait: u64,
        dynamics: &Dynamics,
        reporter: &mut Reporter,
    ) -> Result<Option<Self>> {
        let (Some(bounds), Some(mut machine)) = (world.bounds(), shape_of(world, cuts[0].generations)?)
        else {
            return Ok(None);
        };
        let mut future = world.try_clone()?;
        reporter.advance(&mut future, wait)?;
        let (future, mut finished) = (future.cells()?, Vec::new());
        let lasts = |orbit: &Orbit| {
            orbit.cells_at(wait).all(|cell| future.state(&(bounds.x() + cell.x), &(bounds.y() + cell.y)) > 0)
        };
        for &Cut { generations, reach } in cuts {
            let envelope = Envelope::on_plane(machine.clone(), dynamics, generations, reporter);
            let Some(groups) = envelope.and_then(|envelope| envelope.groups(reach, Some, reporter)) else {
                continue;
            };
            let (longest, mut left) = (generations.max(cuts[0].generations), Vec::new());
            for group in groups {
                match Orbit::find(group.clone(), dynamics, longest, reporter).filter(lasts) {
                    Some(orbit) => finished.push(orbit),
                    None => left.extend_from_slice(group.cells()),
                }
            }
            machine = Shape::from_iter(left);
        }
        let origin = (bounds.x().clone(), bounds.y().clone());
        reporter.check().map(|()| Some(Self { origin, finished, machine }))
    }

    /// Some of the cells, in the places that they have in `world`.
    pub fn placed(&self, cells: &[Point], world: &World) -> Result<Cells> {
        let ((left, top), mut builder) = (&self.origin, CellsBuilder::new(world.memory()));
        cells.iter().try_for_each(|cell| builder.add_word(&(left + cell.x), &(top + cell.y), 1))?;
        builder.finish()
    }
}
